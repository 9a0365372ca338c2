"""Regular expressions that cost nothing until they are used. Compiling them all would slow every start."""

from __future__ import annotations

import re
from typing import Any, cast


class _Pattern:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = found = getattr(re.compile(self.pattern, self._flags), name)
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for a module's constant. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Pattern(source, flags))
