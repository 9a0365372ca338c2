"""The files of a diff, or the headings of a document, as a tree beside its lines."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from cuecard.nodes import Props
from cuecard.render.html.markup import attr, click, escape, flag, part

_MOST_ENTRIES = 2000


class Outline:
    """A listing's outline on a page.

    Its markup, an element a line. It is made once for a list of entries; a move only marks another.
    """

    def __init__(self, entries: Sequence[Props]) -> None:
        self.entries = entries
        self._parts: list[str] = []
        self._starts: list[int] = []
        self._places: list[int] = []
        folders: list[str] = []
        for entry in entries[:_MOST_ENTRIES]:
            name, depth = str(entry.get("text", "")), entry.get("depth")
            if depth is None:
                folder, _, name = name.removesuffix("/").rpartition("/")
                self._enter(folders, folder and f"{folder}/")
            self._starts.append(int(entry["at"]))
            self._places.append(len(self._parts))
            self._parts.append(_entry(entry, name, len(folders) if depth is None else int(depth)))
        if len(entries) > _MOST_ENTRIES:
            self._parts.append(part("folder", f"{len(entries) - _MOST_ENTRIES:,} more", "div"))

    def parts(self, at: int) -> list[str]:
        """With the entry that holds this position marked."""
        parts = list(self._parts)
        if index := bisect_right(self._starts, at):
            place = self._places[index - 1]
            parts[place] = parts[place].replace(">", ' aria-current="true">', 1)
        return parts

    def _enter(self, folders: list[str], folder: str) -> None:
        """Folders that hold nothing but one another share a line."""
        while folders and not folder.startswith(folders[-1]):
            folders.pop()
        if name := folder.removeprefix(folders[-1] if folders else ""):
            self._parts.append(
                f'<div class="cc-folder" style="--cc-depth:{len(folders)}">{escape(name)}</div>'
            )
            folders.append(folder)


def _entry(entry: Props, name: str, depth: int) -> str:
    done, of, comments = entry.get("done", 0), entry.get("of", 0), entry.get("comments", 0)
    progress = "✓" if of and done >= of else f"{done}/{of}" if done else entry.get("detail", "")
    return (
        f'<button class="cc-entry{flag("done", of and done >= of)}" type="button" tabindex="-1"'
        f' style="--cc-depth:{depth}"{attr("title", entry.get("text"))}{click(("select", entry["id"]))}>'
        f"{part('label', escape(name))}{part('count', escape(comments or ''))}"
        f"{part('detail', escape(progress))}</button>"
    )
