"""From folders and lists to single pages."""

import pytest

from blocklens.core.inputs.folders import pages_in
from blocklens.core.inputs.listing import list_inputs
from blocklens.core.inputs.source import site_names

ADDRESSES = ["http://127.0.0.1/a", "http://127.0.0.1/b"]


def found_pages(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return [path.relative_to(folder).as_posix() for path in pages_in(folder)]


@pytest.mark.parametrize("name", ["page-Dateien", "page_fichiers", "Page_ARCHIVOS", "page.files", "other_files"])
def test_a_folder_of_parts_is_passed_over(tmp_path, name):
    assert found_pages(tmp_path, {"page.htm": "<p>Text", f"{name}/frame.html": "<p>Advert"}) == ["page.htm"]


@pytest.mark.parametrize("name", ["my page_файлы", "old name-Dateien"])
def test_a_folder_of_parts_is_also_known_by_the_page_that_uses_it(tmp_path, name):
    page = f'<iframe src="./{name.replace(" ", "%20")}/frame.html"></iframe>'
    assert found_pages(tmp_path, {"my page.html": page, f"{name}/frame.html": "<p>Advert"}) == ["my page.html"]


@pytest.mark.parametrize("name", ["news_archive", "news", "Meine-Dateien"])
def test_a_folder_of_pages_is_read_whatever_its_name(tmp_path, name):
    files = {"news.html": f'<a href="{name}/old.html">Older</a>', f"{name}/old.html": "<p>Text"}
    assert set(found_pages(tmp_path, files)) == set(files)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_of_addresses_is_read_however_it_was_saved(tmp_path, line_end, encoding):
    lines = ["# To read", "", f" {ADDRESSES[0]}\t", f'"{ADDRESSES[1]}"', ""]
    (tmp_path / "list.txt").write_bytes(line_end.join(lines).encode(encoding))
    assert [(page.source, page.error) for page in list_inputs([str(tmp_path / "list.txt")])] == [
        (address, "") for address in ADDRESSES
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", "{}\tnews\n{}\tsport"),
        ("list.txt", "url,topic\n{},news\n{},sport"),
        ("list.txt", "Number;Link\n1;{}\n;\n2;{}"),
        ("list.txt", "url|topic\n{}|news\n{} | sport"),
        ("list.csv", "1|{}\n2|{}"),
        ("list.csv", "{},news|local|canals\n{},sport"),
        ("list.txt", "URL\n{}\n{}"),
        ("list.txt", '"{}"\n"{}"'),
        ("list.csv", "{},<b>news</b>\n{},sport"),
        ("list.CSV", '{},"news, local"\n{},sport'),
    ],
)
def test_a_table_gives_its_addresses_alone(tmp_path, name, text):
    (path := tmp_path / name).write_text(text.format(*ADDRESSES))
    assert [(page.source, page.error) for page in list_inputs([str(path)])] == [(one, "") for one in ADDRESSES]


@pytest.mark.parametrize("above", ["Saved links\nurl,topic", "Exported on Monday", "sep=,\nurl,topic"])
def test_a_title_above_a_table_is_named_and_does_not_join_its_columns(tmp_path, above):
    (path := tmp_path / "list.csv").write_text(f"{above}\n{ADDRESSES[0]},news")
    title, page = list_inputs([str(path)])
    assert title.error.startswith("Line 1 of")
    assert page.source == ADDRESSES[0]


@pytest.mark.parametrize("gap", [",", ";", "|", " ", ", "])
def test_what_may_be_a_second_column_is_not_fetched(tmp_path, gap):
    (path := tmp_path / "list.txt").write_text("".join(f"{one}{gap}news\n" for one in ADDRESSES))
    assert ["second column" in page.error for page in list_inputs([str(path)])] == [True, True]


@pytest.mark.parametrize("text", ["{0}\n{0}\n{0},1,2", "url\n{0},1,2", '"{0},1,2"'])
@pytest.mark.parametrize("mark", ",|")
def test_an_address_may_hold_commas_and_bars(tmp_path, text, mark):
    (path := tmp_path / "list.txt").write_text(text.format(ADDRESSES[0]).replace(",", mark))
    *_, last = list_inputs([str(path)])
    assert (last.source, last.error) == (f"{ADDRESSES[0]}{mark}1{mark}2", "")


def test_a_folder_from_wget_gives_its_pages_whatever_their_names(tmp_path):
    pages = ["about", "c.aspx", "index.html", "index.html@page=2", "post.php"]
    for name in [*pages, "index.html.orig"]:
        (tmp_path / name).write_text("<!-- A\ncomment -->\n<!doctype html><p>Text", "utf-16")
    others = {"feed": "<?xml version='1.0'?><rss>", "robots.txt": "Sitemap: http://127.0.0.1/", "a.css": "p {}"}
    for name, text in others.items():
        (tmp_path / name).write_text(text)
    found = list(list_inputs([str(tmp_path)]))
    assert [page.source for page in found] == [str(tmp_path / name) for name in pages]
    assert all(page.read().html.endswith("Text") for page in found)


@pytest.mark.parametrize(
    ("address", "names"),
    [
        ("https://python.example.org/a", ["python.example.org", "example.org", "example"]),
        ("https://www.example.co.uk/", ["example.co.uk", "example"]),
        ("https://tides.github.io/", ["tides.github.io", "tides"]),
        ("https://www.example.com/", ["example.com", "example"]),
        ("http://127.0.0.1:8000/", ["127.0.0.1"]),
        ("http://[broken/", []),
        ("", []),
    ],
)
def test_a_site_is_named_by_what_stands_before_its_public_suffix(address, names):
    assert site_names(address) == names
