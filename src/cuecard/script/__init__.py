"""Scripted cards: the sandbox in which a model's TypeScript runs, and its trees as nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cuecard.script.kernel import Kernel

__all__ = ["Kernel"]


def __getattr__(name: str) -> Any:
    # The worker process imports this package too, and should not pay for the catalog.
    if name != "Kernel":
        raise AttributeError(name)
    from cuecard.script.kernel import Kernel

    return Kernel
