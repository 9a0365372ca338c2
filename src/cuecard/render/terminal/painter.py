"""Draws a tree, one node at a time, and remembers each drawing until its node or its focus changes."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from cuecard.contained import contained
from cuecard.nodes import Branch, Props, Tree
from cuecard.nodes.kinds import KINDS, TONES
from cuecard.nodes.phase import Phase, phase_of
from cuecard.render.terminal.blocks import NOTHING, Block, Lines, Mapped, Spot, Stack, fault
from cuecard.render.terminal.lines import Hit, Line, crop, ink, restyle
from cuecard.render.terminal.memo import Memo, memo_of
from cuecard.render.terminal.theme import Theme

Kept = TypeVar("Kept")
Drawing = Block | list[Line]

# Each kind is drawn by `draw_<kind>` in its module, which loads on first use.
_MODULES = {
    "containers": ("root", "col", "row", "grid", "card", "section", "list"),
    "elements": ("el",),
    "arguments": ("box",),
    "prose": ("text", "ansi", "math", "notice", "rule", "spacer", "skeleton", "badge", "kbd", "icon"),
    "markdown": ("md",),
    "code": ("code",),
    "facts": ("kv", "item", "steps", "stat", "rate", "effort"),
    "meters": ("progress", "meter"),
    "motion": ("spinner", "shimmer", "elapsed"),
    "controls": ("button", "tabs", "checkbox", "select", "slider"),
    "inputs": ("input",),
    "table": ("table",),
    "listing": ("listing",),
    "plots": ("chart",),
    "diagram": ("flow",),
    "mermaid": ("mermaid",),
    "picture": ("image",),
}
_MODULE_OF = {kind: module for module, kinds in _MODULES.items() for kind in kinds}
_DRAWN = "terminal"
_SHOW_OWN_PRESS = frozenset({"button", "item", "card", "el"})
# These kinds draw only what is new in them. While the others arrive, only their beginning is drawn.
_INCREMENTAL = frozenset({"text", "md", "code", "chart", "box", "image", "mermaid"})
_TALLEST, _PICTURE_ROWS, _ROUND_A_FIGURE = 19, 16, 6
PREVIEW_ITEMS = 60
PREVIEW_CHARACTERS = 2000


class ViewState(NamedTuple):
    """What belongs to one viewer. `draft`, `caret`, `menu` and `option` are the focused control's."""

    focus: str | None = None
    draft: str | None = None
    caret: int | None = None
    menu: bool = False
    option: int | None = None
    hover: str | None = None
    now: float = 0.0
    omit: frozenset[str] = frozenset()
    pan: int = 0


class Job:
    """One node to draw. `column` is the width of its neighbours' labels; with `fill`, it is a tile."""

    __slots__ = ("branch", "column", "fill", "focused", "painter", "props", "spot", "width")

    def __init__(
        self, painter: Painter, branch: Branch, width: int, column: int = 0, fill: bool = False
    ) -> None:
        self.painter, self.branch, self.width, self.column, self.fill = painter, branch, width, column, fill
        self.props = branch.props
        self.focused = painter.state.focus == branch.id
        self.spot: Spot | int = 0
        """Set by a focused node: its row in hand, or all of its `Spot` if that is not the whole node."""

    @property
    def theme(self) -> Theme:
        return self.painter.theme

    @property
    def preview(self) -> bool:
        return not self.painter.phase.complete

    @property
    def inert(self) -> bool:
        return not self.painter.phase.takes_input or bool(self.props.get("disabled"))

    @property
    def hovered(self) -> bool:
        return self.painter.state.hover == self.branch.id and not self.inert

    def tone(self, default: str = "") -> str:
        return tone_of(self.props, default)

    def hit(self, type: str, value: Any = None, row: str | None = None) -> Hit | None:
        return None if self.inert else Hit(self.branch.id, type, value, row)

    def now(self) -> float:
        """The viewer's time. Reading it has the node drawn again when it changes."""
        self.painter.moving.add(self.branch.id)
        return self.painter.state.now

    def pan(self, least: int, most: int) -> int:
        """The columns by which the viewer has moved what is too wide. This node can move that far."""
        known = self.painter.wide.get(self.branch.id, (0, 0))
        self.painter.wide[self.branch.id] = min(least, known[0]), max(most, known[1])
        return self.painter.state.pan

    def kept(self, key: object, make: Callable[[], Kept]) -> Kept:
        """A value that survives changes to the node, for as long as the width and `key` stay the same."""
        memo = memo_of(self.branch)
        purpose = (self.painter.era, self.width, self.branch.kind, key)
        if memo.kept_for != purpose:
            memo.kept_for, memo.kept = purpose, make()
        found: Kept = memo.kept
        return found


def tone_of(props: Props, default: str = "") -> str:
    tone = props.get("tone")
    return tone if tone in TONES and tone != "neutral" else default


class Painter:
    """One viewer's drawings of a tree. After patches or a change of state, just draw again."""

    def __init__(self, tree: Tree, theme: Theme | None = None, *, operated: bool = False) -> None:
        self.tree = tree
        self.operated = operated
        """Whether there are more frames to come, and someone who can scroll."""
        self.wide: dict[str, tuple[int, int]] = {}
        self.theme = theme or Theme()
        self.rows: int | None = None
        """The most rows that the whole card is given, if there is a limit."""
        self.full = False
        """Whether those rows are the whole screen."""
        self.pictured = self.has_diagram = False
        self.state = ViewState()
        self.phase = Phase.LIVE
        self.moving: set[str] = set()
        self.era = object()
        """Stands for all that every drawing depends on: this painter, its theme and rows, and the phase."""
        self._setting: object = None
        self._clocks: dict[str, tuple[object, float]] = {}

    @property
    def animating(self) -> bool:
        return bool(self.moving)

    @property
    def pan_range(self) -> tuple[int, int]:
        spans = [span for id, span in self.wide.items() if id in self.tree.by_id] or [(0, 0)]
        return min(least for least, _ in spans), max(most for _, most in spans)

    @property
    def tallest(self) -> int:
        """The rows that a board may take, beside the frame, a caption and buttons."""
        if self.rows is None:
            return _TALLEST
        return max(_ROUND_A_FIGURE, min(_TALLEST, self.rows - _ROUND_A_FIGURE))

    @property
    def picture_rows(self) -> int:
        """The rows that a picture may take: all that there are in full screen, and else most of them."""
        if self.rows is None:
            return _PICTURE_ROWS
        most = self.rows if self.full else max(_PICTURE_ROWS, self.rows * 3 // 5)
        return max(_ROUND_A_FIGURE, min(most, self.rows - _ROUND_A_FIGURE))

    @property
    def diagram_rows(self) -> int | None:
        """The rows past which a diagram is drawn thin, so that a question below it is in view too."""
        self.has_diagram = True
        return self.rows and self.rows * 3 // 5

    def draw(self, branch: Branch, width: int, state: ViewState | None = None) -> Block:
        """The drawing of a branch, good until the tree next changes. The root's is the card's body."""
        self._prepare(state or ViewState())
        return self.drawn(branch, width)

    def draw_buttons(self, buttons: list[Branch], width: int, state: ViewState | None = None) -> Block:
        """Buttons side by side, as they would stand in the card's body."""
        from cuecard.render.terminal.layout import side_by_side

        self._prepare(state or ViewState())
        return side_by_side(self, buttons, width, 1, wrap=True)

    def _prepare(self, state: ViewState) -> None:
        self.phase = phase_of(self.tree.root.props)
        rows = (self.tallest, self.pictured and self.picture_rows, self.has_diagram and self.diagram_rows)
        if self._setting != (setting := (self.theme, self.phase, rows)):
            self._setting, self.era = setting, object()
        self._adopt(state)

    def first_drawn(self, id: str, age: object) -> float:
        """When the node was first drawn with this age."""
        if id not in self._clocks or self._clocks[id][0] != age:
            if len(self._clocks) > 2 * len(self.tree.by_id):
                self._clocks = {id: clock for id, clock in self._clocks.items() if id in self.tree.by_id}
            self._clocks[id] = (age, self.state.now)
        return self._clocks[id][1]

    def shows(self, branch: Branch) -> bool:
        return not branch.props.get("hidden") and branch.id not in self.state.omit and branch.kind != "series"

    def drawn(self, branch: Branch, width: int, column: int = 0, fill: bool = False) -> Block:
        key = (self.era, width, column, fill)
        held = branch.cache.get(_DRAWN)
        if held is None or held[0] != key:
            self.wide.pop(branch.id, None)
            held = branch.cache[_DRAWN] = (key, self.paint(Job(self, branch, width, column, fill)))
        block: Block = held[1]
        return block

    def aside(self, kind: str, props: Props, width: int, owner: str = "") -> Block:
        """A drawing of a leaf that is not in the tree. If it moves or scrolls, `owner` is drawn again."""
        branch = Branch(None)
        branch.id, branch.kind, branch.props, branch.children = owner, kind, props, []
        return self.paint(Job(self, branch, width))

    def paint(self, job: Job) -> Block:
        """A new drawing. Whatever goes wrong in it stays in it."""
        if job.width < 1 or job.props.get("hidden"):
            return NOTHING
        try:
            return self._paint(job)
        except Exception as error:
            contained(error, f"drawing a {job.branch.kind} for a terminal")
            return Lines([fault(job.width, job.branch.kind if job.branch.kind in KINDS else "part")])

    def _paint(self, job: Job) -> Block:
        kind = job.branch.kind
        withheld = _shorten(job) if not self.phase.complete and kind not in _INCREMENTAL else 0
        drawing = _drawer(kind)(job)
        block = Lines([crop(line, job.width) for line in drawing]) if isinstance(drawing, list) else drawing
        if withheld:
            block = Stack([block, Lines([crop(ink(f"… {withheld:,} more", "muted"), job.width)])])
        if job.props.get("pressable") and kind not in _SHOW_OWN_PRESS:
            block = pressable(job, block)
        if job.focused and block.height:
            block = Stack([block])
            block.focus = job.spot if isinstance(job.spot, Spot) else Spot(0, block.height, job.spot)
        return block

    def _adopt(self, state: ViewState) -> None:
        old, self.state = self.state, state
        stale: set[str | None] = set(old.omit ^ state.omit)
        if old[:5] != state[:5]:
            stale |= {old.focus, state.focus}
        if old.hover != state.hover:
            stale |= {old.hover, state.hover}
        if old.pan != state.pan:
            stale |= self.wide.keys()
        if old.now != state.now:
            stale |= self.moving
            self.moving = set()
        for id in stale:
            branch = self.tree.by_id.get(id) if id else None
            while branch is not None:
                branch.cache.pop(_DRAWN, None)
                if isinstance(branch.cache, Memo):
                    branch.cache.report()
                branch = branch.parent


def pressable(job: Job, block: Block) -> Block:
    """A drawing that takes a press, and shows focus, though its kind has no look for either."""
    style = "reverse" if job.focused else "underline" if job.hovered else ""
    hit = job.hit("press")
    return Mapped(block, lambda line: restyle(line, style, hit))


def _shorten(job: Job) -> int:
    """Cut a job's long props short, and say how many items were left out."""
    withheld = 0
    for name, value in job.props.items():
        if isinstance(value, str) and len(value) > PREVIEW_CHARACTERS:
            job.props = job.props | {name: value[:PREVIEW_CHARACTERS] + "…"}
        elif isinstance(value, list) and len(value) > PREVIEW_ITEMS:
            job.props = job.props | {name: value[:PREVIEW_ITEMS]}
            withheld = max(withheld, len(value) - PREVIEW_ITEMS)
    return withheld


@cache
def _drawer(kind: str) -> Callable[[Job], Drawing]:
    module = import_module(f"{__package__}.{_MODULE_OF[kind]}")
    drawer: Callable[[Job], Drawing] = getattr(module, f"draw_{kind}")
    return drawer
