"""From one changed leaf of 1,000 nodes to the bytes of a TSP frame, beside tern-sdk."""

from itertools import count

from harness import Figure, cpu_ms, main
from tern_sdk import ui, wire
from tern_sdk.reconcile import View

from cuecard.card.base import BaseCard
from cuecard.nodes import SetProps, node
from cuecard.render.input import Controller
from cuecard.render.tsp import NEWEST, TspViewer
from cuecard.render.tsp.stream import Stream
from cuecard.render.tsp.wire import encode

CHANGES = 20
SHAPES = {"250 rows of 3": (250, 3), "one column": (1, 999)}


def ours(groups, leaves):
    """A change arrives as a patch, which is how a card reports one."""
    card = BaseCard()
    card.show(
        [
            node("row" if groups > 1 else "col", [node("text", text=f"cell {y} {x}") for x in range(leaves)])
            for y in range(groups)
        ]
    )
    card.flush()
    surface = TspViewer(Controller(card), NEWEST)
    stream = Stream(surface, [])
    stream.open(full=False)
    stream.update()
    leaf = surface.controller.tree.root.children[groups // 2].children[leaves // 2].id
    numbers = count(2)

    def change():
        number = next(numbers)
        stream.receive({"ev": "ack", "s": number - 1})
        surface.apply([SetProps(leaf, {"text": f"{number} times"})])
        (frame,) = stream.update()
        assert len(frame.body["ops"]) == 1
        return encode(*frame).encode()

    return change


def theirs(groups, leaves):
    """The SDK's way: describe the whole view, and let it find the difference."""
    group = ui.row if groups > 1 else ui.col

    def view(number):
        def cell(y, x):
            return f"{number} times" if (y, x) == (groups // 2, leaves // 2) else f"cell {y} {x}"

        rows = [group(*(ui.text(cell(y, x)) for x in range(leaves))) for y in range(groups)]
        return View.build({"main": rows})

    shown, numbers = view(1), count(2)

    def change():
        nonlocal shown
        number = next(numbers)
        before, shown = shown, view(number)
        ops = before.ops(shown, "s")
        assert len(ops) == 1
        return wire.frame("s", number, ops).encode()

    return change


def per_change(change):
    return cpu_ms(lambda: [change() for _ in range(CHANGES)]) / CHANGES


def run(options):
    return [
        Figure(
            f"One leaf of 1,000 nodes to a TSP frame, {name}",
            per_change(ours(*shape)),
            per_change(theirs(*shape)),
            "ms",
            "tern-sdk",
        )
        for name, shape in SHAPES.items()
    ]


if __name__ == "__main__":
    main(run)
