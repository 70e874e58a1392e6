"""What the model knows about each paragraph. A column's name starts with the topic that `reasons` words it under.

A stored model asks for its columns by name, so a column that has been released keeps its name and its meaning.
"""

from dataclasses import dataclass

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.kinds.guess import kind_chances
from blocklens.core.methods.auto import copies, items, lexicon, markup, threads, wording
from blocklens.core.methods.auto.evidence import Evidence
from blocklens.core.methods.auto.outline import (
    Column,
    Columns,
    Outline,
    by_group,
    for_whole_page,
    last_marked,
    matrix,
    ratio,
    running_sum,
    shifted,
    window,
)
from blocklens.core.page.snapshot import HEADINGS


@dataclass(frozen=True, eq=False)
class Description:
    """This is all that scoring needs. It holds no text, so training can keep thousands."""

    outline: Outline
    columns: Columns
    groups: dict[str, Nodes]
    """Each way of grouping the paragraphs gives every paragraph the number of its group."""
    words: lexicon.Words
    kinds: dict[str, float]
    """Each kind of page has its chance."""

    def columns_from(self, table: lexicon.Table) -> Columns:
        """Return all the columns, with those that depend on a model's lexicon."""
        return self.columns | lexicon.columns(table, self.words, self.outline, self.groups)


def describe(evidence: Evidence) -> Description:
    page, snapshot = evidence.page, evidence.page.snapshot
    paragraphs = page.paragraphs
    firsts = page.paragraph_starts
    containers = np.array([one.container for one in paragraphs], dtype=np.intp)
    sizes = np.array([one.size for one in paragraphs], dtype=np.float64)
    prose = np.array([one.prose for one in paragraphs], dtype=np.float64)
    outline = Outline(np.maximum(snapshot.parent_array, 0), snapshot.end_array, firsts, sizes)
    texts = [page.flow.text(one.nodes) for one in paragraphs]
    running = np.add.reduceat(evidence.running_text.sizes, firsts).astype(np.float64)
    title_node = int(evidence.title.nodes[0]) if len(evidence.title.nodes) else -1
    title = int(np.searchsorted(firsts, title_node, "right")) - 1
    is_heading = np.array([snapshot.tags[node] in HEADINGS for node in containers.tolist()])

    columns: Columns = {"length": sizes, "length_prose": prose, "links": 1 - prose / sizes}
    columns["running"] = running / sizes
    columns |= _place(sizes, prose, running, title)
    columns |= _neighbours(sizes, prose)
    columns |= wording.columns(page, texts)
    words = lexicon.read_words(page, texts, outline, is_heading, title_node)
    summary = " ".join([*evidence.title.texts, *snapshot.head.declared("description", "og:description")[:1]])
    columns["declared_words"] = lexicon.shared_with(summary, words)
    kinds = markup.Kinds(page)
    columns |= markup.columns(evidence, outline, containers, kinds)
    # The paragraph that the page's own summary quotes is nearly always the article's first.
    quoted = np.flatnonzero((columns["declared_summary"] >= 20) & (firsts > title_node) & ~is_heading)
    lead = int(quoted[0]) if len(quoted) else -1
    anchors = {"title": title_node, "declared_lead": int(firsts[lead]) if lead >= 0 else -1}
    columns |= _ancestors(outline, prose, running, anchors, kinds)
    columns["declared_lead_offset"] = np.arange(len(sizes)) - lead if lead >= 0 else np.full(len(sizes), np.nan)
    groups = {
        "kind": kinds.paths[containers],
        "class": kinds.own[containers],
        "section": last_marked(is_heading) + 1,
        "article": outline.from_ancestors(
            np.where(kinds.having("article", "section", "aside"), np.arange(len(snapshot)), 0), np.maximum
        )[firsts],
    }
    for name, group in groups.items():
        columns |= group_columns(name, group, columns)
    columns |= items.columns(outline, kinds, columns, groups["kind"], title)
    columns |= threads.columns(page, evidence.discussion, outline)
    columns |= copies.columns(texts, outline, words, groups["kind"])
    page_kinds = kind_chances(page)
    page_wide = {
        "page_prose": prose.sum(),
        "page_running": running.sum(),
        "page_running_share": running.sum() / max(prose.sum(), 1),
        "page_paragraphs": len(sizes),
        "page_links": 1 - prose.sum() / sizes.sum(),
    } | {f"page_is_{kind}": page_kinds[kind] for kind in ("thread", "product", "listing", "other")}
    columns |= for_whole_page(page_wide, len(sizes))
    compact = dict(zip(columns, matrix(columns, list(columns)).T, strict=True))
    return Description(outline, compact, groups, words, page_kinds)


def topic_of_group(name: str) -> str:
    return {"section": name, "block": name, "article": "container_article"}.get(name, f"alike_{name}")


def group_columns(name: str, group: Nodes, known: Columns) -> Columns:
    topic, sizes, prose = topic_of_group(name), known["length"], known["length_prose"]
    total, own_prose, count = by_group(group, sizes), by_group(group, prose), np.bincount(group)[group]
    return {
        f"{topic}_share": ratio(own_prose, prose.sum()),
        f"{topic}_links": 1 - own_prose / total,
        f"{topic}_count": count,
        f"{topic}_mean": total / count,
        f"{topic}_on_topic": by_group(group, sizes * known["declared_words"]) / total,
    }


def _place(sizes: Column, prose: Column, running: Column, title: int) -> Columns:
    at, before = np.arange(len(sizes)), running_sum(prose)
    anchors = np.flatnonzero(running) if running.any() else at
    last, coming = last_marked(running > 0), len(at) - 1 - last_marked(running[::-1] > 0)[::-1]
    return {
        "place_order": at / len(at),
        "place_prose": ratio(before[:-1], before[-1]),
        "place_left": before[-1] - before[1:],
        "title_offset": at - title if title >= 0 else np.full(len(at), np.nan),
        "title_prose": before[:-1] - before[title] if title >= 0 else np.full(len(at), np.nan),
        "running_start": at - anchors[0],
        "running_end": at - anchors[-1],
        "running_passed": ratio(running_sum(running)[:-1], running.sum()),
        "running_until": coming - at,
        "running_links_since": running_sum(sizes - prose)[:-1] - running_sum(sizes - prose)[np.maximum(last, 0)],
    }


def _neighbours(sizes: Column, prose: Column) -> Columns:
    columns: Columns = {}
    for side, by in (("before", -1), ("after", 1)):
        columns[f"neighbours_{side}_links"] = shifted(1 - prose / sizes, by)
        span = (-6, 0) if by < 0 else (1, 7)
        columns[f"neighbours_{side}_prose"] = window(prose, *span)
        columns[f"neighbours_{side}_link_share"] = ratio(window(sizes - prose, *span), window(sizes, *span))
    return columns


def _ancestors(
    outline: Outline, prose: Column, running: Column, anchors: dict[str, int], kinds: markup.Kinds
) -> Columns:
    columns: Columns = {}
    title = anchors["title"]
    start, stop = outline.spans
    pictures, controls = kinds.having("img", "svg", "video"), kinds.having("input", "button", "select")
    # All the levels are worked out at once, with a row for each.
    nodes = np.array(outline.levels)
    count, own = stop[nodes] - start[nodes], outline.sum_of_paragraphs(prose, nodes)
    size = outline.sum_of_paragraphs(outline.sizes, nodes)
    by_level = {
        "share": ratio(own, prose.sum()),
        "links": 1 - ratio(own, size),
        "count": count,
        "mean": ratio(size, count),
        "running": ratio(outline.sum_of_paragraphs(running, nodes), running.sum()),
        "place": ratio(np.arange(len(prose)) - start[nodes], count - 1),
        "title": (nodes <= title) & (title < outline.ends[nodes]),
        "pictures": ratio(outline.sum_of_nodes(pictures, nodes), count),
        "controls": ratio(outline.sum_of_nodes(controls, nodes), count),
    }
    for name, rows in by_level.items():
        columns |= {f"container{level}_{name}": row for level, row in enumerate(rows, 1)}
    columns["container1_twins"] = kinds.twins[outline.levels[0]]
    # How much of the page it takes to hold both a paragraph and an anchor, or the running text.
    everything = np.arange(len(outline.ends))
    holders = {name: (everything <= node) & (node < outline.ends) for name, node in anchors.items()}
    holders["running"] = outline.sum_of_paragraphs(running, everything) * 2 > running.sum()
    for name, holds in holders.items():
        holds[0] = True
        meeting = outline.from_ancestors(np.where(holds, everything, 0), np.maximum)[outline.firsts]
        columns[f"{name}_common"] = ratio(outline.sum_of_paragraphs(outline.sizes, meeting), outline.sizes.sum())
    return columns
