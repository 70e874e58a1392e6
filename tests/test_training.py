import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from conftest import ARTICLE
from stories import AFTER, BEFORE

from blocklens import resources
from blocklens.core import Settings, SettingsError, extract, parse
from blocklens.core.learning.descent import Recipe, fit_network
from blocklens.core.learning.examples import make_example
from blocklens.core.learning.labelling import label_paragraphs
from blocklens.core.learning.training import assign_folds
from blocklens.core.methods.auto.network import read_network
from blocklens.core.page.page import Page
from blocklens.core.workspace.folder import Workspace


def test_train_repeats_itself_and_its_model_is_used(call, corpus, article):
    for name in ("a.model", "b.model"):
        assert call("train", corpus, "-o", corpus / name)[0] == 0
    assert (corpus / "a.model").read_bytes() == (corpus / "b.model").read_bytes()
    record = json.loads(call("extract", ARTICLE, "--model", corpus / "a.model")[1])
    assert "Twice a day" in record["body"]
    assert record["confidence"] != extract(article).confidence
    no_browser = json.loads(
        call("extract", ARTICLE, "--model", corpus / "a.model", "--no-render", "--method", "auto")[1]
    )
    assert "Twice a day" in no_browser["body"]
    assert no_browser["confidence"] != extract(parse(ARTICLE), "auto").confidence
    Settings(model=corpus / "a.model").save(corpus / "a.toml")
    assert 'model = "a.model"' in (corpus / "a.toml").read_text("utf-8")
    assert extract(article, settings=Settings.load(corpus / "a.toml")).record() == record


def test_a_teaser_that_repeats_the_opening_is_not_labelled_body():
    opening, rest = "the bridge has opened again", "after a year of work"
    html = "".join(f"<p>{text}" for text in (opening, "share this", opening, "Part two", "}", rest, "home"))
    assert label_paragraphs(Page(parse("page.html", html=html)), f"{opening}\nPart two\n{rest}").tolist() == [
        0,
        0,
        1,
        1,
        1,
        1,
        0,
    ]


def test_a_site_is_never_in_two_folds():
    sites = [f"site{i % 7}" for i in range(30)]
    assert len(set(zip(sites, assign_folds(sites, 3), strict=True))) == 7
    assert set(assign_folds(sites, 3)) == {0, 1, 2}


def entry_with(folder, paragraphs, **truth):
    (folder / "pages").mkdir()
    story = "".join(f"<p>{text}</p>" for text in paragraphs)
    (folder / "pages" / "a.html").write_text(f"<div>Home</div><article>{story}</article><div>All rights kept</div>")
    (folder / "truth.jsonl").write_text(json.dumps({"id": "a", **truth}))
    return Workspace(folder).entries["a"]


def test_phrases_label_their_paragraphs_and_the_sentences_between_them(tmp_path):
    phrases = {
        "with": ["Here is my first", "MY LAST", "a reader"],
        "without": ["rights kept"],
        "in_comments": ["a reader"],
    }
    entry = entry_with(tmp_path, ["Here is my first.", BEFORE, "And my last.", AFTER, "Said a reader."], **phrases)
    example = make_example(entry, parse(entry.path))
    assert example.labels.tolist() == [0, 1, 1, 1, 0, 0, 0]
    assert (example.weights > 0).tolist() == [False, True, True, True, False, False, True]


def test_what_follows_a_cut_body_teaches_nothing_unless_a_user_ended_it_there(tmp_path):
    entry = entry_with(tmp_path, [BEFORE, *[AFTER] * 20], body=BEFORE)
    snapshot = parse(entry.path)
    assert (make_example(entry, snapshot).weights > 0).tolist() == [True, True, *[False] * 20, True]
    assert make_example(replace(entry, files=("a label file",)), snapshot).weights.all()


@pytest.fixture(scope="module")
def fitted():
    """A row is labelled where its first two columns have one sign. The third is noise, and the fourth missing."""
    rows = np.random.default_rng(1).normal(size=(4000, 4)).astype(np.float32)
    rows[:, 3] = np.nan
    labels = rows[:, 0] * rows[:, 1] > 0
    recipe = Recipe(layers=(16, 8), most_steps=1500, dropout=0, penalty=1e-5)
    return fit_network(rows[:3000], labels[:3000], np.ones(3000), recipe), rows[3000:], labels[3000:]


def test_a_network_learns_what_no_one_column_tells(fitted):
    network, rows, labels = fitted
    assert ((network.log_odds(rows) > 0) == labels).mean() > 0.93


def test_a_network_gives_the_credit_to_the_columns_that_decide(fitted):
    network, rows, labels = fitted
    added = np.array([network.contributions(row[None]) for row in rows])
    first, second, noise, missing = np.abs(added).mean(axis=0)
    assert min(first, second) > 5 * noise
    assert missing == 0
    assert ((added.sum(axis=1) > 0) == labels).mean() > 0.8


def test_a_network_scores_the_same_once_it_is_stored(fitted):
    network, rows, _ = fitted
    again = read_network(json.loads(json.dumps(network.stored())), rows.shape[1])
    assert np.array_equal(again.log_odds(rows), network.log_odds(rows))


@pytest.mark.parametrize(
    "damage", [{"means": "AAAA"}, {"weights": ["?"]}, {"biases": [], "weights": []}, {"spreads": 3}]
)
def test_a_damaged_network_is_refused(tmp_path, damage):
    data = json.loads(gzip.decompress(resources.MODEL.read_bytes()))
    data["first"]["network"] |= damage
    (tmp_path / "a.model").write_bytes(gzip.compress(json.dumps(data).encode(), 1))
    with pytest.raises(SettingsError, match="not a readable"):
        extract(parse(ARTICLE), "auto", Settings(model=tmp_path / "a.model"))
