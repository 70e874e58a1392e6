"""A rule, the pages that it covers, and a site's rules as the table that a settings file has."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import unquote, urlsplit

from blocklens.core.base.errors import SettingsError
from blocklens.core.fields import FIELDS, Fields, short_fields
from blocklens.core.fields.users import plain_name
from blocklens.core.inputs.source import is_public_suffix, site_of
from blocklens.core.rules.selector import checked_selector

BODY_KINDS = ("only", "keep", "drop")
POST_KINDS = ("posts", "post_author", "post_date")
EVERY_SITE = "*"
"""A rule with this for its site also holds on a page that names no site."""


def rule_kinds(fields: Fields = FIELDS) -> list[str]:
    """A rule for any field but the body has that field's name."""
    return [*BODY_KINDS, *(field.name for field in short_fields(fields)), *POST_KINDS]


@dataclass(frozen=True)
class Rule:
    """`Rule("example.com", "drop", ".share")` takes that element out of the body, there and on its subdomains."""

    site: str
    kind: str
    selector: str
    path: str = ""
    """The rule holds only where the address's path starts so. As in robots.txt, `*` is anything and `$` is the end."""

    def __post_init__(self) -> None:
        # The fields are tidied, so that two spellings of one rule are equal.
        object.__setattr__(self, "site", checked_site(self.site))
        object.__setattr__(self, "kind", plain_name(self.kind))
        object.__setattr__(self, "path", self.path.strip())
        if self.path and not self.path.startswith(("/", "*")):
            raise SettingsError(f'The path {self.path!r} in the rules for {self.site} must start with "/".')
        try:
            object.__setattr__(self, "selector", checked_selector(self.selector))
        except SettingsError as error:
            raise SettingsError(f"In the {self.kind} rule for {self.scope}: {error}") from None

    def __str__(self) -> str:
        return f"{self.kind} “{self.selector}” for {self.scope}"

    @property
    def scope(self) -> str:
        if self.site == EVERY_SITE:
            return f"every site under {self.path}" if self.path else "every site"
        return self.site + self.path

    @property
    def gives_field(self) -> bool:
        """Such a rule gives a field its whole value, where `keep` and `drop` only adjust the body."""
        return self.kind not in ("keep", "drop")

    @property
    def rank(self) -> tuple[int, int]:
        """Of two rules that cover one page, the more particular has the higher rank."""
        return site_rank(self.site), len(self.path)

    def contradicts(self, other: "Rule") -> bool:
        is_alike = (self.scope, self.selector) == (other.scope, other.selector)
        return is_alike and {self.kind, other.kind} in ({"keep", "drop"}, {"only", "drop"})

    def covers_site(self, site: str) -> bool:
        return covers(self.site, site)

    def covers_path(self, address: str) -> bool:
        if not self.path:
            return True
        parts = urlsplit(address.strip())
        path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        pattern = re.sub(r"[?[]", r"[\g<0>]", unquote(self.path))
        return fnmatchcase(unquote(path), pattern[:-1] if pattern.endswith("$") else f"{pattern}*")


def checked_site(name: str) -> str:
    if name.strip() == EVERY_SITE:
        return EVERY_SITE
    site = site_of(name if "//" in name else f"//{name.removeprefix('*.')}")
    if not re.fullmatch(r"[\w.:-]+", site):
        raise SettingsError(f"{name!r} is not a site's host name.")
    return f"*.{site}" if name.startswith("*.") and is_public_suffix(site) else site


def covers(name: str, site: str) -> bool:
    """A name covers its subdomains. A public suffix such as gov.uk does so only when written `*.gov.uk`."""
    if name.startswith("*"):
        return f".{site}".endswith(name[1:])
    return site == name or (site.endswith(f".{name}") and not is_public_suffix(name))


def site_rank(name: str) -> int:
    return len(name.lstrip("*."))


def in_order(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    """Puts rules as a file has them. Those of one list keep their order, since the first title that matches wins."""
    built_in = {kind: number for number, kind in enumerate(rule_kinds())}

    def place(rule: Rule) -> tuple[str, str, int, str]:
        return rule.site, rule.path, built_in.get(rule.kind, len(built_in)), rule.kind

    return tuple(sorted(dict.fromkeys(rules), key=place))


def check_kinds(rules: Iterable[Rule], fields: Fields) -> None:
    kinds = rule_kinds(fields)
    for rule in rules:
        if rule.kind not in kinds:
            raise SettingsError(
                f"There is no rule {rule.kind!r} for {rule.scope}; choose from {', '.join(kinds)}, "
                f"or declare a field of your own as [fields.{rule.kind}]."
            )


def field_tables(tables: Any) -> tuple[dict[str, object], list[Rule]]:
    """Read `[fields]`, and return the types of the user's fields and the rules for every site."""
    if not isinstance(tables, Mapping) or not all(isinstance(table, Mapping) for table in tables.values()):
        raise SettingsError('Each field needs a table, as in [fields.price] with `type = "number"` under it.')
    types: dict[str, object] = {}
    rules: list[Rule] = []
    for name, written in tables.items():
        table = {key.strip().lower(): value for key, value in written.items()}
        if unknown := table.keys() - {"type", "rules"}:
            raise SettingsError(f"The field {name} has {min(unknown)!r}, and a field takes only `type` and `rules`.")
        # A built-in field may stand here too, for its rules.
        if "type" in table or plain_name(name) not in (field.name for field in short_fields()):
            types[name] = table.get("type", "text")
        rules += rules_in_table(EVERY_SITE, {name: table.get("rules", [])})
    return types, rules


def rules_in_table(site: str, table: Any, path: str = "") -> Iterator[Rule]:
    if not path and "/" in site.split("//")[-1].rstrip("/"):
        raise SettingsError(
            f'A path goes after the rules, as in [sites."example.com".rules."/forum/"], not in {site!r}.'
        )
    if not isinstance(table, Mapping):
        raise SettingsError(f'The rules for {site} need a table, as in [sites."{site}".rules].')
    for key, value in table.items():
        if isinstance(value, Mapping) and not path:
            yield from rules_in_table(site, value, key)
            continue
        selectors = [value] if isinstance(value, str) else value
        if not isinstance(selectors, list | tuple) or not all(isinstance(one, str) for one in selectors):
            raise SettingsError(f'{key} for {site}{path} must be a list of selectors, as in `drop = [".share"]`.')
        yield from (Rule(site, key, selector, path) for selector in selectors)
