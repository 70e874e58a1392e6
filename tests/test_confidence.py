"""The confidence is learnt from errors."""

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


def test_a_few_pages_teach_no_calibration(examples):
    assert training.train(examples).calibration == ()


def test_enough_pages_do_and_it_is_stored(examples, monkeypatch, tmp_path):
    monkeypatch.setattr(training, "_FEWEST_TO_CALIBRATE", 3)
    trained = training.train(examples)
    trained.save(tmp_path / "a.model")
    assert trained.calibration
    assert load_model(str(tmp_path / "a.model")).calibration == trained.calibration


def test_a_damaged_calibration_is_refused(tmp_path):
    data = json.loads(gzip.decompress(resources.MODEL.read_bytes())) | {"calibration": [1, 2]}
    (tmp_path / "a.model").write_bytes(gzip.compress(json.dumps(data).encode(), 1))
    with pytest.raises(SettingsError, match="not a readable"):
        extract(parse(ARTICLE), "auto", Settings(model=tmp_path / "a.model"))
