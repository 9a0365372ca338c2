import base64
import io

import pytest
from PIL import Image

from cuecard.render.pictures import rasterise, read_bitmap, read_drawing


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("size", ["100pt", "10cm", "50mm", "2in"])
def test_an_svg_sized_in_units_of_print_is_drawn(size):
    svg = f'<svg viewBox="0 0 9 9" width="{size}" height="{size}"><rect width="9" height="9"/></svg>'
    assert rasterise(read_drawing(svg).whole, 40, 40, False).getbbox() == (0, 0, 40, 40)


@pytest.mark.parametrize("side", [9, 900])
def test_sixteen_bit_grey_keeps_its_shade(side):
    data = png(Image.new("I;16", (side, side), 100 * 257 + 50))
    assert read_bitmap(base64.b64encode(data).decode(), 100).getpixel((0, 0)) == (100, 100, 100, 255)


def test_a_damaged_png_is_refused_like_any_bad_picture():
    data = bytearray(png(Image.linear_gradient("L")))
    data[data.index(b"IDAT") - 4 : data.index(b"IDAT")] = (8).to_bytes(4)
    with pytest.raises(ValueError, match="damaged"):
        read_bitmap(base64.b64encode(data).decode(), 100)


def test_a_picture_past_pillows_own_limit_is_refused_like_one_past_ours():
    gif = b"GIF89a" + b"\xff" * 4 + b"\0\0\0," + b"\0" * 4 + b"\1\0\1\0\0\2\2D\1\0;"
    with pytest.raises(ValueError, match="too large"):
        read_bitmap(base64.b64encode(gif).decode(), 100)
