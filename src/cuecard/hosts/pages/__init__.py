"""Cards on a web page, for every host that has one: the page, its script, and its server."""
