"""Cards in a browser: an ASGI app, a server for it, and the script that any page of cards runs."""
