"""What a page's truth is where several people have labelled it. Every score, export and model gets it from here.

Each field is decided by itself. Where the accepted labels agree, or only one has the field, that is the truth.
Where they differ, the field is in dispute and has no truth. A settlement overrules the labels that it was made from,
and no others: a label that is changed or added later has to agree with it, or the field is in dispute again.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from blocklens.core.fields import Fields
from blocklens.core.page.tokens import folded, tokens
from blocklens.core.workspace.annotators import folder_of
from blocklens.core.workspace.labels import Labels, joined

BLOCKS = "segments"
"""A page's blocks are decided as one more field, under the name of their figure."""


@dataclass(frozen=True)
class Consensus:
    labels: Labels
    """These have the fields that are decided."""
    disputed: tuple[str, ...] = ()


def find_consensus(annotated: Sequence[Labels], settlements: Sequence[Labels], fields: Fields) -> Consensus:
    everyone = [*settlements, *annotated]
    if len(everyone) == 1 or not accepted_fields(*everyone):
        return Consensus(everyone[0] if everyone else Labels())
    decided, disputed = Labels(note="; ".join(dict.fromkeys(one.note for one in annotated if one.note))), []
    for name in accepted_fields(*everyone):
        first, *others = standing(name, everyone)
        if all(agree(name, first, other, fields) for other in others):
            decided = with_field_of(decided, first, name)
        else:
            disputed.append(name)
    return Consensus(decided, tuple(disputed))


def accepted_fields(*several: Labels) -> list[str]:
    """Name the fields that any of these labels have accepted."""
    names = [name for one in several if one.status == "accepted" for name in one.fields]
    has_blocks = any(one.blocks and one.blocks_accepted and one.status != "skipped" for one in several)
    return [*dict.fromkeys(names), *([BLOCKS] if has_blocks else [])]


def standing(name: str, everyone: Sequence[Labels]) -> list[Labels]:
    """Return the labels that have accepted this field, and that no settlement overrules."""
    having = [one for one in everyone if name in accepted_fields(one)]
    overruled = {checksum for one in having for checksum in one.settles}
    return [one for one in having if not overruled or _checksum(one, name) not in overruled]


def agree(name: str, first: Labels, second: Labels, fields: Fields) -> bool:
    """Two labels agree where `evaluate` would give one a full score against the other."""
    ours, theirs = _texts(first, name), _texts(second, name)
    if ours == theirs:
        return True
    if name in ("body", BLOCKS):
        return list(filter(None, map(tokens, ours))) == list(filter(None, map(tokens, theirs)))
    if name not in fields:
        # The settings do not declare this field. It may be a number, in which every sign counts.
        return folded(ours[0]).split() == folded(theirs[0]).split()
    kind = fields[name].type
    values = [kind.value_of_label(texts[0], "") for texts in (ours, theirs)]
    agreement = kind.agreement(*values)
    return tokens(ours[0]) == tokens(theirs[0]) if agreement is None else agreement == 1


def with_field_of(labels: Labels, source: Labels, name: str) -> Labels:
    if name == BLOCKS:
        return replace(labels, blocks=source.blocks, blocks_accepted=True)
    return replace(labels.with_field(name, source.fields[name]), status="accepted")


def overruling(labels: Labels, others: Iterable[Labels]) -> Labels:
    """Make a settlement of these labels, which overrules the others in each field that it has."""
    names = accepted_fields(labels)
    checksums = {_checksum(one, name) for one in others for name in accepted_fields(one) if name in names}
    return replace(labels, settles=tuple(sorted(checksums)))


def _texts(labels: Labels, name: str) -> list[str]:
    return list(map(joined, labels.blocks)) if name == BLOCKS else [labels.text(name) or ""]


def _checksum(labels: Labels, name: str) -> str:
    """Stored settlements hold these, so this must never change."""
    words = [text.split() for text in _texts(labels, name)]
    described = json.dumps([folder_of(labels.annotator), labels.settles, name, words])
    return sha256(described.encode()).hexdigest()[:10]
