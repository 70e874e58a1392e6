"""Code, verse, footnotes, folded text and pictures come out as a reader sees them, or with a note."""

# ruff: noqa: F811, since `read` is a fixture.
import json

import pytest
import yaml
from conftest import analyse
from stories import AFTER, middle, read, story  # noqa: F401

from blocklens.browser import capture
from blocklens.core import extract, parse

CODE = "def span(a):\n    b = a\n\n    return b"
LINES = CODE.split("\n")
NUMBERED = list(enumerate(LINES, 9))
ANSWER = "Bicycles may cross at any hour, but horses only when the keeper is there."


def each(template, lines=NUMBERED, between=""):
    return between.join(template.format(number=number, line=line) for number, line in lines)


LISTINGS = [
    f"<div><button>Copy</button><pre><code class='hljs language-python'>{CODE}</code></pre></div>",
    "<div class=highlight-python><pre>" + each("<span class=linenos>{number:2} </span>{line}\n") + "</pre></div>",
    "<pre data-lang=python>" + each("<span class=x>{number}</span>{line}\n") + "</pre>",
    "<figure class='highlight python'><table><tr><td class=gutter><pre>"
    + each("<span class=line>{number}</span><br>")
    + "</pre><td><pre>"
    + each("<span class=line>{line}</span><br>")
    + "</pre></table></figure>",
    "<pre data-lang=python>" + each("<code><span>{line}</span><br></code>").replace("  ", "&nbsp; ") + "</pre>",
    "<pre class='brush: python'>" + each("<div class=line style=min-height:1em>{line}</div>") + "</pre>",
    "<pre class=lang-python><table>" + each("<tr><td class=hljs-ln-n>{number}<td>{line}") + "</table></pre>",
    f"<pre><code class=language-python>{CODE}</code><ul class=pre-numbering>" + each("<li>{number}") + "</ul></pre>",
    "<div><code class=language-python>" + CODE.replace("\n", "<br>\n").replace("    ", "&nbsp;" * 4) + "</code></div>",
]


@pytest.mark.parametrize("html", LISTINGS, ids=range(len(LISTINGS)))
def test_code_keeps_its_lines_and_language_and_nothing_else(read, html):
    result = read(html)
    assert (middle(result.body), middle(result.markdown)) == (CODE, f"```python\n{CODE}\n```")


def test_numbers_and_names_that_are_code_stay(read):
    output = "<pre><span class=mi>1</span> apple\n<span class=mi>2</span> pears\n<span>copy</span></pre>"
    assert middle(read(output).body) == "1 apple\n2 pears\ncopy"


def test_verse_keeps_its_lines_and_stanzas(read):
    poem = "The boats lie down\non their sides like cattle.\n\nBy six the sea\nwill want it all back."
    result = read(f"<p style='white-space:pre-line'>{poem}</p>")
    assert middle(result.body) == poem
    assert middle(result.markdown) == poem.replace("\n", "  \n").replace("  \n  \n", "\n\n")


def test_footnotes_are_carried_and_their_marks_stand_apart(read):
    marks = "<sup><a href=#fn1>1</a></sup> for 10<sup>3</sup> days by the 2<sup>nd</sup> mason.<a href=#_ftn2>[2]</a>"
    notes = "<ol><li id=fn1>Or later. <a href=#top>↩</a></ol><p><a name=_ftn2></a>See the ledger.</p>"
    result = read(f"<p>The deck was first laid in 1811{marks}</p>", f"<footer>{notes}<a href=/>Home</a></footer>")
    assert middle(result.body) == "The deck was first laid in 1811[1] for 10^3 days by the 2nd mason.[2]"
    assert r"1811<sup>\[1\]</sup> for 10<sup>3</sup>" in result.markdown
    assert result.body.endswith(f"{AFTER}\nOr later.\nSee the ledger.")
    assert not result.notes


FOLDS = [
    f"<details><summary>Who may cross the bridge?</summary><p>{ANSWER}</p></details>",
    f"<div role=tablist></div><div role=tabpanel hidden><p>{ANSWER}</p></div>",
    f"<h3><button aria-expanded=false aria-controls=a>Who?</button></h3><div id=a style=display:none><p>{ANSWER}</div>",
    f"<p><a href=#>Read more</a></p><div style=display:none><p>{ANSWER}</p></div>",
    f"<p>{ANSWER[:50]}…</p><p class=full-text hidden>{ANSWER}</p>",
]


@pytest.mark.parametrize("html", FOLDS, ids=range(len(FOLDS)))
def test_folded_text_is_opened_once_with_a_note(read, html):
    opened, closed = read(html), read(html, page__unfold=False)
    assert ANSWER in opened.body
    assert opened.body.count(ANSWER[:50]) == 1
    assert "Read more" not in opened.body
    assert ANSWER not in closed.body
    assert (
        ["has been opened" in note for note in opened.notes] == ["left out" in note for note in closed.notes] == [True]
    )


def test_a_panel_of_no_height_is_opened_and_pushes_nothing_out_of_sight(qapp):
    panel = f"<div class=accordion-body style='max-height:0;overflow:hidden'><p>{ANSWER}</p></div>"
    html = f"<div style='height:60px;overflow:hidden'>{panel}<p>Ask the keeper about anything else.</p></div>"
    assert (
        middle(extract(capture("page.html", html=story(html))).body) == f"{ANSWER}\nAsk the keeper about anything else."
    )


def test_other_hidden_text_stays_hidden(read):
    menu = f"<nav><button aria-expanded=false>Menu</button><div hidden><p>{ANSWER}</p></div></nav>"
    form = f"<div class=collapse hidden><p>{ANSWER}</p><input></div>"
    result = read(f"{menu}{form}<p>{AFTER}</p><p hidden>{ANSWER}</p>")
    assert ANSWER not in result.page.flow.text(result.page.flow.texts)
    assert not result.notes


def test_what_cannot_be_carried_is_counted(read):
    missing = "<p>The keeper has filmed the work,<sup><a href=#gone>1</a></sup> and shows it on request.</p>"
    result = read(f"{missing}<video></video><iframe width=400 height=300></iframe><svg width=9 height=9></svg>")
    assert result.notes == ["The output lacks 1 video, 1 embedded frame, 1 footnote, which it cannot carry."]


def test_each_picture_has_its_real_address_once(read):
    size = "width=300 height=200"
    result = read(
        f"<p><img src=/small.jpg {size}><noscript><img src=/a.jpg {size}></noscript></p><p>{AFTER}</p>"
        f"<picture><source srcset='/b-1.jpg 1w, /b,2.jpg 2w'><img {size}></picture>"
    )
    assert [line for line in result.markdown.splitlines() if "![" in line] == ["![](/a.jpg)", "![](/b,2.jpg)"]


def test_words_that_a_flex_box_parts_stay_on_their_line(qapp):
    item = "<p style='display:flex;gap:6px'><b>300 kg</b><span>of rivets went into each of the girders.</span></p>"
    result = analyse(capture("page.html", html=story(item)))
    assert middle(result.markdown) == "**300 kg** of rivets went into each of the girders."


def test_a_value_stays_under_its_column_in_plain_text(read):
    table = "<table><tr><th>Port<th>Isle<th>Fare<tr><td rowspan=2>Quay<td>Rock<td>4<tr><td>Holm<td>6</table>"
    assert middle(read(table).body) == "Port\tIsle\tFare\nQuay\tRock\t4\n\tHolm\t6"


RICH = """<p>See the <a href=/plan>plan</a> of the new deck, which is on show. <img src=/a.png width=99 height=99></p>
    <table><tr><th>Port<th>Fare<tr><td>Quay<td>4</table>"""


@pytest.mark.parametrize("name", ["links", "pictures", "tables"])
def test_links_pictures_and_tables_can_each_be_dropped(read, name):
    result = read(RICH, **{f"output__{name}": False})
    signs = {"links": "[plan](", "pictures": "![](", "tables": "| Quay |"}
    assert [one for one, sign in signs.items() if sign not in result.markdown] == [name]
    assert "plan" in result.markdown
    assert ("Quay" in result.body) == (name != "tables")


def test_the_record_has_markdown_when_asked(call, tmp_path):
    (page := tmp_path / "page.html").write_text(story(RICH))
    flags = "extract", "--no-render", page
    assert json.loads(call(*flags)[1])["markdown"] is None
    assert json.loads(call(*flags, "--markdown")[1])["markdown"] == call(*flags, "--format", "markdown")[1]
    assert extract(parse(page), "expansion", {"output.markdown": True}).markdown.startswith("# Bridge\n")
    bare = call(*flags, "--format", "markdown", "--no-links", "--no-pictures", "--no-tables")[1]
    assert middle(bare) == "See the plan of the new deck, which is on show."


def test_front_matter_is_yaml_whatever_the_title(call, tmp_path):
    title = 'Bridge: "open" #1 --- \\ 桥\x7f'
    (page := tmp_path / "page.html").write_text(story("<video></video>").replace("Bridge", title), "utf-8")
    start, matter, rest = call("extract", "--no-render", page, "--format", "markdown", "--front-matter")[1].split(
        "---\n"
    )
    values = yaml.safe_load(matter)
    assert (start, values["title"], values["source"]) == ("", title, str(page))
    assert "1 video" in values["notes"][0]
    assert "body" not in values
    assert rest.startswith("\n# Bridge")


def test_long_code_that_is_left_out_gets_a_note(qapp):
    result = extract(parse("page.html", html=story(f"<aside><pre>{CODE * 12}</pre></aside>")), "expansion")
    assert "def span" not in result.body
    assert "leaves out 1 block of code" in result.notes[0]


def test_the_tags_between_a_question_and_its_answers_are_its_keywords(qapp):
    tags = "<div><a rel=tag href=/t/1>iron</a> <a rel=tag href=/t/2>rivets</a></div>"
    assert extract(capture("page.html", html=story(tags))).keywords == ["iron", "rivets"]
