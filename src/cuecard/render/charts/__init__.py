"""What a chart means and how it fits, decided once from its data and its room.

`data.Chart` reads a node. `plan.plan_chart` takes that and a `room.Room`, which is a width with a way to
measure text, and gives a plan: ticks with their labels, each bar's place, every name wrapped or cut, and the
legend. A renderer draws the plan and decides nothing. Fourteen named bars, say, are a `Plot` with a name
under each bar in 780 pixels, and `Bars` on their side in 320 pixels or 60 cells.

A plan holds in any wider room whose text keeps its size, so a page may stretch it.
"""

from cuecard.render.charts.values import number

__all__ = ["number"]
