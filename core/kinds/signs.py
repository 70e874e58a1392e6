"""The clues that spoke most for a kind, in plain words."""

import numpy as np

from blocklens.core.base.wording import quoted
from blocklens.core.kinds.model import Evidence

_MOST_SIGNS, _MOST_WORDS = 3, 3
_WEAKEST_SIGN, _WEAKEST_WORD = 0.15, 0.04
_GROUPS = {
    "declared": "it declares itself as {}",
    "address": "its address has {}",
    "names": "its markup has names such as {}",
    "title": "its title has {}",
    "labels": "it shows words such as {}",
    "heading": "its heading has {}",
    "message": "its text has {}",
}
# Each is told only from the value at which it is true and worth telling.
_MEASURES = {
    "paragraphs": (3, "it has {:,.0f} long paragraphs"),
    "longest_text_share": (0.5, "one run of paragraphs has {:.0%} of its text"),
    "separate_texts": (8, "its text is in {:,.0f} separate parts"),
    "link_share": (0.3, "{:.0%} of its text is links"),
    "prices": (2, "it shows {:,.0f} prices"),
    "early_prices": (1, "a price stands near its top"),
    "items": (4, "it has {:,.0f} repeated items"),
    "linked_headings": (3, "{:,.0f} of its headings are links"),
    "posts": (2, "it has {:,.0f} posts"),
    "fields": (1, "it has a form to fill in"),
}


def signs_of(evidence: Evidence, kind: int) -> list[str]:
    """Return a few clauses, with the strongest first. `kind` is the number of one of the classifier's classes."""
    signs = []
    for name, (least, clause) in _MEASURES.items():
        if name in evidence.of_measures and evidence.clues.measures[name] >= least:
            signs.append((evidence.of_measures[name][kind], clause.format(evidence.clues.measures[name])))
    for group, clause in _GROUPS.items():
        if group in evidence.of_words:
            weights, words = evidence.of_words[group][:, kind], list(evidence.clues.words[group])
            ranked = sorted((-weights[at], words[at]) for at in np.flatnonzero(weights >= _WEAKEST_WORD).tolist())
            # Stems, pairs and the like are clues too, but a reader would not find them on the page.
            if best := [(-weight, word) for weight, word in ranked if word.isalnum()][:_MOST_WORDS]:
                signs.append((sum(one for one, _ in best), clause.format(", ".join(quoted(one) for _, one in best))))
    return [clause for weight, clause in sorted(signs, reverse=True)[:_MOST_SIGNS] if weight >= _WEAKEST_SIGN]
