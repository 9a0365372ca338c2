"""A text field's text in the person's own editor.

The file is watched, and not read once when the editor ends. So one with a window of its own needs no
`--wait`, and a host that lends its terminal need not say when it has it back.
"""

from __future__ import annotations

import weakref
from contextlib import suppress
from pathlib import Path

from cuecard.render.input import Controller

POLL_SECONDS = 0.2


class Draft:
    """A private file that stands for the focused field, for as long as that field is there."""

    def __init__(self, controller: Controller) -> None:
        import shutil
        import tempfile

        field = controller.control
        assert field is not None
        self._controller, self._id = controller, field.id
        folder = tempfile.mkdtemp(prefix="cuecard-")
        self._remove = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.path = Path(folder, "comment.md")
        self._text = controller.editor(field).text
        self.path.write_text(self._text, encoding="utf-8")

    @property
    def is_over(self) -> bool:
        return not self._remove.alive

    def poll(self) -> bool:
        """Put what has been saved into the field. Returns whether there was anything new."""
        field = self._controller.tree.by_id.get(self._id)
        if field is None:
            self._remove()
            return False
        text = self._text
        # Some editors save by putting a new file in place of the old.
        with suppress(OSError):
            text = self.path.read_text(encoding="utf-8-sig", errors="replace").rstrip("\n")
        if text == self._text.rstrip("\n"):
            return False
        self._text = text
        self._controller.edit(field, lambda editor: editor.replace(0, len(editor.text), text))
        return True
