"""Claude Code: the mod in `hooks/`, the process behind it, and the approval of plans."""
