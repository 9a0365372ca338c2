"""A chart's data, ready to draw, and its legend."""

from __future__ import annotations

from typing import Any

from cuecard.nodes import Props
from cuecard.nodes.kinds import TONES
from cuecard.render.charts import number, series_of
from cuecard.render.readings import value_text
from cuecard.render.terminal.lines import SPACE, Line, ink, join, styled
from cuecard.render.terminal.marks import packed, series_style
from cuecard.render.terminal.painter import PREVIEW_ITEMS, Job, tone_of

_MOST_SERIES = 24
_PREVIEW_POINTS = 200
_LONGEST_LABEL = 200


class Chart:
    """While a chart arrives, only a sample of it is drawn, so that a frame costs the same at any size."""

    def __init__(self, job: Job) -> None:
        self.theme, self.width, self.tone, self.preview = job.theme, job.width, job.tone(), job.preview
        props = job.props
        self.kind: str = props.get("kind", "bar")
        self.format: str | None = props.get("format")
        children = job.branch.children
        self.left_out = max(0, len(children) - _MOST_SERIES)
        lengths = [len(child.props.get("values", ())) for child in children[:_MOST_SERIES]]
        cells = self.first(props.get("cells", []))
        stride = self.stride(max([len(props.get("labels", ())), *lengths, *map(len, cells)]))
        self.cells = [[number(value) for value in row[::stride]] for row in cells]
        self.rows: list[Any] = props.get("rows", [])[: len(cells)]
        self.series = series_of(job.branch, stride, _MOST_SERIES)
        self.labels: list[Any] = props.get("labels", [])[::stride]
        self.count = max([len(self.labels), *(len(one.values) for one in self.series)])
        items = props.get("items", [])
        sampled = self.kind in ("scatter", "strip")
        self.items: list[Props] = items[:: self.stride(len(items))] if sampled else self.first(items)
        self.marks = [
            mark for mark in self.first(props.get("marks", [])) if number(mark.get("value")) is not None
        ]
        self.props: Props = props | {"marks": self.marks}

    def shown(self) -> list[Any]:
        """All that the drawing depends on."""
        settings = {name: value for name, value in self.props.items() if not isinstance(value, list)}
        data = [self.series, self.labels, list(self.items), self.marks, self.rows, self.cells]
        return [settings, self.left_out, *data]

    def stride(self, length: int) -> int:
        return 1 << (length // _PREVIEW_POINTS).bit_length() if self.preview else 1

    def first(self, items: list[Any]) -> list[Any]:
        return items[:PREVIEW_ITEMS] if self.preview else items

    def label(self, index: int, style: str = "muted") -> Line:
        return short(self.labels[index] if index < len(self.labels) else "", style)

    def style(self, series: int, index: int | None = None) -> str:
        """The colour of a series, or of one of its values."""
        tones = self.series[series].tones
        if index is not None and index < len(tones) and tones[index] in TONES:
            return str(tones[index])
        if self.kind == "projection" and series < 2:
            return self.tone or series_style(0)
        return self.tone if self.tone and len(self.series) == 1 else series_style(series)

    def legend(self, keys: list[Line], *notes: Line) -> list[Line]:
        """Each series' name behind its key, and what the reference marks stand for."""
        named = zip(keys, self.series, strict=False)
        entries = [key + SPACE + short(one.name) for key, one in named if one.name]
        for mark in self.marks:
            value = ink(
                value_text(mark["value"], self.props.get("format2" if self.kind == "scatter" else "format")),
                "muted",
            )
            entries.append(join([ink("⠒ ⠒", tone_of(mark)), short(mark.get("title")), value], SPACE))
        if self.left_out:
            entries.append(ink(f"… {self.left_out:,} more series", "muted"))
        return packed([*entries, *notes], self.width)


def short(text: Any, style: str = "") -> Line:
    return styled(text[:_LONGEST_LABEL] if isinstance(text, str) else text, style)
