import base64
import io

import pytest
from PIL import Image

from cuecard.render.pictures import rasterise, read_bitmap, read_drawing


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def read(data):
    return read_bitmap(base64.b64encode(data).decode(), 100)


@pytest.mark.parametrize("size", ["100pt", "10cm", "50mm", "2in"])
def test_an_svg_sized_in_units_of_print_is_drawn(size):
    svg = f'<svg viewBox="0 0 9 9" width="{size}" height="{size}"><rect width="9" height="9"/></svg>'
    assert rasterise(read_drawing(svg).whole, 40, 40, False).getbbox() == (0, 0, 40, 40)


@pytest.mark.parametrize("side", [9, 900])
def test_sixteen_bit_grey_keeps_its_shade(side):
    data = png(Image.new("I;16", (side, side), 100 * 257 + 50))
    assert read(data).getpixel((0, 0)) == (100, 100, 100, 255)


def test_a_damaged_png_is_refused_like_any_bad_picture():
    data = bytearray(png(Image.linear_gradient("L")))
    data[data.index(b"IDAT") - 4 : data.index(b"IDAT")] = (8).to_bytes(4)
    with pytest.raises(ValueError, match="damaged"):
        read(data)


def test_a_picture_past_pillows_own_limit_is_refused_like_one_past_ours():
    gif = b"GIF89a" + b"\xff" * 4 + b"\0\0\0," + b"\0" * 4 + b"\1\0\1\0\0\2\2D\1\0;"
    with pytest.raises(ValueError, match="over 50 million pixels"):
        read(gif)


@pytest.mark.parametrize("root", ['viewBox="0 0 1.4 1.4"', 'viewBox="0 0 1.4 1.4" width="400" height="100"'])
def test_an_svg_fills_its_picture_whatever_size_it_asks_for(root):
    image = rasterise(
        read_drawing(f'<svg {root}><rect x=".7" width=".7" height="1.4"/></svg>').wordless, 40, 40, False
    )
    assert image.size == (40, 40) and image.getbbox() == (20, 0, 40, 40)


@pytest.mark.parametrize(
    "body",
    [
        '<pattern id="p" patternUnits="userSpaceOnUse" width="9e4" height="9e4"><circle r="5"/></pattern>'
        '<rect width="9" height="9" fill="url(#p)"/>',
        '<rect width="9" height="9" opacity=".5"/>' * 20_000,
    ],
    ids=["memory", "time"],
)
def test_an_svg_that_would_end_or_hang_resvg_costs_only_itself(body, capfd):
    heavy, light = (
        read_drawing(f'<svg viewBox="0 0 9 9">{one}</svg>').whole for one in (body, '<circle r="9"/>')
    )
    with pytest.raises(ValueError, match="too much time or memory"):
        rasterise(heavy, 1600, 1600, False)
    assert rasterise(light, 9, 9, False).getbbox() and capfd.readouterr().err == ""


def test_a_label_that_is_turned_without_end_is_still_read():
    drawing = read_drawing('<svg viewBox="0 0 9 9"><text transform="rotate(1e999)">a</text></svg>')
    assert [label.text for label in drawing.labels] == ["a"]


def test_pillow_warns_of_nothing(recwarn):
    file = io.BytesIO()
    Image.new("RGB", (4, 4)).save(file, "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\x09\0")
    assert read(file.getvalue()).size == (4, 4)
    with pytest.raises(ValueError, match="over 50 million pixels"):
        read(
            b"GIF89a" + (10_000).to_bytes(2, "little") * 2 + b"\0\0\0," + b"\0" * 4 + b"\1\0\1\0\0\2\2D\1\0;"
        )
    assert not recwarn.list


def test_a_photograph_is_turned_upright():
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (400, 200)).save(file, "JPEG", exif=exif)
    assert read(file.getvalue()).size == (50, 100)


@pytest.mark.parametrize("mode", ["1", "P"])
def test_thin_lines_survive_in_a_picture_of_few_colours(mode):
    image = Image.new("L", (400, 400), 255)
    image.paste(0, (0, 200, 400, 201))
    assert read(png(image.convert(mode))).convert("L").getextrema()[0] < 230
