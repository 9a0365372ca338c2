"""Terminal drawing: one changed leaf beside a Rich redraw, and streaming with a window in view."""

import io
import itertools

from harness import Figure, cpu_ms, main
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from cuecard.nodes import ROOT, Append, Insert, Node, SetProps, Tree
from cuecard.render.terminal import Painter, Theme, to_ansi

WIDTH = 80
WINDOW = 18
THEME = Theme("dark")
ROWS = 333
"""Each is a row, a label and a value, which with their root makes 1,000 nodes."""
CHANGES = 50
FRAME = 100
"""Characters of a program that arrive in one frame."""
PROSE = "The parser resumes where it stopped, so a chunk never rereads what came before it. "


def leaf(kind, id, children=(), /, **props):
    return Node(kind, props, children, id=id)


def changed_leaf_ms():
    """From a patch to all of the card's lines, encoded."""
    rows = [
        leaf(
            "row",
            f"r{at}",
            [leaf("text", f"l{at}", text=f"Item {at}", tone="muted"), leaf("text", f"v{at}", text=str(at))],
        )
        for at in range(ROWS)
    ]
    tree = Tree(leaf("root", ROOT, [leaf("col", "rows", rows)], phase="live"))
    painter, counter = Painter(tree, THEME), itertools.count()

    def job():
        for count in itertools.islice(counter, CHANGES):
            tree.apply([SetProps(f"v{count * 7 % ROWS}", {"text": f"now {count}"})])
            to_ansi(painter.draw(tree.root, WIDTH).rows(), THEME)

    return cpu_ms(job) / CHANGES


def rich_ms(build):
    console = Console(file=io.StringIO(), width=WIDTH, force_terminal=True, color_system="truecolor")
    return cpu_ms(lambda: console.print(build()))


def rich_grids():
    grids = [Table.grid(padding=(0, 1)) for _ in range(ROWS)]
    for at, grid in enumerate(grids):
        grid.add_row(Text(f"Item {at}", "dim"), Text(str(at)))
    return Group(*grids)


def rich_text():
    return Text("\n").join(Text.assemble((f"Item {at}", "dim"), " ", str(at)) for at in range(ROWS))


def children(frames):
    yield Insert(ROOT, None, leaf("col", "n", gap="auto"))
    for at in range(frames):
        yield Insert("n", f"c{at - 1}" if at else None, leaf("text", f"c{at}", text=f"{at} {PROSE}"))


def string(kind, piece, **props):
    # No two runs share any text, or the later would be answered from caches.
    serial = itertools.count(100_000)

    def patches(frames):
        yield Insert(ROOT, None, leaf(kind, "n", text="", **props))
        source = "".join(piece.format(next(serial)) for _ in range(frames * FRAME // len(piece) + 1))
        for at in range(frames):
            yield Append("n", "text", source[at * FRAME : (at + 1) * FRAME])

    return patches


def chart(frames):
    yield Insert(ROOT, None, leaf("chart", "n", [leaf("series", "s", name="Load", values=[])], kind="line"))
    for at in range(frames):
        yield Append("s", "values", [(at * 37 + step * 11) % 1000 for step in range(FRAME // 5)])


def box(frames):
    yield Insert(ROOT, None, leaf("box", "n", component="Table", **{".rows": []}))
    for at in range(frames):
        yield Append("n", ".rows", [[f"row {at}", PROSE]])


SHAPES = {
    "children": children,
    "text": string("text", PROSE),
    "Markdown": string("md", "## Part {}\n\nSome **bold** words.\n\n- " + PROSE + "\n\n"),
    "one Markdown paragraph": string("md", "*{}* " + PROSE),
    "code": string("code", "def step_{0}(x):\n    return x * {0}  # scaled\n", lang="python"),
    "chart": chart,
    "box": box,
}


def streaming_ms(shape, size):
    """Every frame drawn with the card's last rows in view, and then the finished card."""

    def job(patches):
        tree = Tree(leaf("root", ROOT, phase="preview"))
        painter = Painter(tree, THEME)
        for patch in [*patches, SetProps(ROOT, {"phase": "live"})]:
            tree.apply([patch])
            block = painter.draw(tree.root, WIDTH)
            to_ansi(block.rows(block.height - WINDOW), THEME)

    return cpu_ms(job, runs=1, prepare=lambda: list(shape(size // FRAME)))


def run(options):
    ours = changed_leaf_ms()
    name = "One changed leaf of 1,000 nodes, to terminal lines"
    figures = [
        Figure(name, ours, rich_ms(rich_grids), "ms", "Rich, a grid for each row"),
        Figure(name, ours, rich_ms(rich_text), "ms", "Rich, rows joined as text"),
    ]
    large = 50 if options.quick else 200
    for shape, patches in SHAPES.items():
        small = streaming_ms(patches, 20_000) * large / 20
        whole = streaming_ms(patches, large * 1000)
        figures.append(
            Figure(f"Drawing {large} KB as it streams: {shape}", whole, small, "ms", "20 KB, scaled linearly")
        )
    return figures


if __name__ == "__main__":
    main(run)
