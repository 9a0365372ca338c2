"""A picture from SVG text or from a file. Whatever cannot be drawn shows as its `alt`."""

from __future__ import annotations

from binascii import b2a_base64

from cuecard.card.view import View
from cuecard.language.terms import Action
from cuecard.nodes import Node, Open, Props, node
from cuecard.nodes.kinds import MEDIA_SUFFIXES


class PictureView(View):
    """An image, read through the card's reader once that may be used."""

    def draw(self, source: Node) -> Node:
        props = dict(source.props)
        try:
            if props["source"].lower().endswith(MEDIA_SUFFIXES):
                return self._link(props.pop("source"), props.get("caption") or props.get("alt"))
            props.update(self._picture(props.pop("source")))
        except ValueError as error:
            self.place.report("bad-picture", f"The picture was left out: {str(error).rstrip('.')}.")
        return Node("image", props)

    def _link(self, path: str, label: str | None) -> Node:
        """Tern shows the file itself. Anywhere else, a link opens it."""
        reader = self.place.reader
        found = reader and reader.locate(path)
        if reader and not found:
            raise ValueError(f"{path} is no file that this card may open")
        media = str(reader.folder / found) if reader and found else None
        return node("button", text=label or path, variant="link", media=media, action=Action([Open(path)]))

    def _picture(self, given: str) -> Props:
        if "<svg" not in given:
            reader = self.place.reader
            if reader is None:
                return {}
            loaded = reader.load("picture", {"path": given})
            if loaded.value is None:
                raise ValueError(loaded.error)
            mime, data = loaded.value["mime"], loaded.value["data"]
            if mime != "image/svg+xml":
                return {"mime": mime, "data": b2a_base64(data, newline=False).decode()}
            given = data.decode(errors="replace")
        from cuecard.nodes.sanitise.svg import clean_svg

        return {"svg": clean_svg(given)}
