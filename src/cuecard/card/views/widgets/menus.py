"""Tern's `menubar`, and its `menu`, which is a bar of one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from cuecard.card.views.widgets.widget import Widget, strip
from cuecard.nodes import Node, Props, node


class MenusView(Widget):
    """Titles, and below them the rows of the one that is `open`. A submenu unfolds in its place."""

    def parts(self, source: Node) -> list[Any]:
        menus, icon = self.props["menus"], self.props.get("icon")
        opened = next((menu for menu in menus if menu["id"] == self.current("open")), None)
        titles = [
            self.button(
                f"title{at}",
                f"{menu.get('label', menu['id'])} {'▴' if menu is opened else '▾'}",
                partial(self._toggle, menu, menu is not opened),
                variant="primary" if menu is opened else self.props.get("trigger"),
            )
            for at, menu in enumerate(menus)
        ]
        bar = strip("bar", icon and node("icon", key="icon", name=icon), *titles)
        rows = opened and [*self._rows(opened, opened.get("items", []), "")]
        return [bar, node("card", [node("col", rows)], key="rows") if rows else None]

    def _toggle(self, menu: Props, is_open: bool) -> None:
        self.choose("open", menu["id"] if is_open else False)
        self.place.memory["submenu"] = ""
        if is_open:
            self.place.focus("rows")
        else:
            self.place.focus("bar", f"title{self.props['menus'].index(menu)}")
        self.emit("toggle", open=is_open, **self._of(menu))

    def _of(self, menu: Props) -> Props:
        return {} if menu["id"] is True else {"item": menu["id"]}

    def _rows(self, menu: Props, entries: list[Any], path: str) -> Iterator[Node]:
        for at, entry in enumerate(entries):
            here = f"{path}{at}."
            if entry == "-" or "header" in entry:
                yield node("rule", key=here, label=None if entry == "-" else entry["header"])
                continue
            is_open = self.place.memory.get("submenu", "").startswith(here)
            checked = self._checked(entry)
            mark = "" if checked is None else ("○◉" if entry.get("radio") else "☐☑")[checked] + " "
            if "items" in entry:
                mark = "▾ " if is_open else "▸ "
                press = partial(self.place.memory.update, submenu=path if is_open else here)
            else:
                press = partial(self._run, menu, entries, entry)
            yield node(
                "item",
                label="\u2003" * path.count(".") + mark + entry.get("label", entry["id"]),
                detail=entry.get("detail"),
                icon=entry.get("icon"),
                hint=entry.get("keys"),
                tone="error" if entry.get("danger") else None,
                **self.pressed(here, None if entry.get("disabled") else press),
            )
            if is_open:
                yield from self._rows(menu, entry.get("items", []), here)

    def _checked(self, entry: Props) -> bool | None:
        if "checked" not in entry and not entry.get("radio"):
            return None
        return bool(self.current("checked", of=entry))

    def _run(self, menu: Props, entries: list[Any], entry: Props) -> None:
        checked, group = self._checked(entry), entry.get("radio")
        state = {} if checked is None else {"checked": bool(group) or not checked}
        for other in entries if state else ():
            if other is entry or (group and isinstance(other, dict) and other.get("radio") == group):
                self.choose("checked", other is entry and state["checked"], of=other)
        self._toggle(menu, False)
        self.emit("action", act=entry["id"], **self._of(menu), **state)
