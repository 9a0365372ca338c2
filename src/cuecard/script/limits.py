"""What one script may take."""

TIME_LIMIT = 1.0
"""Seconds of CPU time for one event."""
REPLAY_LIMIT = 5.0
"""Seconds that it may take to run a journal's steps again."""
MEMORY_LIMIT = 128 << 20
ANSWER_LIMIT = 16 << 20

TOO_SLOW = f"it ran past the limit of {TIME_LIMIT:g} s"
