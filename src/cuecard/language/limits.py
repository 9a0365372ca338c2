"""How large a program and its values may grow."""

PROGRAM_CHARS = 1_000_000
NESTING = 64
NODES = 200_000
TEXT_CHARS = 16_000_000

# Evaluation is counted in steps: one for each operation or item, and one for so many characters.
CHARS_PER_STEP = 16
STEPS = 2_500_000
STEPS_PER_SOURCE_BYTE = 4
VALUE_STEPS = TEXT_CHARS // CHARS_PER_STEP
"""The largest expanded size of one value; sources raise it by a step for each byte."""

MANY_READERS = 8
"""With more readers than this, a statement is published only when it is complete."""

READ_WHILE_OPEN = 64
"""A component that reads a list, and does not just pass it on, sees this much until the list is complete."""


class OverLimit(Exception):
    """Evaluation would pass a limit, which the message names."""
