"""Rendered again by another parser, Markdown has the body's text and structure, and no element that the page lacked."""

import re
from html import escape

import lxml.html
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from blocklens.core import Settings, parse
from blocklens.core.article.markdown import markdown_of
from blocklens.core.article.writing import article_tree
from blocklens.core.page.page import Page

PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
# This lets every address through, so that only our own checks keep a harmful one out.
PARSER.validateLink = lambda address: True
PARSER_OF_FORMULAS = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, double_inline=True)
SAME_TAGS = {"b": "strong", "i": "em", "s": "del", "th": "td"}
KEPT = {"strong", "em", "del", "code", "sup", "sub", "a", "h2", "h3", "li", "ol", "ul", "blockquote", "td", "pre"}


def written(html):
    """Returns the plain text and the Markdown of all that a page shows."""
    page = Page(parse("page.html", html=f"<!DOCTYPE html><body>{html}"))
    everything = np.arange(len(page.snapshot))
    return page.flow.text(everything), markdown_of(article_tree(page, "", everything, [], Settings()))


def rendered(html, parser=PARSER):
    return lxml.html.fragment_fromstring(parser.render(written(html)[1]), create_parent="div")


def letters_and_their_tags(root, around=frozenset()):
    tags = around | ({SAME_TAGS.get(root.tag, root.tag)} & KEPT)
    found = [(letter, tags) for letter in "".join((root.text or "").split())]
    for child in root:
        found += letters_and_their_tags(child, tags)
        found += [(letter, tags) for letter in "".join((child.tail or "").split())]
    return found


def cells_of(root):
    return [["".join(cell.text_content().split()) for cell in row] for row in root.iter("tr")]


AWKWARD = """* ** _ __ ` `` ``` ~~ ~~~ # > - + = === --- ! [ ] ( ) [x](y) [x]: | \\ \\| < <b> </p> <!-- & &amp; &#42;
    : . " ' a word 注意： 请勿 。 a. a) <http://x> <script>"""
WORDS = st.lists(st.sampled_from([*AWKWARD.split(), " ", " ", "\n", "\r", "\xa0", "    "]), min_size=1, max_size=4)
TEXT = WORDS.map("".join).filter(str.strip).map(lambda text: escape(text).replace("\r", "&#13;"))


def inside(tag, content):
    return content.map(lambda html: f"<{tag}>{html}</{tag.split()[0]}>")


def several(part, most=3):
    return st.lists(part, min_size=1, max_size=most).map("".join)


PHRASES = st.recursive(
    TEXT | inside("code", TEXT),
    lambda inner: (
        several(inner | inner.map(lambda html: f"{html}<br>"))
        | st.sampled_from(["b", "i", "em", "del", "sup", "span"]).flatmap(lambda tag: inside(tag, inner))
    ),
    max_leaves=5,
)
PICTURE = TEXT.map(lambda alt: f'x<img src="/p.png" alt="{alt}">x')
LINE = several(PHRASES | inside('a href="/a_(b)?c=|&amp;amp;"', PHRASES) | PICTURE)
ROW = inside("tr", st.tuples(inside("td", LINE), inside("td", LINE)).map("".join))
TABLE = inside("table", several(ROW, 2).map(lambda rows: f"<tr><th>a</th><th>b</th></tr>{rows}"))
BLOCKS = st.recursive(
    inside("p", LINE) | inside("h2", LINE) | inside("pre", inside("code", several(TEXT))) | TABLE,
    lambda inner: (
        several(inner)
        | inside("blockquote", inner)
        | inside("dl", inside("dd", inner))
        | st.sampled_from(["ul", "ol", "ol start=7"]).flatmap(
            lambda tag: inside(tag, several(inside("li", inner | LINE)))
        )
    ),
    max_leaves=5,
)


@settings(max_examples=150)
@given(BLOCKS)
def test_every_letter_comes_back_inside_the_same_elements(html):
    html = f"<p>{'Before it. ' * 200}</p>{html}"
    page, again = lxml.html.fragment_fromstring(html, create_parent="div"), rendered(html)
    assert "".join(again.text_content().split()) == "".join(written(html)[0].split())
    assert letters_and_their_tags(again) == letters_and_their_tags(page)
    assert cells_of(again) == cells_of(page)
    assert len(again.findall(".//img")) == len(page.findall(".//img"))
    assert {one.tag for one in again.iter()} <= {*KEPT, *SAME_TAGS, *"div p br img table thead tbody tr".split()}  # noqa: SIM905
    assert {link.get("href") for link in again.iter("a")} <= {"/a_%28b%29?c=%7C&amp;"}


@pytest.mark.parametrize(
    "html, rows",
    [
        ("<caption>Fares</caption><tr><th>Port<th>Fare<tr><td>Quay<td>4", [["Port", "Fare"], ["Quay", "4"]]),
        ("<tr><td>Fares<tr><td>Quay<td>4<td>8", [["Fares", "", ""], ["Quay", "4", "8"]]),
        ("<tr><th>a<th>b<tr><td><code>str | &lt;i&gt;</code><td>c", [["a", "b"], ["str|<i>", "c"]]),
        ("<tr><th>a<th>b<tr><td><pre>x |\n  y</pre><td><ul><li>c<li>d</ul>", [["a", "b"], ["x|y", "•c•d"]]),
        ("<tr><td rowspan=3>a<td>b<tr><td><tr><td>c<tr><td>d<td>e", [["a", "b"], ["", "c"], ["d", "e"]]),
        ("<thead><tr><th rowspan=5>a<th>b<tbody><tr><td>c<td>d", [["a", "b"], ["c", "d"]]),
    ],
)
def test_a_table_keeps_its_columns(html, rows):
    again = rendered(f"<table>{html}</table>")
    assert cells_of(again) == rows
    assert ("Fares" in again.text_content()) == ("Fares" in html)


@pytest.mark.parametrize(
    "html, markdown",
    [
        ("<p>a = b (see c) - well-known, for $5</p>", "a = b (see c) - well-known, for $5"),
        ("<p><em>low pres</em><em>sure</em> <b>Note: </b>this</p>", "*low pressure* **Note:** this"),
        ("<p><b>注意：</b>请勿</p>", "<strong>注意：</strong>请勿"),
        ("<p><code>a</code><code>b</code> <code>c<br>&lt;i&gt;</code></p>", "`ab` `c`  \n`<i>`"),
        ("<p>请<b>注意</b>安全</p>", "请**注意**安全"),
        ("<h1>a</h1><h2>b</h2>", "## a\n\n### b"),
        ("<dl><dt>a<dd><p>b<p>c</dl>", "a\n\nb\n\nc"),
        ("<ol><li>a</li><ul><li>b</li><ul><li>c</ul></ul><li>d</ol>", "1. a\n   - b\n     - c\n2. d"),
        ("<div>one<br>two<br><br>three</div>", "one  \ntwo\n\nthree"),
        ("<pre class=poem>one\n  two\n\nthree</pre>", "one  \n  two\n\nthree"),
    ],
)
def test_markdown_is_plain(html, markdown):
    assert re.sub("&#160;|\xa0", " ", written(html)[1]) == f"{markdown}\n"


def test_items_keep_their_numbers():
    again = rendered("<ol start=2><li>a<li value=9>b<li>c</ol><p>x</p><ol reversed><li>d<li>e</ol>")
    numbers = [int(one.get("start", 1)) + i for one in again.iter("ol") for i in range(len(one))]
    assert numbers == [2, 9, 10, 2, 1]


def test_no_address_runs_a_script():
    again = rendered('<p><a href="javascript&amp;colon;x">a</a> <a href="java\tscript:x">b</a></p>')
    assert [link.get("href") for link in again.iter("a")] == ["javascript&colon;x"]


def test_tex_that_waits_for_a_script_is_not_escaped():
    html = r"<p>If \(a_i * b_i\) is $\frac{1}{2}$, it costs $5.</p><p>$$<br>x_{1} \\<br>y<br>$$</p>"
    assert written(html)[1] == "If $a_i * b_i$ is $\\frac{1}{2}$, it costs \\$5.\n\n$$x_{1} \\\\ y$$\n"
    assert len(rendered(html, PARSER_OF_FORMULAS).find_class("math")) == 3


def test_a_formula_brings_no_element_to_life_in_a_parser_without_formulas():
    tex = escape("<img src=x> [a](b) ` \\")
    again = rendered(f'<p><math alttext="{tex}"></math> <code>&lt;i&gt;</code></p>')
    assert [one.tag for one in again.iter()] == ["div", "p", "code"]


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><td colspan=999 rowspan=999>a<td>b" * 20,
        "<tr><td colspan=999 rowspan=999>a<td>b" * 500,
        "<tr>" + "<td>a" * 500 + "<tr><td>b" * 500,
    ],
    ids=["spans", "many spans", "ragged"],
)
def test_a_table_takes_room_in_step_with_the_page(rows):
    text, markdown = written(f"<table>{rows}</table>")
    assert max(len(text), len(markdown)) < 5 * len(rows)
    assert re.findall(r"\b[ab]\b", markdown) == text.split()
