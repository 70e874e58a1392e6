"""The cache of engines survives damage."""

import random

import pytest
from conftest import ARTICLE

from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.pipeline import engine_cache


@pytest.fixture
def cached(tmp_path, monkeypatch):
    monkeypatch.setattr(engine_cache, "user_cache_path", lambda _: tmp_path)
    return engine_cache.CachedPage(Input(str(ARTICLE)), Loading(), None)


def test_a_value_with_a_changed_byte_is_not_read(cached, tmp_path):
    cached.put("noise", noise := random.Random(0).randbytes(100_000))
    assert cached.get("noise") == noise
    (file,) = tmp_path.rglob("*.val")
    data = bytearray(file.read_bytes())
    data[50_000] ^= 1
    file.write_bytes(data)
    assert cached.get("noise") is None


def test_a_damaged_database_is_made_anew(cached, tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "cache.db").write_text("This is no database. " * 100)
    cached.put("site", "locks.example")
    assert cached.get("site") == "locks.example"
