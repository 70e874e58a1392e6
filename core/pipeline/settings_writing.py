"""Writing settings into a TOML file as it stands, so that its comments, order and spelling survive."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import InlineTable, Table

from blocklens.core.base.files import write_output
from blocklens.core.fields.users import plain_name
from blocklens.core.inputs.decoding import decode
from blocklens.core.methods import is_users_method
from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.settings_file import FORMAT_VERSION, Stored, is_listed_with_field
from blocklens.core.rules.rule import checked_site

Place = tuple[str, ...]
"""These are the keys that lead to a value, such as `("vips", "pdoc")`."""


class _Entry(NamedTuple):
    place: Place
    keys: tuple[str, ...]
    """These are the keys as the file spells them."""
    table: Any
    value: Any
    is_implied: bool
    """The table `a` is only implied by the heading `[a.b]`, and has no lines of its own."""


def write(path: Path, in_file: Stored, wanted: Stored) -> None:
    """Only the values in which `wanted` differs from `in_file` are touched."""
    original = decode(path.read_bytes()) if path.is_file() else ""
    text = original.replace("\r\n", "\n").removesuffix("\n") + "\n"
    old, new = _by_place(in_file, path), _by_place(wanted, path)
    # A file may pin a value to no effect, so that the settings read from it do not show the pin.
    old |= {one.place: sorted(one.value) for one in _walk(tomlkit.parse(text)) if one.place == ("pinned",)}
    if not original:
        text = f"version = {FORMAT_VERSION}\n"
        del old["method",]
    for place in new | old:
        value = new.get(place)
        is_left_out = place[-1] == "method" and is_users_method(value or "")
        if value != old.get(place) and not is_left_out:
            text = _with_value(text, place, value)
    for name in in_file.types.keys() - wanted.types.keys():
        # Even an empty table would declare the field.
        text = _with_value(text, ("fields", name), None)
    write_output(path, (text.replace("\n", "\r\n") if "\r\n" in original else text).encode())


def _by_place(stored: Stored, path: Path) -> dict[Place, Any]:
    found: dict[Place, Any] = {("method",): stored.method}
    if stored.model:
        # Beside the settings, the model can move with them.
        model, folder = Path(stored.model), path.absolute().parent
        found["model",] = model.relative_to(folder).as_posix() if model.is_relative_to(folder) else stored.model
    if pinned := sorted(name for name, value in stored.values.items() if value == DECLARED[name].default):
        found["pinned",] = pinned
    for name, value in stored.values.items():
        found[*name.split(".")] = value
    for site, overrides in stored.sites.items():
        for name, value in overrides.items():
            found["sites", site, *name.split(".")] = value
    for name, type_name in stored.types.items():
        found["fields", name, "type"] = type_name
    for rule in stored.rules:
        of_site = ("sites", rule.site, "rules", rule.path, rule.kind)
        place = ("fields", rule.kind, "rules") if is_listed_with_field(rule) else of_site
        found.setdefault(tuple(filter(None, place)), []).append(rule.selector)
    return found


def _with_value(text: str, place: Place, value: Any) -> str:
    """None takes the value out. A setting goes back to its default instead, so that its line and comment stay."""
    document = tomlkit.parse(text)
    lines = [entry for entry in _walk(document) if entry.place == place]
    if not lines:
        return text if value is None else _with_new_line(document, place, _item(value))
    if value is None and (setting := DECLARED.get(".".join(place))):
        value = setting.default
    if value is not None:
        line = lines.pop(0)
        if isinstance(line.value, list):
            _edit_list(line.value, value)
        else:
            line.table[line.keys[-1]] = _item(value)
    for line in lines:
        del line.table[line.keys[-1]]
    return tomlkit.dumps(document)


def _with_new_line(document: tomlkit.TOMLDocument, place: Place, value: Any) -> str:
    """The line joins its table. Where the file has no such table, one is added at the end."""
    root = _Entry((), (), None, document, is_implied=False)
    above = [entry for entry in _walk(document) if entry.place == place[: len(entry.place)]]
    nearest = max([root, *above], key=lambda entry: (len(entry.place), not entry.is_implied))
    key, *below = place[len(nearest.place) :]
    if isinstance(nearest.value, InlineTable):
        for name in reversed(below):
            value = {name: value}
    elif below or nearest.is_implied:
        heading = tomlkit.key([*nearest.keys, *place[len(nearest.place) : -1]]).as_string()
        return f"{tomlkit.dumps(document)}\n[{heading}]\n{tomlkit.dumps({place[-1]: value})}"
    nearest.value[key] = value
    return tomlkit.dumps(document)


def _walk(table: Any, above: Place = (), keys: tuple[str, ...] = (), is_dotted: bool = False) -> Iterator[_Entry]:
    """This goes through the file piece by piece, since tomlkit cannot edit a table as a whole if it is in several."""
    for key, value in (table if isinstance(table, tomlkit.TOMLDocument) else table.value).body:
        if key is None:
            continue
        is_table = isinstance(value, dict)
        if above == ("sites",):
            place: Place = (*above, checked_site(key.key))
        elif above[2:] == ("rules",) and is_table:
            place = (*above, key.key.strip())
        elif above == ("fields",) or above[2:3] == ("rules",):
            place = (*above, plain_name(key.key))
        else:
            place = (*above, *key.key.strip().lower().replace("-", "_").split("."))
        has_dots = is_dotted or key.is_dotted()
        is_implied = isinstance(value, Table) and value.is_super_table() and not has_dots
        yield _Entry(place, (*keys, key.key), table, value, is_implied)
        if is_table:
            yield from _walk(value, place, (*keys, key.key), has_dots)


def _edit_list(items: Any, wanted: list[str]) -> None:
    """An item that stays keeps its comment."""
    for index, text in enumerate(wanted):
        while index < len(items) and items[index] != text:
            del items[index]
        if index == len(items):
            items.append(_item(text))
    while len(items) > len(wanted):
        del items[len(wanted)]


def _item(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_item, value))
    # Single quotes spare the reader a backslash before each double quote.
    is_literal = isinstance(value, str) and '"' in value and "'" not in value and value.isprintable()
    return tomlkit.string(value, literal=True) if is_literal else value
