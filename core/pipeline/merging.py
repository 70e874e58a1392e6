"""Saving into a settings file that has contents of its own, or that was edited since it was loaded."""

from collections.abc import Mapping
from pathlib import Path

from blocklens.core.inputs.loading import RENDER
from blocklens.core.pipeline.declared import AS_DESCRIBED, DECLARED
from blocklens.core.pipeline.settings import Settings, as_tables


def with_changes(own: Settings, before: Settings, after: Settings) -> Settings:
    """Returns `own` with whatever changed from `before` to `after`. All else stays as `own` has it."""
    if own == before:
        return after
    sites = {
        site: _merged(own.sites.get(site, {}), before.sites.get(site, {}), after.sites.get(site, {}))
        for site in own.sites | after.sites
    }
    added = [rule for rule in after.rules if rule not in before.rules]
    kept = [rule for rule in own.rules if rule in after.rules or rule not in before.rules]
    kept = [rule for rule in kept if not any(map(rule.contradicts, added))]
    types = _merged(own.field_types, before.field_types, after.field_types)
    # A field stays for as long as one of its rules does.
    known = own.field_types | after.field_types
    types |= {rule.kind: known[rule.kind] for rule in kept + added if rule.kind in known.keys() - types.keys()}
    return Settings(
        _merged(own.changed(), before.changed(), after.changed()),
        method=own.method if after.method == before.method else after.method,
        model=own.model if after.model == before.model else after.model,
        sites=sites,
        rules=kept + added,
        fields=as_tables(types),
    )


def save_changes(path: Path, before: Settings | None, after: Settings) -> list[str]:
    """Saves what changed since `before` was loaded from the file, and returns any notes for the user.

    `before` is None for a file that was never loaded. That takes the method and its thresholds, and keeps the rest.
    """
    saved = after
    if path.is_file():
        own = Settings.load(path)
        saved = with_changes(own, before or _replaceable(own, after), after)
    saved.save(path)
    return [note for note in (_note_on_kept(path, saved, after), saved.note_on_saving) if note]


def _replaceable(own: Settings, after: Settings) -> Settings:
    names = {setting.name for setting in (*after.chosen_method.settings, AS_DESCRIBED, RENDER)}
    values = {name: value for name, value in own.changed().items() if name in names}
    return Settings(values, method=own.method, model=own.model)


def _note_on_kept(path: Path, saved: Settings, used: Settings) -> str:
    parts = {
        "method": saved.method != used.method,
        "model": saved.model != used.model,
        **{name: saved.changed().get(name) != used.changed().get(name) for name in DECLARED},
        "site settings": saved.sites != used.sites,
        "fields": saved.field_types != used.field_types,
        "rules": set(saved.rules) != set(used.rules),
    }
    kept = ", ".join(name for name, differs in parts.items() if differs)
    return kept and f"{path.name} keeps what it already had for {kept}, which differs from what was used here."


def _merged(own: Mapping[str, object], before: Mapping[str, object], after: Mapping[str, object]) -> dict[str, object]:
    kept = {name: value for name, value in own.items() if name in after or name not in before}
    return kept | {name: value for name, value in after.items() if before.get(name) != value}
