"""I/O with people and agents."""
