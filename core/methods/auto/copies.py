"""The columns that tell where a page repeats itself, as it does for a narrow screen, a carousel or a teaser."""

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.lexicon import Words
from blocklens.core.methods.auto.outline import Columns, Outline, by_group, numbered, ratio, window


def columns(texts: list[str], outline: Outline, words: Words, kind: Nodes) -> Columns:
    """`kind` numbers the paragraphs that are marked up alike."""
    sizes, count = outline.sizes, len(texts)
    same = numbered([text[:100] for text in texts])
    times = by_group(same, np.ones(count))
    is_copy = same < np.arange(count)
    is_first_use = words.first_uses == np.arange(len(words.text))
    container = outline.levels[1]
    return {
        "repeats": times,
        "repeats_later": is_copy,
        "neighbours_copies": window(is_copy * sizes, -3, 4) / window(sizes, -3, 4),
        "neighbours_container_copies": outline.mean_of_paragraphs(is_copy, container),
        "words_new": ratio(
            np.bincount(words.paragraphs, is_first_use, count), np.bincount(words.paragraphs, minlength=count)
        ),
        "alike_kind_distinct": by_group(kind, 1 / times) / np.bincount(kind)[kind],
    }
