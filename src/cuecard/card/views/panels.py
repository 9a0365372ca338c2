"""What shows one part and hides the rest: tabs and folds."""

from __future__ import annotations

from cuecard.card.view import View, Wanted
from cuecard.language.terms import blocks_below
from cuecard.nodes import Event, Node, node


class PanelsView(View):
    """Panels behind tabs, of which one is open.

    `panels` are (title, children, description). With a `name`, the title shown is that field's value.
    """

    def draw(self, source: Node) -> Node:
        panels, name = source.props["panels"], source.props.get("name")
        titles = [title for title, _, _ in panels]
        memory = self.place.memory
        if not panels or (self.place.static and not memory and not (name and self.place.is_set(name))):
            sections = [node("section", body, head=title, description=about) for title, body, about in panels]
            return Node("col", {"gap": "auto"}, sections)
        active = self._active(titles, name)
        _, body, about = panels[active]
        items = [{"id": str(index), "label": title} for index, title in enumerate(titles)]
        parts = [
            node("tabs", key="tabs", items=items, active=str(active)),
            node("text", key="about", text=about, tone="muted") if about else None,
            node("col", body, key=f"panel{active}", gap="auto"),
        ]
        return Node("col", {"gap": "auto"}, parts)

    def _active(self, titles: list[str], name: str | None) -> int:
        memory = self.place.memory
        title = self.place.held(name) if name else memory.get("title")
        # Titles may repeat or change, so the position settles what the title cannot.
        active: int = memory.get("index", 0) if memory.get("index", 0) < len(titles) else 0
        if titles[active] != title and (name or title in titles):
            return titles.index(title) if title in titles else 0
        return active

    def reveal(self, source: Node, wanted: Wanted) -> bool:
        panels = source.props["panels"]
        index = next(
            (at for at, (_, body, _) in enumerate(panels) if any(map(wanted, blocks_below(body)))), None
        )
        if index is None or index == self._active([panel[0] for panel in panels], source.props.get("name")):
            return False
        self.handle(source, "tabs", Event("", "select", str(index)))
        return True

    def handle(self, source: Node, key: str, event: Event) -> None:
        titles = {str(index): title for index, (title, _, _) in enumerate(source.props["panels"])}
        if event.type == "select" and type(event.value) is str and event.value in titles:
            self.place.memory.update(index=int(event.value), title=titles[event.value])
            if "name" in source.props:
                self.place.hold(source.props["name"], titles[event.value])


class FoldView(View):
    """A collapsible `card` or `section`, as the prop `as` says. It follows a change of `collapsed`."""

    def draw(self, source: Node) -> Node:
        props = dict(source.props)
        kind, collapsed = props.pop("as"), self._collapsed(source) and not self.place.static
        return Node(
            kind, props | {"collapsible": True, "collapsed": collapsed}, () if collapsed else source.children
        )

    def _collapsed(self, source: Node) -> bool:
        given, memory = bool(source.props.get("collapsed")), self.place.memory
        if memory.get("given", given) != given:
            memory.clear()
        return bool(memory.get("collapsed", given))

    def handle(self, source: Node, key: str, event: Event) -> None:
        if event.type == "toggle" and not key:
            collapsed = not self._collapsed(source)
            self.place.memory.update(given=bool(source.props.get("collapsed")), collapsed=collapsed)
