"""On generated style sheets, text that the browser shows is never dropped with no browser."""

from hypothesis import given
from hypothesis import strategies as st
from stories import story

from blocklens.browser import capture
from blocklens.core import parse

BIRDS = """<section class=a id=one>auk <div class=b>bittern <p class='c a' lang=en>coot <span class=b>dunlin</span></p>
    <p class=c style='color:red'>egret<br>eider</p>emu</div>
    <ul class=c><li class=a>finch<li id=two data-x='}'>gull</ul></section>
    <section class=b><div class='a c' style='display:block'>heron <b class=c>ibis</b></div><p class=a hidden>jay</p>
    <table class=c><tr><td class=b>kite</table></section>"""
SIMPLE = [".a", ".b", ".c", ".a.c", "#one", "#two", "section", "p.c", "li", "[data-x='}']", ".absent", ".A"]
PSEUDO = [":first-child", ":nth-child(2n)", ":hover", "::before", ":lang(en)", ":has(> .b)", ":unknown", ":defined"]
HIDING = """display:none | visibility:hidden | opacity:0 | font-size:0 | height:0;overflow:hidden | display:var(--x)
    | max-height:0;overflow:hidden | position:absolute;left:-9999px | text-indent:-9999px | clip-path:inset(50%)
    | position:absolute;clip:rect(0,0,0,0) | display:var(--y, none) | --x:none | --y:var(--x) | transform:scale(0)
    | content-visibility:hidden | width:0;overflow:hidden | opacity:var(--z, 0)"""
SHOWING = """display:block | display:flex | display:inline | display:contents | display:revert | display:revert-layer
    | visibility:visible | opacity:1 | font-size:14px | font:12px serif | height:auto | min-height:40px | padding:20px
    | overflow:visible | position:static | left:0 | inset:0 | text-indent:0 | clip-path:none | all:unset | --x:block
    | --y:initial | --z:1 | transform:none | content:'}' | background:url(a;b{.png) | display:nonsense | /* } */"""
CONDITIONS = """@media screen | @media print | @media (min-width:600px) | @media (width < 40em) | @media not all
    | @media (hover:hover) and (orientation:portrait) | @media (min-resolution:2dppx) | @supports (display:grid)
    | @supports not (display:grid) | @supports (nonsense:1) | @supports selector(:has(a)) | @container (width > 1px)
    | @layer x | @layer y | @layer x.y | @layer | @scope (.a) | @starting-style | @unknown"""


def one_of(choices):
    return st.sampled_from([choice.strip() for choice in choices.split("|")])


def joined(parts, sign, most=3):
    return st.lists(parts, min_size=1, max_size=most).map(sign.join)


def block(head, inside):
    return st.builds("{}{{{}}}".format, head, inside)


simple = st.sampled_from(SIMPLE)
compound = st.one_of(
    simple,
    st.sampled_from(SIMPLE[:3]),
    st.builds("{}{}".format, simple, st.sampled_from(PSEUDO)),
    st.builds("{}:{}({})".format, simple, st.sampled_from(["is", "where", "not"]), joined(simple, ", ")),
)
selector = compound | st.builds("{}{}{}".format, compound, st.sampled_from([" ", ">", " + ", " ~ "]), compound)
declaration = st.builds("{}{};".format, one_of(HIDING) | one_of(SHOWING), st.sampled_from(["", "", " !important"]))
declarations = joined(declaration, " ")
nested_head = selector | one_of("& | &.c | > .b | .a & | & + &") | one_of(CONDITIONS)
contents = st.recursive(declarations, lambda inner: joined(declarations | block(nested_head, inner), ""), max_leaves=3)
rules = st.recursive(
    block(joined(selector, ",", 2), contents),
    lambda inner: block(one_of(CONDITIONS), joined(inner, "")),
    max_leaves=3,
)
sheets = st.lists(rules | one_of("@layer y, x; | } | /* { */"), min_size=4, max_size=12).map("\n".join)


def words(snapshot):
    return set(" ".join(snapshot.texts).split())


@given(sheets)
def test_text_that_the_browser_shows_is_never_dropped(qapp, sheet):
    html = story(BIRDS, f"<style>{sheet}</style>")
    assert words(capture("page.html", html=html)) - words(parse("page.html", html=html)) == set()
