"""What a person has typed that is more than a field's value: drafts and notes.

Both are kept by the field's name, so they outlast its node: a hidden step, a new version, a resume.

A *draft* is the text behind a value, as `1h30m` is behind 5400000. While the text is no value, the field
holds what it held before the typing began, never the last piece that made sense, and the draft has an
`error`. The card sends nothing that reads such a field.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from cuecard.language.values import equal


class Draft(NamedTuple):
    """Typed text. It stands for as long as its field holds `held`."""

    view: str
    """The kind of view that it was typed into, since fields of several kinds may share a name."""
    text: str
    held: Any
    before: Any = None
    error: str | None = None


class Answers:
    """The drafts and the notes of one card."""

    def __init__(self) -> None:
        self._drafts: dict[str, Draft] = {}
        self.notes: dict[str, str] = {}
        """A note that is empty is open, and yet to be written."""

    def draft(self, name: str, held: Any) -> Draft | None:
        draft = self._drafts.get(name)
        return draft if draft and equal(draft.held, held) else None

    def keep(self, name: str, draft: Draft) -> None:
        self._drafts[name] = draft

    def forget(self, name: str) -> None:
        self._drafts.pop(name, None)

    def doubtful(self) -> list[str]:
        """The fields whose last text was no value."""
        return [name for name, draft in self._drafts.items() if draft.error]

    def note(self, name: str, text: str | None) -> None:
        if text is None:
            self.notes.pop(name, None)
        else:
            self.notes[name] = text

    def save(self) -> dict[str, Any]:
        drafts = {name: list(draft) for name, draft in self._drafts.items()}
        return {"drafts": drafts, "notes": dict(self.notes)}

    def recall(self, saved: dict[str, Any]) -> None:
        self._drafts.update({name: Draft(*draft) for name, draft in saved.get("drafts", {}).items()})
        self.notes.update(saved.get("notes", {}))
