"""What a person has typed that is more than a field's value: drafts and notes.

Both are kept by the field's name, so they outlast its node: a hidden step, a new version, a resume.

A *draft* is the text behind a value, as `1h30m` is behind 5400000. While the text is no value, the field
holds what it held before the typing began, never the last piece that made sense, and the draft has an
`error`. The card sends nothing that reads such a field.

A *note* goes out once, as a comment does. It is due again when it is edited, or if its message is in doubt.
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
        self._carried: dict[str, tuple[str | None, bool]] = {}
        """For each note that has gone: the button whose last message had it, and whether that stands."""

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
        if (text or "").strip() != self.notes.get(name, "").strip():
            self._carried.pop(name, None)
        if text is None:
            self.notes.pop(name, None)
        else:
            self.notes[name] = text

    def is_sent(self, name: str) -> bool:
        return name in self._carried and self._carried[name][1]

    def due(self) -> dict[str, str]:
        """The notes that have yet to go."""
        written = {name: text.strip() for name, text in self.notes.items()}
        return {name: text for name, text in written.items() if text and not self.is_sent(name)}

    def sent(self, button: str, names: list[str]) -> None:
        """A button has sent a message with these notes. What becomes of it says nothing of earlier ones."""
        earlier = {name: (None, stands) for name, (by, stands) in self._carried.items() if by == button}
        self._carried |= earlier | dict.fromkeys(names, (button, True))

    def track(self, button: str, stands: bool) -> list[str]:
        """Whether a button's last message has arrived. Gives the notes for which that is news."""
        names = [name for name, carried in self._carried.items() if carried == (button, not stands)]
        self._carried |= dict.fromkeys(names, (button, stands))
        return names

    def save(self) -> dict[str, Any]:
        drafts = {name: list(draft) for name, draft in self._drafts.items()}
        carried = {name: list(each) for name, each in self._carried.items()}
        return {"drafts": drafts, "notes": dict(self.notes), "carried": carried}

    def recall(self, saved: dict[str, Any]) -> None:
        self._drafts.update({name: Draft(*draft) for name, draft in saved.get("drafts", {}).items()})
        self.notes.update(saved.get("notes", {}))
        self._carried.update({name: (by, stands) for name, (by, stands) in saved.get("carried", {}).items()})
