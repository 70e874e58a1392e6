"""Turning a page's bytes into text, and choosing the encoding where that goes wrong."""

import json

import pytest
from archives import record
from conftest import PATIENCE
from driving import choose, text

from blocklens.browser import capture
from blocklens.core import SettingsError, parse
from blocklens.core.inputs.decoding import decode, looks_damaged

pytestmark = pytest.mark.usefixtures("qapp")

CHINESE = "船闸上的人行桥经过十一个月的维修，于上周六重新开放。"
RUSSIAN = "Пешеходный мост над шлюзом снова открылся в субботу."
# Each has the name that a page declares, the codec that its author really used, and a text that needs that codec.
DECLARED = [
    ("iso-8859-1", "cp1252", "The señor pays ½ — in “cash”."),
    ("us-ascii", "cp1252", "A café."),
    ("ISO-8859-15", "iso8859-15", "5 000 €"),
    ("windows-1257", "cp1257", "žürii"),
    ("koi8-u", "koi8-u", "Міський шлюз"),
    ("Shift_JIS", "cp932", "①船は順番に通る"),
    ("euc-kr", "cp949", "똠방각하"),
    ("gb2312", "gb18030", "朱镕基 €"),
    ("big5", "big5hkscs", "船閘嘅橋"),
    ("iso-2022-jp", "iso2022_jp", "水門の歩道橋"),
    ("tis-620", "cp874", "ประตูน้ำ…"),
]
MISLABELLED = f"<meta charset=iso-8859-1><p>{RUSSIAN * 4}".encode("cp1251")


@pytest.mark.parametrize(("name", "codec", "words"), DECLARED)
@pytest.mark.parametrize(
    "head",
    [
        "<meta charset='{}'>",
        '<META HTTP-EQUIV="content-type" CONTENT="text/html; CHARSET={}">',
        "<!--" + " " * 5000 + "<meta charset=koi8-r>--><meta charset={}>",
        '<?xml version="1.0" encoding="{}"?>',
    ],
    ids=["meta", "http-equiv", "late", "xml"],
)
def test_a_declared_encoding_reads_as_in_a_browser(head, name, codec, words):
    assert text(parse("page", html=f"{head.format(name)}<p>{words}".encode(codec))) == words


@pytest.mark.parametrize(("name", "codec", "words"), DECLARED)
def test_the_header_of_an_archived_page_goes_before_its_markup(tmp_path, name, codec, words):
    page = f"<meta charset=koi8-r><p>{words}".encode(codec)
    (tmp_path / "a.warc").write_bytes(record("http://a.invalid/", page, f'text/html; charset="{name}"'))
    (tmp_path / "a.mht").write_bytes(f"MIME-Version: 1.0\nContent-Type: text/html; charset={name}\n\n".encode() + page)
    assert [text(parse(tmp_path / file)) for file in ("a.warc", "a.mht")] == [words, words]


def test_a_header_that_names_no_encoding_is_passed_over():
    assert decode(b"<meta charset=iso-8859-15>\xa4", served_as="none").endswith("€")


@pytest.mark.parametrize(("declared", "codec"), [("gbk", "gbk"), ("utf-8", "utf-8"), ("", "utf-8")])
def test_a_page_that_is_cut_inside_its_last_character_loses_only_that(declared, codec):
    data = f"<meta charset='{declared}'><p>{CHINESE * 4}".encode(codec)[:-1]
    assert text(parse("page", html=data)) == f"{(CHINESE * 4)[:-1]}\ufffd"


@pytest.mark.parametrize("words", ["It’s the keeper’s “day”.", "A café.", "Kładka nad śluzą.", CHINESE])
def test_a_stray_byte_in_utf_8_costs_only_itself(words):
    assert decode(f"<meta charset=utf-8><p>{words}".encode() + b"<p>\xe9 ").endswith(f"{words}<p>\ufffd ")


@pytest.mark.parametrize(
    ("codec", "words"),
    [
        ("cp1252", "La passerelle de l’écluse a été rouverte, après des réparations très coûteuses."),
        ("cp1251", f"{RUSSIAN} «Шлюз» её ждёт."),
        ("gbk", CHINESE),
        ("big5", "船閘上的人行橋經過十一個月的維修，於上週六重新開放。"),
        ("euc_kr", "수문 위의 보행교가 열한 달 동안의 수리를 마치고 토요일에 다시 열렸다."),
        ("cp932", "水門の歩道橋は①修理を終えて、土曜日に再び開通しました。"),
        ("euc_jp", "水門の歩道橋は修理を終えて、土曜日に再び開通しました。"),
    ],
)
@pytest.mark.parametrize("head", ["", "<meta charset=utf-8>"])
def test_an_encoding_is_detected_where_the_page_declares_none_or_utf_8(codec, words, head):
    assert decode(f"{head}<p>{words * 3}".encode(codec)).endswith(words * 3)


@pytest.mark.parametrize("read", [capture, parse])
def test_a_named_encoding_goes_before_all_else_but_leaves_text_alone(read):
    assert text(read("page", html=MISLABELLED, encoding=" CP1251")) == RUSSIAN * 4
    assert text(read("page", html=f"<p>{RUSSIAN}", encoding="gbk")) == RUSSIAN


@pytest.mark.parametrize("name", ["klingon", "base64", "a\0b", "idna"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(SettingsError, match="no encoding"):
        parse("page", html=b"<p>a", encoding=name)


def test_damage_is_told_from_sound_text():
    sound = [CHINESE, RUSSIAN, "SÃO PAULO, à l’été", "Þjóðvegur ·········· ½ ×××××××× ääääääääh", "pääsyäänestys"]
    damaged = [RUSSIAN.encode("cp1251").decode("latin-1"), CHINESE.encode("gbk").decode("latin-1"), "cafÃ©", "a\ufffd"]
    damaged.append("Шлюз открыт, баржа прошла.".encode("cp1251").decode("latin-1"))
    assert not any(map(looks_damaged, sound))
    assert all(map(looks_damaged, damaged))


def test_the_commands_take_an_encoding(call, tmp_path):
    (page := tmp_path / "page.html").write_bytes(MISLABELLED)
    for flags in ([], ["--no-render"]):
        assert json.loads(call("extract", page, "--encoding", "cp1251", *flags)[1])["body"] == RUSSIAN * 4
    assert json.loads(call("segment", page, "--encoding", "cp1251")[1])["segments"] == [RUSSIAN * 4]
    status, out, error = call("extract", page, "--encoding", "klingon")
    assert (status, out) == (2, "")
    assert "no encoding" in error


@pytest.mark.starts_browser
def test_a_page_that_is_added_in_an_encoding_needs_none_afterwards(call, tmp_path):
    (page := tmp_path / "page.html").write_bytes(MISLABELLED)
    assert call("add", tmp_path / "workspace", page, "--encoding", "cp1251")[0] == 0
    assert text(parse(tmp_path / "workspace" / "pages" / "page.mhtml")) == RUSSIAN * 4


def test_the_window_reads_one_page_in_a_chosen_encoding(make_window, qtbot, tmp_path, write_page):
    (page := tmp_path / "page.html").write_bytes(MISLABELLED)
    window = make_window(page)
    for name in ("Cyrillic (Windows-1251)", "Reload", "Phone"):
        with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
            choose(window, name)
        assert text(window.loader.snapshot) == RUSSIAN * 4
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.loader.open(str(write_page("<p>café")))
    assert text(window.loader.snapshot) == "café"


@pytest.mark.parametrize("encoding, words", [("iso-2022-kr", "수문"), ("hz-gb-2312", "水闸")])
def test_an_encoding_that_browsers_refuse_is_read_when_named_and_never_blanks_a_page(encoding, words):
    assert decode(words.encode(encoding), encoding) == words
    assert decode(b"<p>The gates, caf\xe9", served_as=encoding).startswith("<p>The gates")
    assert "The gates" in decode(b"<meta charset=%s><p>The gates, caf\xe9" % encoding.encode())
