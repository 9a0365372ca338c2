"""The views behind Tern's kinds that keep something of their own, such as a page or an open menu."""
