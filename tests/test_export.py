import json

import lxml.html
import shiboken6
from conftest import ARTICLE, PATIENCE, analyse
from driving import node_with
from PySide6.QtCore import QUrl
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile, QWebEngineSettings

from blocklens.core.export import FORMATS
from blocklens.core.page.locate import css_selector, xpath

PROSE = "<p>The bridge reopened on Saturday after eleven months of repairs, and a class of children crossed first.</p>"


def exported(measure, html, name):
    page = measure(f"<article><h1>Title</h1>{PROSE * 3}{html}{PROSE * 3}</article>", "<title>Title</title>")
    return FORMATS[name].document(analyse(page, "expansion"))


def test_markdown_keeps_the_structure(measure):
    html = """<h2>Part</h2><ol start=3><li>one<ul><li>inner</li></ul></li><li><b>two</b> <code>x_y</code></li></ol>
        <blockquote><p>said</p></blockquote><p><a href="https://example.org/a (b)">link</a><br>below</p>
        <p><img src="https://example.org/p.png" alt="A [map]" width=90 height=90></p>"""
    markdown = exported(measure, html, "markdown")
    assert markdown.startswith("# Title\n")
    assert "## Part\n\n3. one\n   - inner\n4. **two** `x_y`\n\n> said\n" in markdown
    assert "[link](https://example.org/a%20%28b%29)  \nbelow" in markdown
    assert "![A \\[map\\]](https://example.org/p.png)" in markdown


def test_every_value_stays_in_its_column(measure):
    table = """<table><tr><th><th>Tide<th>Hours<tr><td rowspan=2>Mill<td>spring<td>5<tr><td>neap<td>2
        <tr><td><p>Lock</p><td><td><p>9</p></table>"""
    assert "| Mill | spring | 5 |\n|  | neap | 2 |\n| Lock |  | 9 |" in exported(measure, table, "markdown")
    text = exported(measure, table, "text")
    assert "\n\tTide\tHours\nMill\tspring\t5\n" in text
    assert "\nLock\t\t9\n" in text


def test_a_power_stays_one_and_a_ruby_reads_without_its_reading(measure):
    html = "<p>10<sup>3</sup> <ruby>水<rt>すい</rt></ruby><ruby>門<rt>もん</rt></ruby></p>"
    assert "10<sup>3</sup> 水門" in exported(measure, html, "markdown")


def test_code_loses_its_line_numbers_and_keeps_its_white_space(measure):
    lines = "<div class=line><span>if</span> a:</div><div class=line>    b = <span>'```'</span></div>"
    html = (
        f"<figure><table><tr><td class=gutter><pre>1<br>2</pre></td><td><pre>{lines}</pre></td></tr></table></figure>"
    )
    assert "````\nif a:\n    b = '```'\n````" in exported(measure, html, "markdown")


def test_nothing_of_the_page_can_run_in_an_export(measure):
    html = """<p onclick="x()">&lt;script&gt;x()&lt;/script&gt; <a href=" JaVa\nScript:x()">press</a>
        <img src="a.png" onerror="x()" alt='"><script>' width=50 height=50><script>x()</script></p>"""
    document = lxml.html.fromstring(exported(measure, html, "html"))
    assert "<script>x()</script> press" in document.text_content()
    assert {element.tag for element in document.body.iterdescendants()} == {"article", "h1", "p", "img"}
    assert document.find(".//img").keys() == ["src", "alt"]
    assert "<script" not in exported(measure, html, "markdown").replace("\\<", "")


def test_a_record_is_one_line(measure):
    (line,) = exported(measure, "<p>one\u2028two</p>", "jsonl").splitlines()
    assert "one\u2028two" in json.loads(line)["body"]


def test_an_elements_paths_find_it_in_the_pages_own_html(article):
    element = article.parents[node_with(article, "A few tried it")]
    (found,) = lxml.html.parse(ARTICLE).xpath(xpath(article, element))
    assert found.text.startswith("A few tried it")
    assert css_selector(article, element).endswith("> div.comment:nth-of-type(3) > p:nth-of-type(1)")


def test_a_labelled_page_opens_no_connection_in_a_browser(qtbot, call, server, tmp_path):
    hint = f"<link rel=preconnect href={server.url}>"
    frames = f"<iframe srcdoc='{hint}'></iframe><iframe src={server.url}/frame></iframe>"
    shadow = f"<div><template shadowrootmode=open>{hint}<iframe src={server.url}/inner></iframe></template></div>"
    (tmp_path / "corpus" / "pages").mkdir(parents=True)
    (tmp_path / "corpus" / "pages" / "a.html").write_text(f"{hint}{PROSE}{frames}{shadow}<embed src={server.url}/e>")
    (tmp_path / "corpus" / "truth.jsonl").write_text(json.dumps({"id": "a", "body": PROSE[3:-4]}))
    assert call("export", tmp_path / "corpus", "--format", "html", "-o", tmp_path / "out")[0] == 0

    profile = QWebEngineProfile()
    page = QWebEnginePage(profile)
    page.settings().setAttribute(QWebEngineSettings.WebAttribute.LocalContentCanAccessRemoteUrls, True)
    with qtbot.waitSignal(page.loadFinished, timeout=PATIENCE):
        page.load(QUrl.fromLocalFile(tmp_path / "out" / "a.html"))
    qtbot.wait(300)
    shiboken6.delete(page)
    assert server.connections == 0
