"""Cards for MCP clients: inline as an MCP App, or else in a tmux pane or a browser tab."""
