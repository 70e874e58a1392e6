"""The kind of page, and what becomes of error pages and walls."""

import json

import pytest
from failure_pages import ERRORS, HELP, REAL, WALLS, in_site, notice

from blocklens import resources
from blocklens.core import Rule, Settings, extract, parse
from blocklens.core.inputs.listing import list_inputs
from blocklens.core.inputs.loading import Loading
from blocklens.core.kinds.guess import FAILURE_KINDS, KINDS, Guess, guess_from, kind_chances
from blocklens.core.kinds.model import load_kind_model
from blocklens.core.kinds.stage import KIND
from blocklens.core.learning.kinds import make_kind_example, train_kinds
from blocklens.core.page.page import Page
from blocklens.core.page.parsing import parse_input
from blocklens.core.pipeline.engine import Engine
from blocklens.core.review.records import summary_of_record
from blocklens.core.review.summary import summarise
from blocklens.core.review.suspects import suspect
from blocklens.core.workspace.folder import Workspace

ADDRESS = "https://heron.example/gone"
SIGNED = "<meta name=author content='Ada Reed'><meta name=keywords content='boats, rivers, tides'>"
MISSING = ERRORS["teasers"] + SIGNED
SENTENCE = "This kettle has a steel body and a wide spout, and it boils a litre of water in three minutes."
CONTENT = {
    "product": in_site(
        "Steel kettle",
        "<div class=product><img src=k.jpg><h1 class=product-title>Steel kettle</h1><span class=price>£39.00</span>"
        f"<form>Quantity <input><button class=add-to-cart>Add to cart</button></form><p>{SENTENCE}</p></div>",
    ),
    "listing": in_site(
        "Wasserkocher",
        "<h1>Wasserkocher</h1><select></select><ul class=product-grid>"
        + "".join(
            f"<li class=product-card><a href=/p/{one}><img src={one}.jpg></a><h3><a href=/p/{one}>Modell {one}</a></h3>"
            f"<span class=price>{one}9,00 €</span>"
            for one in range(1, 25)
        ),
    ),
    "article": resources.SAMPLES["Chinese news"].read_text("utf-8"),
    "thread": resources.SAMPLES["Forum thread"].read_text("utf-8"),
}


def snapshot_of(html):
    return parse(ADDRESS, html=html)


def kind_of(html):
    return Engine(parse("page.html", html=html)).result(KIND, Settings()).kind


@pytest.mark.parametrize("kind", CONTENT)
def test_a_page_with_no_address_is_given_its_kind(kind):
    assert kind_of(CONTENT[kind]) == kind


@pytest.mark.parametrize("method", ["auto", "regions", "sampling", "expansion", "trafilatura"])
def test_every_method_gives_the_kind_of_a_rendered_page(captured, method):
    assert extract(captured(resources.SAMPLES["Forum thread"]), method).page_kind == "thread"


def test_the_chances_add_up():
    chances = kind_chances(Page(snapshot_of(MISSING)))
    assert tuple(chances) == KINDS
    assert sum(chances.values()) == pytest.approx(1)


def test_the_reason_quotes_the_page():
    reason = Engine(snapshot_of(ERRORS["nginx"])).result(KIND, Settings()).reason
    assert "an error page" in reason
    assert "“404”" in reason


@pytest.mark.parametrize(("pages", "kind"), [(ERRORS, "error"), (WALLS, "wall")], ids=["errors", "walls"])
def test_most_unseen_errors_and_walls_are_known(pages, kind):
    missed = [name for name, html in pages.items() if kind_of(html) != kind]
    assert len(missed) <= len(pages) / 6, missed


def test_hardly_a_page_that_only_looks_like_one_is_taken_for_one():
    taken = [name for name, html in REAL.items() if kind_of(html) in FAILURE_KINDS]
    assert len(taken) <= len(REAL) / 12, taken


def test_an_article_about_an_error_is_no_error_page():
    assert kind_of(REAL["on-404"]) == "article"


def test_components_named_cmp_are_no_consent_banner():
    plea = "<noscript><div>Please enable JavaScript to view the site.</div></noscript>"
    html = f"<title>Kettles</title>{plea}<div class=cmp-container><h1>Kettles</h1>{f'<p>{SENTENCE}' * 3}</div>"
    assert SENTENCE in extract(snapshot_of(html)).body


@pytest.mark.parametrize("html", ["<body></body>", "<div id=app></div><script></script>", in_site("Heron", "")])
def test_an_empty_page_is_no_error(html):
    assert kind_of(f"<!doctype html>{html}") not in FAILURE_KINDS


@pytest.mark.parametrize(
    ("status", "html", "kind"),
    [(404, REAL["sw"], "error"), ("403 Forbidden", REAL["sw"], "wall"), (404, CONTENT["thread"], "thread")],
    ids=["error", "wall", "a whole page"],
)
def test_a_status_decides_where_the_words_do_not(tmp_path, status, html, kind):
    (tmp_path / "crawl.jsonl").write_text(json.dumps({"url": ADDRESS, "status": status, "html": html}))
    [page] = list_inputs([str(tmp_path / "crawl.jsonl")])
    assert extract(parse_input(page, Loading(render=False))).page_kind == kind


def test_an_error_page_has_only_its_title_and_a_note():
    result = extract(snapshot_of(MISSING))
    assert result.title == "We can’t find that page"
    assert (result.body, result.keywords, result.author, result.confidence) == ("", [], None, 0)
    assert result.note_codes == ["error-page"]


@pytest.mark.parametrize(("chance", "has_body"), [(0.7, True), (0.9, False)])
def test_a_page_keeps_its_body_while_its_kind_is_in_doubt(monkeypatch, chance, has_body):
    chances = dict.fromkeys(KINDS, 0.0) | {"error": chance, "article": 1 - chance}
    monkeypatch.setattr("blocklens.core.kinds.guess.guess_from", lambda *_, **__: Guess(chances, "error", []))
    result = extract(snapshot_of(MISSING))
    assert (bool(result.body), bool(result.author)) == (has_body, has_body)
    assert result.confidence < 0.5
    assert result.note_codes == ["error-page"]


@pytest.mark.parametrize("page", HELP)
def test_a_short_page_about_logins_cookies_or_errors_keeps_its_body(page):
    assert extract(snapshot_of(HELP[page])).body


def test_a_setting_keeps_the_text_and_the_note():
    result = extract(snapshot_of(MISSING), settings={"auto.skip_errors_and_walls": False})
    assert "an old link" in result.body
    assert result.author == "Ada Reed"
    assert result.note_codes == ["error-page"]


def test_other_methods_keep_the_text():
    result = extract(snapshot_of(WALLS["de-consent"]), "expansion")
    assert "Partner" in result.body
    assert result.note_codes == ["wall"]


@pytest.mark.parametrize(("selector", "body"), [("#content > p", "It might be an old link."), (".story", "")])
def test_an_only_rule_wins_where_it_matches(selector, body):
    settings = Settings(rules=[Rule("heron.example", "only", selector)])
    assert extract(snapshot_of(MISSING), settings=settings).body[:24] == body


@pytest.mark.parametrize(("html", "reason"), [(MISSING, "Error page"), (WALLS["blocked"], "Wall")], ids=["404", "wall"])
@pytest.mark.parametrize("method", ["auto", "expansion"])
def test_such_pages_and_their_records_are_suspects(html, reason, method):
    result = Engine(snapshot_of(html)).run(Settings(method=method))
    for [first, *_] in suspect([summarise(result), summary_of_record(result.record())], {}):
        assert first.reason.startswith(reason)


def test_training_learns_and_gives_the_same_file_again(tmp_path):
    (tmp_path / "pages").mkdir()
    with (tmp_path / "truth.jsonl").open("w") as truth:
        for number in range(24):
            kind = ("product", "listing", "documentation")[number % 3]
            html = CONTENT.get(kind, notice("Kettles", *[SENTENCE] * 6))
            (tmp_path / "pages" / f"{number}.html").write_text(html, "utf-8")
            print(json.dumps({"id": str(number), "site": f"{number}.example", "kind": kind, "body": "a"}), file=truth)
    for name in ("first", "second"):
        examples = [make_kind_example(entry) for entry in Workspace(tmp_path).entries.values()]
        train_kinds(examples).save(tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    model = load_kind_model(tmp_path / "first")
    assert all(guess_from(model, one.clues, None).kind == one.kind for one in examples)


def test_a_page_with_a_threads_posts_is_never_called_an_article(monkeypatch):
    mistaken = Guess(dict.fromkeys(KINDS, 0.0) | {"article": 1.0}, "article", [])
    monkeypatch.setattr("blocklens.core.kinds.stage.guess_kind", lambda _: mistaken)
    pages = {kind: extract(parse("page.html", html=CONTENT[kind])) for kind in ("thread", "article")}
    assert pages["thread"].posts
    assert {kind: result.page_kind for kind, result in pages.items()} == {"thread": "thread", "article": "article"}


@pytest.mark.parametrize("status", ["502 Bad Gateway", "410 Gone", "429 Too Many Requests"])
def test_a_servers_own_error_page_has_no_body(status):
    html = f"<title>{status}</title><center><h1>{status}</h1></center><hr><center>nginx/1.18.0</center>"
    result = extract(parse("page.html", html=html))
    assert result.page_kind in FAILURE_KINDS
    assert (result.body, result.confidence) == ("", 0)
