"""From folders and lists to single pages."""

import pytest

from blocklens.core.inputs.listing import list_inputs
from blocklens.core.inputs.source import pages_in, site_names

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
