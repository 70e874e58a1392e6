"""Pictures for print: vectors, crops and scales."""

import base64
from xml.etree import ElementTree

import pytest
from conftest import ARTICLE
from PySide6.QtGui import QColor, QImage

COLOURS = ["#ff0000", "#00ff00", "#0000ff", "#ff00ff"]


@pytest.fixture(scope="module")
def bands(write_page):
    """Four blocks of one colour each, over several screens."""
    style = "height:500px;width:600px;margin-bottom:100px;background"
    return write_page("".join(f"<div style='{style}:{colour}'>Band {colour}</div>" for colour in COLOURS))


def texts_of(path):
    return {one.text for one in ElementTree.parse(path).iterfind(".//{*}text")}


def test_each_screen_lands_in_its_place_at_a_larger_scale(call, bands, tmp_path):
    assert call("picture", bands, "-o", tmp_path / "a.png", "--scale", 2, "--layers", "")[0] == 0
    image = QImage(tmp_path / "a.png")
    assert image.width() == 2 * 1366
    assert [image.pixelColor(900, 2 * (600 * band + 490)).name() for band in range(4)] == COLOURS
    assert {image.pixelColor(image.width() - 2, y).name() for y in range(4000)} == {"#ffffff"}


def test_a_larger_scale_draws_the_page_again_and_does_not_stretch_it(call, write_page, tmp_path):
    page = write_page("<p>Text<div style='position:absolute;left:0;top:0;width:10px;height:10px;background:#000'>")
    call("picture", page, "-o", tmp_path / "a.png", "--scale", 3, "--layers", "")
    image = QImage(tmp_path / "a.png")
    assert [image.pixelColor(x, 10).name() for x in (29, 30)] == ["#000000", "#ffffff"]


def test_a_crop_shows_its_block_alone(call, bands, tmp_path):
    assert call("picture", bands, "-o", tmp_path / "a.png", "--crop", "vb3", "--layers", "")[0] == 0
    image = QImage(tmp_path / "a.png")
    assert 500 < image.height() < 580
    assert image.pixelColor(image.rect().center()) == QColor(COLOURS[2])


def test_an_svg_has_the_overlay_as_shapes_and_text_and_only_the_page_as_an_image(call, tmp_path):
    path = tmp_path / "a.svg"
    assert call("picture", ARTICLE, "-o", path, "--method", "sampling", "--layers", "blocks,result,grid")[0] == 0
    assert {"VB1_1", "title", "body"} <= texts_of(path)
    for image in ElementTree.parse(path).iterfind(".//{*}image"):
        data = image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
        assert QImage.fromData(base64.b64decode(data)).width() == 1366


def test_the_names_of_a_crop_are_legible_in_a_column_of_print(call, tmp_path):
    call("picture", ARTICLE, "-o", tmp_path / "a.svg", "--crop", "VB2_1", "--depth", 3, "--layers", "blocks")
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    (group,) = [one for one in svg.iterfind(".//{*}g") if one.findtext("{*}text") == "VB2_1_1"]
    enlargement = float(group.get("transform").removeprefix("matrix(").split(",")[0])
    share = float(group.find("{*}text").get("font-size")) * enlargement / float(svg.get("viewBox").split()[2])
    assert share * 85 / 25.4 * 72 >= 5.5
    assert "VB2_2" not in texts_of(tmp_path / "a.svg")


def test_a_pdf_has_fonts_and_replaces_an_earlier_picture(call, bands, tmp_path):
    assert [call("picture", bands, "-o", tmp_path / "a.pdf", "--crop", "VB1")[0] for _ in range(2)] == [0, 0]
    assert b"/FontDescriptor" in (tmp_path / "a.pdf").read_bytes()


def test_what_a_page_says_stays_text_in_an_svg(call, write_page, tmp_path):
    words = "&lt;/text&gt;&lt;script&gt;alert(1)&lt;/script&gt; &amp; &#1;"
    story = f"<p>{words} The keeper writes down each barge that passes the lock, and the hour of its passing."
    page = write_page(f"<h1>{words}</h1><a&b\x01>{story * 5}</a&b\x01>")
    layers = "groups,blocks,result,cleanup,additions"
    assert call("picture", page, "-o", tmp_path / "a.svg", "--method", "expansion", "--layers", layers)[0] == 0
    assert ElementTree.parse(tmp_path / "a.svg").find(".//{*}script") is None


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o a.jpg", "end its name in .png, .svg or .pdf"),
        ("-o a.png --crop VB9", "no block 'VB9'. At the top it has VB1, VB2, VB3, VB4"),
        ("-o a.png --crop VB1 --no-render", "needs a rendered page"),
        ("-o a.png --scale 0", "--scale"),
        ("-o a.png --scale nan", "--scale"),
    ],
)
def test_wrong_usage_is_told(call, bands, flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, errors = call("picture", bands, *flags.split())
    assert status == 2
    assert message in errors
    assert not list(tmp_path.iterdir())
