"""The texts that could be a page's title, and what the model knows about each."""

import re
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.distance import Indel

from blocklens.core.methods.auto.evidence import Evidence
from blocklens.core.methods.auto.outline import Columns, for_whole_page
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.signals.headline import LONGEST, Headline, count_separators, fold
from blocklens.core.signals.prominent_text import ProminentText, find_prominent_texts

_SOURCES = ("<title>", "og:title", "twitter:title", "JSON-LD headline", "JSON-LD name")
_MOST_SHOWN = 6


@dataclass(eq=False)
class Candidate:
    text: str
    shown: ProminentText | None = None
    whole_in: list[str] = field(default_factory=list)
    part_of: list[str] = field(default_factory=list)

    @property
    def origins(self) -> list[str]:
        shown = [self.shown.origin] if self.shown else []
        return list(dict.fromkeys([*shown, *self.whole_in, *self.part_of]))


def find_candidates(evidence: Evidence) -> tuple[list[Candidate], Columns]:
    page, head = evidence.page, evidence.page.snapshot.head
    headline = page.once(Headline)
    values = (
        [head.title],
        head.declared("og:title"),
        head.declared("twitter:title"),
        page.linked_data.values("headline"),
        page.linked_data.values("name"),
    )
    declared = {name: one[0][: 2 * LONGEST] for name, one in zip(_SOURCES, values, strict=True) if one and fold(one[0])}
    texts = page.once(find_prominent_texts)
    h1s = [one for one in texts if one.heading == "h1"]
    first_words = int(evidence.running_text.nodes[0]) if len(evidence.running_text.nodes) else 0
    others = sorted((one for one in texts if one.heading != "h1"), key=lambda one: headline.distance(one.text))
    above = [one for one in texts if one.heading in ("h2", "h3") and one.span.nodes[0] < first_words][-1:]
    shown = [*h1s[:_MOST_SHOWN], *(one for one in others[:3] if headline.distance(one.text) < 0.6), *above]

    found: dict[str, Candidate] = {}
    for heading in shown:
        found.setdefault(fold(heading.text), Candidate(heading.text, heading))
    for source, text in declared.items():
        for form in dict.fromkeys([text, *headline.without_site(text)]):
            candidate = found.setdefault(fold(form), Candidate(" ".join(form.split())))
            # Without its style sheet, a heading's kicker and its headline run together.
            if len(form.split()) > len(candidate.text.split()) and re.search("[a-z][A-Z]", candidate.text):
                candidate.text = " ".join(form.split())
            (candidate.whole_in if form == text else candidate.part_of).append(source)
    found.pop("", None)
    candidates = [one for one in found.values() if not headline.carries_site(one.text)] or list(found.values())

    references = {name: fold(declared.get(name, "")) for name in _SOURCES}
    references |= {"h1": fold(h1s[0].text) if h1s else "", "regions": fold("".join(evidence.title.texts))}
    references["stripped"] = fold(headline.declared)
    slug = fold((page.snapshot.url or head.canonical).rstrip("/").rpartition("/")[2])
    rows = []
    for one in candidates:
        folded, node = fold(one.text), int(one.shown.span.nodes[0]) if one.shown else -1
        row: dict[str, float] = {
            "size": len(one.text.encode(errors="replace")),
            "separators": count_separators(one.text),
            "is_site": headline.is_logo(one.text),
            "names_site": headline.names_site(one.text),
            "level": {"h1": 1, "h2": 2, None: 4}.get(one.shown.heading, 3) if one.shown else 0,
            "font": one.shown.font_size / max(text.font_size for text in texts) if one.shown else np.nan,
            "linked": page.flow.links[node] >= 0 if one.shown else np.nan,
            "to_text": page.flow.paragraphs[first_words] - page.flow.paragraphs[node] if one.shown else np.nan,
            "wholes": len(one.whole_in),
            "sources": len(one.origins),
            "h1s": len(h1s),
            "candidates": len(candidates),
            "is_news": "news" in page.linked_data.types,
            "is_product": "product" in page.linked_data.types,
            "like_address": Indel.normalized_similarity(folded, slug) if slug else np.nan,
            "h1_agrees": 1 - headline.distance(h1s[0].text) if h1s else np.nan,
        }
        for name, other in references.items():
            row[f"like_{name}"] = Indel.normalized_similarity(folded, other) if other else np.nan
            row[f"place_in_{name}"] = min(other.find(folded), 1) if other else np.nan
        rows.append(row)
    names = rows[0] if rows else ()
    columns: Columns = {name: np.array([row[name] for row in rows], dtype=np.float32) for name in names}
    if candidates:
        columns |= _against_each_other(candidates, columns) | _wording(page, candidates) | _page_wide(evidence, rows)
    return candidates, columns


def _against_each_other(candidates: list[Candidate], columns: Columns) -> Columns:
    found: Columns = {}
    for name in ("size", "sources", "like_address", "like_h1", "like_og:title"):
        found[f"{name}_to_most"] = columns[name] - columns[name].max()
    for name in (*_SOURCES[:4], "h1", "stripped"):
        found[f"same_as_{name}"] = np.floor(columns[f"like_{name}"])
    texts = [fold(one.text) for one in candidates]
    likeness = np.array([[Indel.normalized_similarity(one, other) for other in texts] for one in texts])
    holds = np.array([[other in one for other in texts] for one in texts])
    return found | {"like_others": likeness.mean(axis=1), "holds": holds.sum(axis=1), "held": holds.sum(axis=0)}


def _wording(page: Page, candidates: list[Candidate]) -> Columns:
    summary = set(tokens(" ".join(page.snapshot.head.declared("description", "og:description")[:1])[:LONGEST]))
    own, words = [set(tokens(one.text)) for one in candidates], [one.text.split() for one in candidates]
    return {
        "in_summary": np.array([len(one & summary) / max(len(one), 1) for one in own]),
        "words": np.array([len(one) for one in words]),
        "capitals": np.array([sum(word[0].isupper() for word in one) / len(one) for one in words]),
        "has_colon": np.array([":" in one.text for one in candidates]),
        "has_stop": np.array([one.text.endswith((".", "!")) for one in candidates]),
    }


def _page_wide(evidence: Evidence, rows: list[dict[str, float]]) -> Columns:
    page, head = evidence.page, evidence.page.snapshot.head
    for_sharing = fold("".join(head.declared("og:title")[:1]))
    values: dict[str, float] = {
        "is_dated": bool(head.declared("article:published_time")),
        "is_article": "article" in f"{page.linked_data.types} {head.declared('og:type')}".lower(),
        "is_english": head.language.lower().startswith("en") if head.language else np.nan,
        "address_depth": page.address.rstrip("/").count("/") if page.address else np.nan,
        "running": evidence.running_text.sizes.sum(),
        "og_in_title": for_sharing in fold(head.title) if for_sharing else np.nan,
        "h1_in_title": any(row["level"] == 1 and row["place_in_<title>"] >= 0 for row in rows),
    }
    return for_whole_page(values, len(rows))
