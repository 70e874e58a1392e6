"""The confidence is learnt from errors, and listings have an expert of their own."""

import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from conftest import ARTICLE

from blocklens import resources
from blocklens.core import Settings, SettingsError, extract, parse
from blocklens.core.learning import training
from blocklens.core.learning.calibration import fit_calibration
from blocklens.core.learning.examples import make_example
from blocklens.core.methods.auto.confidence import confidence
from blocklens.core.methods.auto.model import load_model
from blocklens.core.workspace.folder import Workspace


@pytest.fixture
def examples(corpus):
    return [make_example(entry, parse(entry.path)) for entry in Workspace(corpus).entries.values()]


def as_kind(example, kind):
    kinds = dict.fromkeys(example.description.kinds, 0.0) | {kind: 1.0}
    return replace(example, description=replace(example.description, kinds=kinds))


def test_the_confidence_learns_where_sure_scores_were_wrong(examples):
    """The scores are equally sure of both pages, but half of the product's true body is missed."""
    article = as_kind(max((one for one in examples if one.description), key=lambda one: one.true_tokens), "article")
    product = replace(as_kind(article, "product"), true_tokens=2 * article.true_tokens)
    kept, sizes = article.labels > 0.5, article.description.outline.sizes
    scores = np.where(kept, 0.99, 0.01)
    calibration = fit_calibration([(article, scores), (product, scores)] * 200)
    assert confidence((), scores, kept, sizes, product.description.kinds) > 0.95
    assert confidence(calibration, scores, kept, sizes, article.description.kinds) > 0.95
    assert confidence(calibration, scores, kept, sizes, product.description.kinds) == pytest.approx(2 / 3, abs=0.05)


def test_an_empty_body_has_no_confidence(article):
    assert extract(article, settings=Settings({"auto.min_score": 1, "auto.best_effort": False})).confidence == 0


def test_a_few_pages_train_one_expert_and_no_calibration(examples):
    model = training.train(examples)
    assert (model.for_listings, model.calibration) == (None, ())


def test_enough_pages_train_both_and_they_are_stored(examples, monkeypatch, tmp_path):
    monkeypatch.setattr(training, "_FEWEST_LISTING_SITES", 3)
    monkeypatch.setattr(training, "_FEWEST_TO_CALIBRATE", 3)
    articles = [as_kind(one, "article") for one in examples if one.description]
    # On these made-up listings, the truth is all that the articles leave out.
    listings = [replace(as_kind(one, "listing"), labels=1 - one.labels) for one in articles]
    trained = training.train(articles + listings)
    trained.save(tmp_path / "a.model")
    model = load_model(str(tmp_path / "a.model"))
    assert model.calibration == trained.calibration != ()
    assert model.expert_for(articles[0].description) is model.general
    assert model.expert_for(listings[0].description) is model.for_listings
    scores = np.concatenate([model.score(one.description)[1] for one in listings])
    is_body = np.concatenate([one.labels for one in listings]) > 0.5
    assert scores[is_body].mean() > scores[~is_body].mean() + 0.2


def test_a_damaged_calibration_is_refused(tmp_path):
    data = json.loads(gzip.decompress(resources.MODEL.read_bytes())) | {"calibration": [1, 2]}
    (tmp_path / "a.model").write_bytes(gzip.compress(json.dumps(data).encode(), 1))
    with pytest.raises(SettingsError, match="not a readable"):
        extract(parse(ARTICLE), "auto", Settings(model=tmp_path / "a.model"))
