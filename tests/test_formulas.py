import pytest
from stories import middle, read, story  # noqa: F401

from blocklens.browser import capture
from blocklens.core import Snapshot, extract
from blocklens.core.page.dom import parse_document
from blocklens.core.page.formulas import formula_text
from blocklens.core.page.page import Page
from blocklens.core.workspace.labelled_html import labelled_html
from blocklens.core.workspace.labels import Labels, Passage
from blocklens.core.workspace.places import Places

HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
ANNOTATED = (
    rf"<math><semantics>{HALF}<annotation encoding=application/x-tex>\frac{{1}}{{2}}</annotation></semantics></math>"
)
HALVES = [
    f"<math>{HALF}</math>",
    f"<span class=katex><span class=katex-mathml>{ANNOTATED}</span><span aria-hidden=true>2<b>1</b></span></span>",
    f"<mjx-container><svg></svg><mjx-assistive-mml><math>{HALF}</math></mjx-assistive-mml></mjx-container>",
    r"<script type=math/tex>\frac{1}{2}</script>",
    r"<span class=MathJax_Preview>1/2</span><script type=math/tex>\frac{1}{2}</script>",
    r"<span class=MathJax_Preview></span><span id=MathJax-Element-1-Frame>12</span>"
    r"<script type=math/tex id=MathJax-Element-1>\frac{1}{2}</script>",
    rf"<span><span style=display:none>{ANNOTATED}</span><img alt='{{\displaystyle \frac{{1}}{{2}}}}' src=a.svg></span>",
    r"<img class=latex alt='\frac{1}{2}' src=a.png>",
]


def test_a_formula_appears_once_as_tex(read):  # noqa: F811
    result = read("".join(f"<p>The load on each of the girders is {one} of the whole.</p>" for one in HALVES))
    lines = [r"The load on each of the girders is $\frac{1}{2}$ of the whole."] * len(HALVES)
    assert middle(result.body).splitlines() == middle(result.markdown).split("\n\n") == lines
    assert not result.notes


def test_a_displayed_formula_has_its_own_line_and_keeps_its_number(read):  # noqa: F811
    formula = "<math display=block><mi>x</mi></math>"
    result = read(f"<p>The load on a girder is {formula} at the most.</p><table><tr><td>{formula}<td>(1)</table>")
    assert middle(result.markdown) == "The load on a girder is\n\n$$x$$\n\nat the most.\n\n$$x$$ (1)"


def test_a_formula_that_is_only_drawn_gets_a_note(read):  # noqa: F811
    result = read("<p>The load on a girder is <mjx-container><svg width=9 height=9></svg></mjx-container> at most.</p>")
    assert "is [formula] at" in result.body
    assert "1 formula" in result.notes[0]


def drawn(name, *parts):
    return f"<g data-mml-node={name}>{''.join(parts)}</g>"


def glyph(name, code):
    return drawn(name, f"<use data-c={code}></use>")


def styled(name, code):
    return f"<mjx-{name}><mjx-c class='mjx-c{code} TEX-I'></mjx-c></mjx-{name}>"


@pytest.mark.parametrize(
    "mathml, tex",
    [
        ("<mi>sin</mi><mo>&#x2061;</mo><mo>(</mo><mi>α</mi><mo>)</mo>", r"\sin ( \alpha )"),
        ("<msup><mrow><mo>{</mo><mi>a</mi><mo>}</mo></mrow><mn>2</mn></msup>", r"{\{ a \}}^{2}"),
        ("<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr><mtr><mtd><mn>3</mn></mtd></mtr></mtable>",
         r"\begin{matrix} 1 & 2 \\ 3 \end{matrix}"),
        ("<mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac><mi>rank</mi>", r"{n \atop k} \mathrm{rank}"),
        ("<mover><mi>v</mi><mo>→</mo></mover><mtext>if 5%</mtext>", r"\vec{v} \text{if 5\%}"),
        ("<mn>5%</mn><mtext>or\nmore</mtext><mi>x&#xFFFF;</mi>", r"5\% \text{or more} x"),
        ("<mi>x</mi><mo>∼</mo><mi>y</mi><mo>∓</mo><mi>z</mi><mo>↦</mo><mi>ℝ</mi>",
         r"x \sim y \mp z \mapsto \mathbb{R}"),
        ("<mi><munder><mi>max</mi><mi>k</mi></munder></mi>", r"\max_{k}"),
        ("<mfenced><mi>a</mi><mi>b</mi></mfenced>", r"\left( a , b \right)"),
        ("<mfenced open={ close='' separators='; |'><mi>a</mi><mi>b</mi><mi>c</mi><mi>d</mi></mfenced>",
         r"\left\{ a ; b | c | d \right."),
        ("<mmultiscripts><mi>C</mi><mn>2</mn><none/><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>",
         "{}_{6}^{14} C_{2}"),
        ("<msup><msup><mi>x</mi><mn>2</mn></msup><mn>3</mn></msup>", "{x^{2}}^{3}"),
        ("<msup><mi>x</mi><msup><mn>2</mn><mn>3</mn></msup></msup>", "x^{2^{3}}"),
        ("<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mroot><mi>x</mi><mn>3</mn></mroot>",
         r"\sum_{i}^{n} \sqrt[3]{x}"),
        ("<mover><mo>=</mo><mtext>def</mtext></mover><munder><mi>a</mi><mo>⏟</mo></munder>",
         r"\overset{\text{def}}{=} \underbrace{a}"),
        ("<mi mathvariant=bold>v</mi><mi mathvariant=bold>θ</mi><mi>αx</mi>",
         r"\mathbf{v} \boldsymbol{\theta} \alpha x"),
    ],
)  # fmt: skip
def test_mathml_becomes_tex(mathml, tex):
    assert formula_text(parse_document(f"<math>{mathml}</math>").select_one("math")) == f"${tex}$"


def test_malformed_mathml_gives_its_text():
    assert formula_text(parse_document("<math><mfrac><mn>1</mn></mfrac></math>").select_one("math")) == "1"


@pytest.mark.parametrize(
    "drawing",
    [
        "<svg>"
        + drawn("math", drawn("msubsup", glyph("mi", "1D465"), glyph("mn", "32"), glyph("mi", "1D456")))
        + "</svg>",
        f"<mjx-math><mjx-msubsup>{styled('mi', '1D465')}<mjx-script>{styled('mn', '32')}<mjx-spacer></mjx-spacer>"
        f"{styled('mi', '1D456')}</mjx-script></mjx-msubsup></mjx-math>",
    ],
    ids=["svg", "html"],
)
def test_mathjax_is_read_from_its_drawing(drawing):
    assert formula_text(parse_document(f"<mjx-container>{drawing}").select_one("mjx-container")) == "$x_{i}^{2}$"


def test_a_drawn_fraction_is_told_from_a_binomial_by_its_bar():
    parts = glyph("mn", "31"), glyph("mn", "32")
    drawings = [drawn("math", drawn("mfrac", *parts, bar)) for bar in ("<rect></rect>", "")]
    texts = [formula_text(parse_document(f"<svg>{one}</svg>").select_one("svg")) for one in drawings]
    assert texts == [r"$\frac{1}{2}$", r"${1 \atop 2}$"]


def test_labels_on_the_parts_of_a_formula_and_on_a_footnote_mark_are_found(qapp, tmp_path):
    html = story(f"<p>It is <math>{HALF}</math> of 1811<sup><a href=#n>2</a></sup></p>", "<p id=n>A note on it.</p>")
    capture("page.html", html=html).save(tmp_path / "page.snapshot")
    page = Page(Snapshot.load(tmp_path / "page.snapshot"))
    texts = {"math[1]/mfrac[1]/mn[1]/": "1", "math[1]/mfrac[1]/mn[2]/": "2", "sup[1]/a[1]/": "2"}
    passages = [Passage(f"/html/body/article[1]/p[4]/{path}text()[1]", 0, text) for path, text in texts.items()]
    labels = Labels("accepted").with_field("body", passages)
    placed = Places(page).place(labels)
    assert not placed.lost
    assert page.flow.text(placed.fields["body"].nodes) == r"$\frac{1}{2}$ [2]"
    marked, unmarked = labelled_html(html, page, labels)
    assert '<math data-label="body">' in marked
    assert not unmarked
    assert page.flow.text(page.dom.nodes_in(page.dom.document.select("math"))) in extract(page.snapshot).body
