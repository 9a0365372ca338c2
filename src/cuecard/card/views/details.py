"""What Data shows of its current record: one field, or the whole of it."""

from __future__ import annotations

import json
from typing import Any

from cuecard.card.views.log import log_row, split_lines
from cuecard.card.views.query import cell_text
from cuecard.language.values import Opaque, to_data
from cuecard.nodes import Node, node

_LONGEST_PARAGRAPH = 20_000


class Detail:
    def __init__(self, record: dict[str, Any], field: str | None) -> None:
        value = record.get(field) if field else None
        items = value if isinstance(value, list) else [value]
        self._blocks = [item for item in items if isinstance(item, Opaque | Node)]
        self._is_prose = isinstance(value, str) and "\n" not in value.strip()
        self._lines = [] if self._blocks else split_lines(_written(value) if field else _whole(record))
        self.height = len(self._lines)

    def draw(self, key: str, title: str, top: int | None, room: int) -> Node:
        """`top` is the first line to show when the detail has the whole card, else `None`."""
        if self._blocks:
            # Keyed by record, so that each block has a view state of its own.
            body = node("col", self._blocks, key=key)
        elif self._is_prose and self._lines:
            text = self._lines[0][:_LONGEST_PARAGRAPH]
            body = node("text", key="prose", text=text, lines=room if top is None else None)
        else:
            first = max(0, min(top or 0, self.height - room))
            rows = [log_row(at, self._lines[at]) for at in range(first, min(first + room, self.height))]
            body = node(
                "listing", key="lines", rows=rows, offset=first, total=self.height, empty="Nothing more"
            )
        return node("col", [node("rule", key="title", label=title), body], key="detail")


def _written(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(to_data(value), indent=2, ensure_ascii=False)
    return cell_text(value)


def _whole(record: dict[str, Any]) -> str:
    width = min(24, max(map(len, record), default=0))
    indent = "\n" + " " * (width + 2)
    texts = ((field, _written(value).replace("\n", indent)) for field, value in record.items())
    return "\n".join(f"{field:{width}}  {text}" for field, text in texts)
