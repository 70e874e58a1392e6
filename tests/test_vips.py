from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blocklens.core import Settings, extract
from blocklens.core.explain.account import give_account
from blocklens.core.explain.fixes import find_fixes
from blocklens.core.explain.why import explain
from blocklens.core.export import FORMATS
from blocklens.core.methods import OWN_METHODS
from blocklens.core.pipeline.engine import Engine
from blocklens.core.vips.parts import Axis, Rule
from blocklens.core.vips.weights import CUES

STYLES = [
    *("", "display:flex", "display:grid;grid-template-columns:1fr 1fr", "display:contents", "display:inline-block"),
    *("float:left;width:30%", "position:absolute;top:9px", "position:fixed;bottom:0", "background:#eee;margin:20px"),
    *("font-size:30px", "border-top:1px solid", "direction:rtl", "white-space:pre", "display:none"),
]
TAGS = ["div", "p", "span", "h1", "li", "a href=/tag/x", "table><tr><td", "pre"]
MARKUP = st.recursive(
    st.sampled_from(["word ", "中文", "a longer run of words, as in a sentence. ", "<br>", "<hr>", "<img src=x.png>"]),
    lambda inner: st.builds(
        lambda tag, style, parts: f"<{tag} style='{style}'>{''.join(parts)}</{tag.split('>')[0].split()[0]}>",
        st.sampled_from(TAGS),
        st.sampled_from(STYLES),
        st.lists(inner, min_size=1, max_size=5),
    ),
    max_leaves=30,
)
PAGES = st.lists(MARKUP, max_size=5).map("".join)
WEIGHTS = st.fixed_dictionaries({}, optional={cue.name: st.floats(cue.low, cue.high) for cue in CUES})


def tree_of(snapshot, values=None):
    return Engine(snapshot).tree(Settings(values))


@given(PAGES, WEIGHTS, st.integers(1, 10))
def test_every_text_is_in_one_leaf_and_coherence_never_falls(measure, html, weights, pdoc):
    tree = tree_of(measure(html), weights)
    flow = tree.layout.flow
    assert sorted(node for leaf in tree.leaves(pdoc) for node in leaf.nodes if flow.pieces[node]) == flow.texts
    for block in tree.shown(10):
        assert 1 <= block.doc <= 10
        assert all(child.doc >= block.doc for child in block.children)
        assert tree.find(block.name) is block


@settings(max_examples=12)
@given(PAGES, st.integers(0, 2))
def test_every_method_explains_and_exports_any_page(measure, html, sought):
    """Seeking fixes runs the engine dozens of times, so each page has them sought for one of its three questions."""
    engine = Engine(measure(html))
    for method in OWN_METHODS:
        result = engine.run(Settings(method=method))
        assert result.record() == extract(engine.page.snapshot, method).record()
        assert not set(result.findings["title"].nodes) & set(result.findings["body"].nodes)
        assert all(form.page(result).endswith("\n") for form in FORMATS.values())
        account = give_account(engine, result)
        for turn, node in enumerate((None, *engine.page.flow.texts[:2])):
            answers = explain(account, node).answers
            for answer in answers if turn == sought else ():
                assert all(fix.effect for fix in find_fixes(engine, result, answer, node))
            assert all(answer.sentence or answer.summary for answer in answers)


def test_names_do_not_depend_on_pdoc_or_on_what_was_opened_first(article):
    deep = tree_of(article)
    deep.find("VB2_2_1").divide()
    boxes = {block.name: block.box for block in deep.shown(10)}
    counts = []
    for pdoc in range(1, 11):
        leaves = tree_of(article).leaves(pdoc)
        assert all(boxes[leaf.name] == leaf.box for leaf in leaves)
        counts.append(len(leaves))
    assert counts == sorted(counts)
    assert counts[0] == 1
    assert counts[-1] > 30


def test_the_top_level_is_header_main_and_footer(article):
    header, main, footer = tree_of(article).root.children
    assert header.text.startswith("The Estuary Post")
    assert footer.text.startswith("About")
    assert [child.text.split("\n")[0] for child in main.children] == [
        "How a tide mill stores the sea for later",
        "Most read",
    ]
    assert main.separators[0].axis == Axis.VERTICAL


@pytest.mark.parametrize(
    "style", ["margin-top:70px", "border-top:1px solid", "background:#cde", "font-size:28px", "font-weight:bold"]
)
def test_each_cue_makes_a_separator_heavier(measure, style):
    plain, marked = (
        tree_of(measure(f"<p>one</p><p style='{css}'>two</p>"), {"vips.siblings": 0}) for css in ("", style)
    )
    assert marked.weights[0] > plain.weights[0]


def test_a_heading_belongs_to_what_follows_it(measure):
    tree = tree_of(measure("<h2>A</h2><p>one</p><p>two</p><h2>B</h2><p>three</p>"))
    assert [child.text for child in tree.root.children] == ["A\none\ntwo", "B\nthree"]


@pytest.mark.parametrize("outer", ["display:flex", "display:grid;grid-template-columns:1fr 1fr", ""])
@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_columns_are_numbered_in_reading_order(measure, outer, direction):
    side = "<div style='width:400px;float:inline-start'><p>{0} 1</p><p>{0} 2</p></div>"
    root = tree_of(measure(f"<div dir={direction} style='{outer}'>{side.format('a')}{side.format('b')}</div>")).root
    assert [child.text for child in root.children] == ["a 1\na 2", "b 1\nb 2"]
    assert all((one.box[0] < other.box[0]) == (direction == "ltr") for one, other in pairwise(root.children))


def test_a_fixed_layer_does_not_erase_the_separators_beneath_it(measure):
    html = "<p>one</p><div style='position:fixed;top:0;height:600px;background:#eee'>over</div><hr><p>two</p>"
    page, layer = tree_of(measure(html)).root.children
    assert layer.rule == Rule.LAYER
    assert [child.text for child in page.children] == ["one", "two"]


def test_an_atom_is_whole_until_it_is_divided_on_demand(measure):
    uniform, mixed = tree_of(measure("<p>by <a href=a>one</a> <a href=b>two</a></p><p>a <b>b</b></p>")).root.children
    assert (uniform.doc, mixed.doc, uniform.children) == (10, 9, [])
    by, links = uniform.divide()
    assert [(piece.name, piece.text) for piece in (by, links)] == [("VB1_1", "by"), ("VB1_2", "one two")]
    assert [(piece.name, piece.text) for piece in links.divide()] == [("VB1_2_1", "one"), ("VB1_2_2", "two")]


@pytest.mark.parametrize(
    ("cue", "html", "sign"),
    [
        ("rule", "<p>one</p><hr><p>two</p>", 1),
        ("font", "<h2>one</h2><p>two</p>", 1),
        ("heading", "<p>one</p><h2>two</h2>", 1),
        ("heading", "<h2>one</h2><p>two</p>", 0),
        ("alike", "<p>one</p><p>two</p>", -1),
        ("alike", "<p>one</p><h2>two</h2>", 0),
    ],
)
def test_a_cue_counts_only_where_it_applies(measure, cue, html, sign):
    page = measure(html)
    off, on = (tree_of(page, {"vips.gap": 5, f"vips.{cue}": weight}).weights[0] for weight in (0, 1))
    assert on - off == pytest.approx(sign)


@pytest.mark.parametrize(
    ("outer", "inner", "rule"),
    [
        ("display:flex", "", Rule.SMALL),
        ("display:block", "", Rule.ELEMENT),
        ("display:flex;height:2px;width:20px", "", Rule.ELEMENT),
        ("display:flex", "background:#cde", Rule.ELEMENT),
    ],
)
def test_a_small_element_is_kept_but_for_a_new_line_an_overflow_or_a_background(measure, outer, inner, rule):
    page = measure(f"<p>before</p><div style='{outer}'><div>one</div><div style='{inner}'>two</div></div>")
    assert tree_of(page).root.children[1].rule == rule


def test_a_kept_element_is_as_coherent_as_its_parent(measure):
    page = measure("<p>before</p><div style='display:flex'><div>one</div><div>two</div></div>")
    root = tree_of(page, {cue.name: 0 for cue in CUES}).root
    assert (root.children[1].rule, root.children[1].doc, root.doc) == (Rule.SMALL, 9, 9)


def test_a_positioned_layer_does_not_erase_the_separators_beneath_it(measure):
    over = "<div style='position:absolute;top:0;width:100%;height:600px;background:#eee'>over</div>"
    page, layer = tree_of(measure(f"<p>one</p>{over}<p>two</p>")).root.children
    assert (page.text, layer.text) == ("one\ntwo", "over")
