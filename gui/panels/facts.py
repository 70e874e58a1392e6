"""The facts about a block, as pairs of name and plain text."""

from blocklens.core.vips.block import Block, Separator
from blocklens.core.vips.parts import Axis
from blocklens.core.vips.steps import explain_weight


def facts_about(block: Block, pdoc: int) -> list[tuple[str, str]]:
    left, top, right, bottom = block.box
    facts = [
        ("Box", f"{right - left:.0f} × {bottom - top:.0f} at {left:.0f}, {top:.0f}"),
        ("DoC", f"{block.doc}, so at PDoC {pdoc} it is {'not divided' if block.is_leaf(pdoc) else 'divided'}"),
        ("Rule", block.rule.value),
    ]
    if block.length:
        style = block.style
        font = f"{style.font_size:g} px, weight {style.font_weight}, {style.font_family[:40]}"
        facts += [
            ("Font", f"{font}, #{style.color:06x} on #{style.background:06x}"),
            ("Text", f"{block.length:,} characters, {block.text_density * 1000:.1f} to 1,000 px²"),
            ("Links", f"{block.link_density:.0%} of the text"),
        ]
    for separator in block.parent.separators if block.parent else ():
        if block.name == separator.after.name:
            facts.append(("Before", _describe(separator, separator.before)))
        elif block.name == separator.before.name:
            facts.append(("After", _describe(separator, separator.after)))
    return facts


def _describe(separator: Separator, other: Block) -> str:
    if separator.axis == Axis.LAYER:
        return f"{other.name}, in another layer"
    cues = explain_weight(separator).replace("\n", " ")
    return f"{other.name}, across a {separator.axis.value} separator of weight {separator.weight:.1f}: {cues}"
