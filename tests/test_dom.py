"""The HTML that a snapshot keeps, and the map between its elements and the snapshot's nodes."""

import pickle
import tracemalloc

import pytest
from conftest import PAGES
from driving import node_with
from hypothesis import given
from hypothesis import strategies as st

from blocklens.browser import capture
from blocklens.core import Snapshot, parse
from blocklens.core.page import locate
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import TEXT

pytestmark = pytest.mark.usefixtures("qapp")
both_ways = pytest.mark.parametrize("read", [capture, parse])

PIECES = """<p> </p> <b> </b> <a> </a> <div> </div> <table> <tr> <td> </table> <li> <form> </form> <select> </select>
    <template> </template> <template/shadowrootmode=open> <i/hidden> </i> <svg> </svg> <math> <!--c--> </body> <br>
    <noscript> <frameset> <o:p/@x=1> <a<b/=c> lock gate &#32;"""
SOUP = st.lists(st.sampled_from(PIECES.split()), max_size=25).map(lambda pieces: "<body>" + "".join(pieces))


def selected(page, selector):
    return page.flow.text(page.dom.nodes_in(page.dom.document.select(selector)))


def assert_mapped(snapshot):
    dom = Page(snapshot).dom
    for node, tag in enumerate(snapshot.tags):
        counterpart = dom.counterpart(node)
        assert dom.node_of(counterpart) == node
        assert dom.document in counterpart.ancestors
        if node in snapshot.formulas:
            assert counterpart.tag == snapshot.tag_in_html(node)
        elif tag == TEXT:
            assert snapshot.texts[node].endswith(counterpart.data)
        else:
            assert counterpart.tag.lower() == tag.lower() or "<" in tag
            assert counterpart.attr("id", "") == snapshot.attribute(node, "id")


@both_ways
@given(SOUP)
def test_every_node_of_any_markup_has_its_counterpart(read, html):
    assert_mapped(read("soup", html=html))


@both_ways
@pytest.mark.parametrize("name", ["broken-markup", "hidden-text", "same-origin-frame", "shadow-dom"])
def test_awkward_pages_are_mapped(read, name):
    assert_mapped(read(PAGES / name / "page.html"))


@both_ways
def test_selectors_see_the_tree_that_a_browser_builds(read):
    html = "<b>one<p>two</b> three</p><table><i>stray</i><tr><td data-x=1>cell</table></body></html><p id=late>late"
    page = Page(read("page", html=html))
    found = [selected(page, one) for one in ("p > b", "body > i", "tbody [data-x]", "body > #late")]
    assert found == ["two", "stray", "cell", "late"]


@both_ways
def test_what_is_hidden_is_in_the_html_and_has_no_nodes(read):
    html = "<meta name=a content=b><div><p hidden>draft<p>shown</p><template><p>spare</p></template></div>"
    page = Page(read("page", html=html))
    paragraphs = page.dom.document.xpath("//p")
    assert [page.dom.node_of(one) is not None for one in paragraphs] == [False, True, False]
    assert [selected(page, one) for one in ("p:nth-child(2)", "[hidden]", "div")] == ["shown", "", "shown"]
    assert page.dom.document.xpath("//meta/@content") == ["b"]
    assert "draft" in page.dom.html
    assert "<template><p>spare</p></template>" in page.dom.html


@both_ways
def test_a_shadow_root_is_reached_and_does_not_shift_the_hosts_children(read):
    html = "<x-card><template shadowrootmode=open><p>inner</p><slot></slot></template><h2>outer</h2></x-card><p>after"
    page = Page(read("page", html=html))
    found = [selected(page, one) for one in ("x-card p", "x-card > :first-child", "x-card")]
    assert found == ["inner", "outer", "inner\nouter"]
    assert selected(page, "template").startswith("inner")
    assert page.dom.element_of(node_with(page.snapshot, "outer")).parent.tag == "x-card"


def test_a_frames_document_is_in_the_tree_and_not_in_the_html(write_page):
    path = write_page("<p>outer</p><iframe src=inner.html></iframe>")
    path.with_name("inner.html").write_text("<p class=story>framed")
    page = Page(capture(path))
    assert selected(page, "iframe .story") == "framed"
    assert "framed" not in page.dom.html


def test_a_saved_page_keeps_its_own_markup_and_its_dom_only_where_that_differs():
    plain, long = "<P class=a>one<p>two", f"<p>{'Chromium splits a long text. ' * 3000}<p>end"
    streamed = "<template id='P:0'></template><p>b</p><div hidden id='S:0'><p>a</p></div>"
    for html in (plain, long, streamed):
        snapshot = capture("page", html=html)
        assert_mapped(snapshot)
        assert Page(snapshot).dom.html == html
    assert not capture("page", html=plain).dom_rows


def test_a_tree_that_no_markup_parses_to_is_kept(write_page):
    script = """const add = (parent, tag, ...texts) => {
            const made = parent.appendChild(document.createElement(tag));
            made.append(...texts);
            return made;
        };
        add(add(document.body, 'p', 'one', 'two'), 'div', 'block');
        add(document.body, 'tr', 'row');
        add(add(document.body, 'a'), 'a', 'link \\ud800');
        add(document.body, 'script', '</' + 'script><p>').type = 'text/plain';
        add(document.body, 'div').attachShadow({mode: 'open'}).append('shadowed');"""
    snapshot = capture(write_page(f"<script>{script}</script>"), settings={"page.scripts": True})
    page = Page(snapshot)
    found = [selected(page, one) for one in ("p > div", "body > tr", "a > a", "body > div")]
    assert found == ["block", "row", "link \ufffd", "shadowed"]
    assert page.dom.counterpart(node_with(snapshot, "two")).previous_sibling.data == "one"
    assert page.dom.html.encode().startswith(b"<!DOCTYPE html>")


@both_ways
def test_the_selectors_that_the_window_shows_find_their_node(read):
    snapshot = read(PAGES / "broken-markup" / "page.html")
    dom = Page(snapshot).dom
    for node in (node for node, tag in enumerate(snapshot.tags) if tag != TEXT):
        assert dom.document.select(locate.css_selector(snapshot, node)) == [dom.element_of(node)]
        assert dom.document.xpath(locate.xpath(snapshot, node)) == [dom.element_of(node)]


@both_ways
def test_the_html_survives_storing_and_pickling(read, tmp_path):
    snapshot = read("page", html="<p hidden>draft<p lang=zh>水闸")
    snapshot.save(tmp_path / "page.snapshot")
    for copy in (Snapshot.load(tmp_path / "page.snapshot"), pickle.loads(pickle.dumps(snapshot))):
        assert selected(Page(copy), "[lang=zh]") == "水闸"
        assert Page(copy).dom.html == Page(snapshot).dom.html


@pytest.mark.parametrize("step", ["-n-2147483647", "-n+2147483649"])
def test_an_odd_nth_child_rule_does_not_end_the_process(step):
    assert "lock" in parse("page", html=f"<style>li:nth-child({step}){{display:none}}</style><ul><li>a</ul>lock").texts


def test_thousands_of_body_tags_take_little_memory():
    html = "".join(f"<body a{number}=x>" for number in range(9000)) + "lock"
    tracemalloc.start()
    texts = parse("page", html=html).texts
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "lock" in texts
    assert peak < 50_000_000


def test_tags_that_are_never_closed_are_read_without_rendering():
    snapshot = parse("page", html="<font size=2>word " * 1200)
    assert selected(Page(snapshot), "body").split() == ["word"] * 1200
