"""Tern's `trace` and `stacktrace`: what an agent did, and where a program failed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

from cuecard.card.views.widgets.pages import blocks_in
from cuecard.card.views.widgets.widget import Widget, muted, strip
from cuecard.language.terms import Action
from cuecard.nodes import Copy, Event, Node, Open, Props, node
from cuecard.nodes.formats import format_number
from cuecard.nodes.node import child_id
from cuecard.nodes.text import Span, plain, safe_href

_MARKS = {"pending": ("○", "muted"), "done": ("✓", "success"), "error": ("✗", "error")}
_WORDS = {
    "summary": {"pending": "Queued", "running": "Working", "done": "Worked", "error": "Failed"},
    "card": {"pending": "Reasoning", "running": "Reasoning", "done": "Thought", "error": "Failed"},
}


class TraceView(Widget):
    """Steps, of which those that have a child under their id unfold."""

    def parts(self, source: Node) -> list[Any]:
        props, lines = self.props, self.props.get("lines", [])
        ids = {line["id"] for line in lines}
        content: dict[str | None, list[Any]] = {}
        for block in blocks_in(source.children):
            key = getattr(block, "key", None)
            content.setdefault(key if key in ids else None, []).append(block)
        steps = [self._step(at, line, content.get(line["id"])) for at, line in enumerate(lines)]
        body = [node("col", steps, key="steps"), content.get(None), _sources(props, "Sources: ")]
        variant = props.get("variant", "rail")
        title = props.get("head")
        if variant == "rail":
            return [title and _line("head", props | {"title": _styled(title, "strong")}), *body]
        is_open = self.place.static or self.current("open", variant == "card")
        count = f"· {len(lines):,} step{'s' * (len(lines) != 1)}" if lines else None
        head = props | {"title": _styled(title or self._summary(variant), "strong"), "target": count}
        fold = self.pressed("head", partial(self._fold, None, is_open))
        return [_line("head", head, is_open, fold), *(body if is_open else ())]

    def _summary(self, variant: str) -> str:
        return _WORDS[variant][self.props.get("status", "pending")]

    def _step(self, at: int, line: Props, content: list[Any] | None) -> Node:
        is_open = self.place.static or self.current("open", False, of=line)
        fold = self.pressed(f"step{at}", partial(self._fold, line, is_open)) if content else {}
        detail = line.get("detail") and node("text", key="detail", spans=_styled(line["detail"], "muted"))
        below = [part for part in (detail, _sources(line), content if is_open else None) if part]
        head = _line("line", line, bool(is_open) if content else None, fold)
        under = node("el", [node("col", below)], key="below", tag="blockquote", role="step-detail")
        return node("col", [head, under if below else None], key=str(at))

    def _fold(self, line: Props | None, is_open: bool) -> None:
        self.choose("open", not is_open, of=line)
        self.emit("toggle", open=not is_open, **{"item": line["id"]} if line else {})


def _line(key: str, line: Props, is_open: bool | None = None, fold: Props | None = None) -> Node:
    status = line.get("status", "pending")
    symbol, tone = _MARKS.get(status, ("", "accent"))
    if status == "running":
        mark = node("spinner", key="mark")
    elif line.get("icon") and status != "error":
        mark = node("icon", key="mark", name=line["icon"], tone=tone)
    else:
        mark = node("text", key="mark", text=symbol, tone=tone)
    spans = _styled(line.get("title", ""), "error" if status == "error" else "")
    spans += [{"t": " " + plain(line["target"]), "s": "mono muted"}] if line.get("target") else []
    spans += [] if is_open is None else [{"t": " ▾" if is_open else " ▸", "s": "accent"}]
    took = line.get("took", line.get("age"))
    if status == "running" and "age" in line:
        time: Node | None = node("elapsed", key="time", age=line["age"], tone="muted")
    else:
        time = muted("time", None if took is None or status == "pending" else format_number(took, "duration"))
    words = node("text", spans=spans, grow=1, **fold or {"key": "words"})
    return node("row", [mark, words, time], key=key, gap="sm", align="baseline")


def _styled(text: Any, style: str) -> list[Span]:
    spans = text if isinstance(text, list) else [{"t": text}]
    return [{**span, "s": span.get("s") or style} for span in spans]


def _sources(owner: Props, lead: str = "") -> Node | None:
    spans: list[Span] = []
    for source in owner.get("sources", ()):
        href = safe_href(source.get("href"))
        name = ", ".join(filter(None, [source.get("title"), source.get("site")])) or href
        spans += [{"t": " · " if spans else lead, "s": "muted"}]
        spans += [{"t": name, "s": "link", "href": href} if href else {"t": name or ""}]
    return node("text", key="sources", spans=spans) if spans else None


class StackView(Widget):
    """An error over its frames, with the selected one's code. A run of library frames folds to one row."""

    @property
    def _selected(self) -> int:
        frames = self.props.get("frames", [])
        first = next((at for at, frame in enumerate(frames) if frame.get("app", True)), 0)
        selected: int = min(self.current("selected", first), len(frames) - 1)
        return selected

    def parts(self, source: Node) -> list[Any]:
        props, error = self.props, self.props.get("error", {})
        frames, message = props.get("frames", []), error.get("message")
        cursor = self.place.memory.get("run") or f"frame{self._selected}"
        listed = node(
            "list",
            [*self._rows(frames)],
            key="frames",
            aria="Frames",
            focusable=True,
            disabled=props.get("disabled"),
            selected=child_id(f"{self.place.id}/error/stack/frames", cursor),
        )
        lines = [f"    at {_name(frame)}" + f" ({_place(frame)})" * ("file" in frame) for frame in frames]
        copy = Action([Copy("\n".join([": ".join(filter(None, [error.get("type"), message])), *lines]))])
        code = self._code(frames[self._selected]) if frames else None
        is_split = props.get("variant") == "split"
        layout: Props = {"min": 34} if is_split else {"gap": "auto"}
        body = [
            node("text", key="message", text=message) if message else None,
            node("grid" if is_split else "col", [listed, code], key="stack", **layout) if frames else None,
            strip("actions", node("button", key="copy", text="Copy", action=copy)),
        ]
        return [node("card", body, key="error", head=error.get("type", "Error"), tone="error")]

    def _rows(self, frames: list[Props]) -> Iterator[Node]:
        folds = self.props.get("variant", "frames") == "frames" and not self.place.static
        for is_own, group in groupby(range(len(frames)), lambda at: frames[at].get("app", True)):
            run = [*group]
            is_shut = self._selected not in run and f"run{run[0]}" not in self.place.memory.get("opened", ())
            if folds and not is_own and is_shut and len(run) > 1:
                yield node("item", key=f"run{run[0]}", label=f"▸ {len(run):,} library frames", tone="muted")
                continue
            for at in run:
                name = [{"t": _name(frames[at]), "s": "mono strong" if is_own else "mono muted"}]
                yield node("item", key=f"frame{at}", label=name, detail=_place(frames[at]) or None)

    def _code(self, frame: Props) -> Node | None:
        code = frame.get("code")
        line = code and code.get("line", frame.get("line"))
        return code and node(
            "code",
            key="code",
            text="\n".join(code["lines"]),
            lang=self.props.get("lang"),
            path=frame.get("file"),
            numbers=True,
            start=code.get("start", 1),
            marks=[{"line": line, "tone": "error"}] if line else None,
        )

    def handle(self, source: Node, key: str, event: Event) -> None:
        frames, memory = self.props.get("frames", []), self.place.memory
        row = str(event.value).rpartition("/")[2]
        if event.type not in ("select", "activate") or row not in (one.key for one in self._rows(frames)):
            return
        at = int(row.removeprefix("run").removeprefix("frame"))
        memory["run"] = row if row.startswith("run") and event.type == "select" else None
        if memory["run"]:
            return
        self.choose("selected", at)
        if row.startswith("run"):
            memory.setdefault("opened", []).append(row)
        elif event.type == "activate" and "file" in frames[at]:
            self.place.perform(Open(_place({**frames[at], "col": None})))
        self.emit("select" if row.startswith("run") else event.type, item=at)


def _name(frame: Props) -> str:
    return frame.get("fn") or "<anonymous>"


def _place(frame: Props) -> str:
    return ":".join(str(frame[part]) for part in ("file", "line", "col") if frame.get(part))
