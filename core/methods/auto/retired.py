"""The columns that only models of formats 1 and 2 name. They are worked out only for such a model.

Most come from a page's look and from the other methods' bodies, and so need a browser.
"""

from dataclasses import replace

import numpy as np

from blocklens.core.methods import expansion, regions, sampling
from blocklens.core.methods.auto.evidence import EVIDENCE, Evidence, evidence_under
from blocklens.core.methods.auto.features import Description, describe, group_columns, topic_of_group
from blocklens.core.methods.auto.outline import Column, Columns, by_group, ratio
from blocklens.core.methods.regions.stages import RUNNING_TEXT, TITLE
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.stage import Context, Stage
from blocklens.core.vips.stage import BLOCKS
from blocklens.core.vips.tree import Tree
from blocklens.core.vips.weights import PDOC

_PLACEMENTS = {"fixed": 3, "sticky": 2, "absolute": 2, "float": 1}
_VOTERS = {"regions": regions.METHOD, "sampling": sampling.METHOD, "expansion": expansion.METHOD}

EVIDENCE_WITH_LAYOUT = evidence_under(TITLE, RUNNING_TEXT)


def _describe_with_styles(evidence: Evidence) -> Description:
    description, snapshot = describe(evidence), evidence.page.snapshot
    outline, style_ids = description.outline, np.array(snapshot.style_ids)
    own = style_ids[outline.firsts]
    usual = snapshot.styles[int(np.bincount(own, _main_text(description)).argmax())]
    by_style = {
        "font_size": [style.font_size / max(usual.font_size, 1) for style in snapshot.styles],
        "font_bold": [style.font_weight > usual.font_weight for style in snapshot.styles],
        "font_italic": [style.italic for style in snapshot.styles],
        "font_colour": [style.color == usual.color for style in snapshot.styles],
        "font_background": [style.background == usual.background for style in snapshot.styles],
    }
    columns: Columns = {name: np.array(values)[own] for name, values in by_style.items()}
    placements = np.array([_PLACEMENTS.get(style.position, 0) for style in snapshot.styles])
    columns["box_placed"] = outline.from_ancestors(placements[style_ids], np.maximum)[outline.firsts]
    lead = own[description.columns["declared_lead_offset"] == 0]
    columns["declared_lead_style"] = own == lead[0] if len(lead) else np.full(len(own), np.nan)
    columns |= group_columns("style", own, description.columns)
    return replace(description, columns=description.columns | columns, groups=description.groups | {"style": own})


def _describe_with_layout(context: Context) -> Description:
    description = _describe_with_styles(context.result(EVIDENCE_WITH_LAYOUT))
    sizes, containers = description.outline.sizes, [one.container for one in context.page.paragraphs]
    columns = description.columns | _votes(context, description)
    columns |= _boxes(context.page.snapshot, description, containers)
    blocks, columns["block_density"] = _leaf_blocks(context.at_defaults(BLOCKS), description)
    columns |= group_columns("block", blocks, columns)
    groups = description.groups | {"block": blocks}
    for name, group in groups.items():
        votes = by_group(group, sizes * columns["methods_votes"])
        columns[f"{topic_of_group(name)}_votes"] = votes / by_group(group, sizes)
    return replace(description, columns=columns, groups=groups)


WITH_STYLES = Stage("the description", lambda context: _describe_with_styles(context.result(EVIDENCE)), uses=[EVIDENCE])
WITH_LAYOUT = Stage("the description", _describe_with_layout, uses=[EVIDENCE_WITH_LAYOUT])


def _main_text(description: Description) -> Column:
    """Returns how many bytes of the page's main text each paragraph has."""
    running = np.rint(description.columns["running"] * description.outline.sizes)
    return running if running.any() else description.outline.sizes


def _votes(context: Context, description: Description) -> Columns:
    """The models learned from each body as it is before the last stage takes the keywords out."""
    outline = description.outline
    columns: Columns = {
        f"methods_{name}": np.isin(outline.firsts, context.at_defaults(method.stages_for("body")[-2]).nodes)
        for name, method in _VOTERS.items()
    }
    votes = np.sum(list(columns.values()), axis=0)
    agreement = outline.sizes[votes == len(_VOTERS)].sum() / max(outline.sizes[votes > 0].sum(), 1)
    return columns | {"methods_votes": votes, "page_agreement": np.full(len(votes), agreement)}


def _boxes(snapshot: Snapshot, description: Description, containers: list[int]) -> Columns:
    frames, boxes = snapshot.boxes[containers], snapshot.boxes[description.outline.firsts]
    column, widths = frames[int(_main_text(description).argmax())], frames[:, 2] - frames[:, 0]
    title = boxes[description.columns["title_offset"] == 0]
    return {
        "box_width": ratio(widths, column[2] - column[0]),
        "box_overlap": ratio(np.minimum(frames[:, 2], column[2]) - np.maximum(frames[:, 0], column[0]), widths),
        "place_down": boxes[:, 1] / max(snapshot.size[1], 1),
        "title_below": boxes[:, 1] - title[0, 1] if len(title) else np.full(len(boxes), np.nan),
    }


def _leaf_blocks(tree: Tree, description: Description) -> tuple[Column, Column]:
    """Returns the number of each paragraph's leaf block, and that block's density of text."""
    leaves, positions = tree.leaves(PDOC.default), tree.layout.positions[description.outline.firsts]
    numbers = np.maximum(np.searchsorted([leaf.start for leaf in leaves], positions, "right") - 1, 0)
    return numbers, np.array([leaf.text_density for leaf in leaves])[numbers]
