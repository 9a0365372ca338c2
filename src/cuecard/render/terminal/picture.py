"""Pictures: real graphics where the terminal has them, else half blocks, or dots for fine lines."""

from __future__ import annotations

import base64
import io
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from PIL import Image, ImageChops, ImageFilter, ImageStat

from cuecard.render.pictures import Label, UndrawnError, rasterise, read_bitmap, read_drawing
from cuecard.render.terminal.canvas import Canvas
from cuecard.render.terminal.encoding import KITTY_UPLOAD
from cuecard.render.terminal.lines import Line, Span, hang, ink, styled, wrap
from cuecard.render.terminal.painter import Drawing, Job
from cuecard.render.terminal.theme import TRUE_COLOR, Theme, brightness

_MOST_COLUMNS = 240
_CELL_PIXELS = 12
_SAMPLES = 4
# Levels of opacity, out of 255.
_SOLID, _DOT, _STROKE, _FAINT = 110, 70, 50, 8
_LINE_DRAWING, _HAIRLINES = 45, 20
_WAYS = ((0, 1), (1, 0))
# kitty's placeholder, and the marks by which its protocol numbers a placeholder's row and column.
_PLACEHOLDER = "\U0010eeee"
_PLACE_MARKS = (
    "\u0305\u030d\u030e\u0310\u0312\u033d\u033e\u033f\u0346\u034a\u034b\u034c\u0350\u0351\u0352\u0357"
    "\u035b\u0363\u0364\u0365\u0366\u0367\u0368\u0369\u036a\u036b\u036c\u036d\u036e\u036f\u0483\u0484"
    "\u0485\u0486\u0487\u0592\u0593\u0594\u0595\u0597\u0598\u0599\u059c\u059d\u059e\u059f\u05a0\u05a1"
    "\u05a8\u05a9\u05ab\u05ac\u05af\u05c4\u0610\u0611\u0612\u0613\u0614\u0615\u0616\u0617\u0657\u0658"
)
_KITTY_CHUNK = 4096


def draw_image(job: Job) -> Drawing:
    props = job.props
    lines: list[Line] = []
    reason = ""
    if (props.get("svg") or props.get("data")) and not job.preview:
        room = min(job.width, _MOST_COLUMNS), min(job.painter.picture_rows, len(_PLACE_MARKS))
        try:
            lines += _picture(props.get("svg"), props.get("data"), room, job.theme)
            job.painter.pictured = True
        except ValueError as error:
            reason = f" (not drawn: {error})" if isinstance(error, UndrawnError) else ""
    if not lines:
        lines = hang(ink("▨ ", "muted"), (props.get("alt") or "Picture") + reason, job.width, "muted")
    return lines + wrap(props["caption"], job.width, "muted em") if props.get("caption") else lines


@lru_cache(maxsize=16)
def _picture(svg: str | None, data: str | None, room: tuple[int, int], theme: Theme) -> list[Line]:
    width, height = room
    real = theme.graphics == "iterm2" or (theme.graphics == "kitty" and theme.colors == TRUE_COLOR)
    scale = _CELL_PIXELS if real else _SAMPLES
    labels: list[Label] = []
    if svg:
        drawing = read_drawing(svg)
        columns, rows = _size(drawing.aspect, width, height)
        image = rasterise(
            drawing.whole if real else drawing.wordless, columns * scale, 2 * rows * scale, real
        )
        labels = drawing.labels
    else:
        image = read_bitmap(data or "", max(width, 2 * height) * scale)
        columns, rows = _size(image.width / image.height, min(width, image.width), height)
        image = image.resize((columns * scale, 2 * rows * scale), Image.Resampling.LANCZOS)
    if real:
        return (_kitty if theme.graphics == "kitty" else _iterm)(_on_paper(image), columns, rows)
    canvas = Canvas(width if labels else columns, rows)
    (_half_blocks if theme.colors and _opacity(image) > _HAIRLINES else _dots)(canvas, image, columns, theme)
    unplaced = [label.text for label in labels if not _write(canvas, label, columns)]
    return canvas.lines() + (wrap(" · ".join(unplaced), width, "muted") if unplaced else [])


def _size(aspect: float, width: int, height: int) -> tuple[int, int]:
    """Columns and rows for a picture, given cells twice as tall as wide."""
    columns = max(1, round(min(width, 2 * height * aspect)))
    return columns, min(height, max(1, round(columns / aspect / 2)))


def _opacity(image: Image.Image) -> float:
    return float(ImageStat.Stat(image.getchannel("A")).mean[0])


def _is_cut_out(image: Image.Image) -> bool:
    return _opacity(image) < 160


def _on_paper(image: Image.Image) -> Image.Image:
    """The picture on a background that its ink shows on."""
    alpha = image.getchannel("A")
    pale = alpha.getbbox() is not None and ImageStat.Stat(image.convert("L"), alpha).mean[0] > 190
    paper = Image.new("RGBA", image.size, "#1c1e26" if pale and _is_cut_out(image) else "#ffffff")
    return Image.alpha_composite(paper, image).convert("RGB")


def _hex(pixel: Sequence[int]) -> str:
    return "#{:02x}{:02x}{:02x}".format(*pixel)


def _ink(pixel: Sequence[int], theme: Theme) -> str:
    """A colour, lightened or darkened if it would not show on the terminal's own background."""
    if theme.reads(found := _hex(pixel)):
        return found
    shift = round(255 * (0.55 - brightness(found)))
    return _hex([min(255, max(0, part + shift)) for part in pixel])


def _is_stroke(pixels: Any, size: tuple[int, int], x: int, y: int, plainly: int) -> bool:
    """A thin stroke covers little of a pixel, or of two, and shows in the one that has most of it."""

    def opacity(x: int, y: int) -> int:
        return int(pixels[x, y][3]) if 0 <= x < size[0] and 0 <= y < size[1] else 0

    own = opacity(x, y)
    if not _FAINT <= own < plainly:
        return own >= plainly
    across = ([opacity(x + right * step, y + down * step) for step in (-1, 1, 2)] for right, down in _WAYS)
    return any(before < own >= after and own > beyond for before, after, beyond in across)


def _half_blocks(canvas: Canvas, image: Image.Image, columns: int, theme: Theme) -> None:
    cut_out = _is_cut_out(image)
    size = (columns, 2 * canvas.height)
    pixels: Any = image.resize(size, Image.Resampling.BOX).load()

    def color(x: int, y: int) -> str | None:
        if cut_out:
            return _ink(pixels[x, y], theme) if _is_stroke(pixels, size, x, y, _STROKE) else None
        return _hex(pixels[x, y]) if pixels[x, y][3] >= _SOLID else None

    for y in range(canvas.height):
        for x in range(columns):
            upper, lower = color(x, 2 * y), color(x, 2 * y + 1)
            if upper and lower:
                canvas.put(x, y, "▀", f"{upper} on:{lower}")
            elif upper or lower:
                canvas.put(x, y, "▀" if upper else "▄", upper or lower or "")


def _dots(canvas: Canvas, image: Image.Image, columns: int, theme: Theme) -> None:
    """A picture in braille: its ink if it is a line drawing, else its outlines."""
    size = (2 * columns, 4 * canvas.height)
    if _opacity(image) > _LINE_DRAWING:
        gray = _on_paper(image).convert("L")
        steps = ImageChops.difference(gray, gray.filter(ImageFilter.MinFilter(3)))
        image = image.copy()
        image.putalpha(steps.point(lambda step: step * 5 * (step > 3)))
    pixels: Any = image.resize(size, Image.Resampling.BOX).load()
    for y in range(size[1]):
        for x in range(size[0]):
            if _is_stroke(pixels, size, x, y, _DOT):
                canvas.dot(x, y, _ink(pixels[x, y], theme) if theme.colors else "")


def _write(canvas: Canvas, label: Label, columns: int) -> bool:
    """Put a label as near its place as it can be read."""
    if not (-1 < label.x < 2 and -1 < label.y < 2):
        return False
    text = styled(label.text)
    left = max(0, min(canvas.width - text.width, round(label.x * columns - label.anchor * text.width)))
    row = max(0, min(canvas.height - 1, int(label.y * canvas.height)))
    for y in (row, row + 1, row - 1):
        apart = canvas.is_free(max(0, left - 1), y, min(text.width + 2, canvas.width - max(0, left - 1)), "")
        if apart and canvas.is_free(left, y, text.width, ""):
            behind = canvas.cells[y][min(canvas.width - 1, left + text.width // 2)][1].partition(" on:")[2]
            return canvas.write(left, y, styled(label.text, f"fill:{behind}" if behind else ""), "")
    return False


def _png(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def _kitty(image: Image.Image, columns: int, rows: int) -> list[Line]:
    """Placeholder characters, which scroll and crop as text does. Their colour is the picture's number."""
    data = _png(image)
    number = zlib.crc32(data.encode()) % 0xFFFFFF + 1
    upload = ""
    for start in range(0, len(data), _KITTY_CHUNK):
        keys = "" if start else f"a=T,U=1,f=100,i={number},c={columns},r={rows},"
        more = int(start + _KITTY_CHUNK < len(data))
        upload += f"{KITTY_UPLOAD}{keys}q=2,m={more};{data[start : start + _KITTY_CHUNK]}\x1b\\"
    cells = (_PLACEHOLDER + mark + _PLACE_MARKS[0] + _PLACEHOLDER * (columns - 1) for mark in _PLACE_MARKS)
    return [Line([Span(row, f"#{number:06x}", None, upload)], columns) for row in cells][:rows]


def _iterm(image: Image.Image, columns: int, rows: int) -> list[Line]:
    """A strip of the picture for each row, drawn over its blanks, so that any rows can be shown alone."""
    tall = image.height // rows
    lines = []
    for row in range(rows):
        data = _png(image.crop((0, row * tall, image.width, (row + 1) * tall)))
        shape = f"width={columns};height=1;preserveAspectRatio=0;doNotMoveCursor=1"
        file = f"\x1b]1337;File=inline=1;size={len(base64.b64decode(data))};{shape}:{data}\a"
        lines.append(Line([Span(" " * columns, "", None, f"\x1b7\x1b[{columns}D{file}\x1b8")], columns))
    return lines
