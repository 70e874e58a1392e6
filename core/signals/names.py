"""Reading people's names from a byline's text."""

import re

LABEL = re.compile(
    r"^\W*(?:(?:(?:written|posted|published|words|authored|article|story|text|reported|geschrieben|veröffentlicht"
    r"|verfasst|erstellt|gepostet|ein beitrag|ein artikel|écrit|publié|escrito|publicado) )?(?:by|von|par|por|door)\b"
    r"|(?:authors?|autor(?:in|en|innen|a)?|auteure?|autore|автор)\s*(?::|$)|(?:text|redaktion|tekst|texte)\s*:"
    r"|(?:本文)?作者\s*[:：]?|文\s*[/:：]|记者|(?:كتبت?|بقلم)\s*:?)\s*:?\s*",
    re.IGNORECASE,
)
# A byline may put the date, the source and the author on one line.
LABEL_IN_LINE = re.compile(
    r"\s作者\s*[:：]\s*(.+?)(?=\s+\S+[:：]|$)|(?:\d|[|·•–—,-]|Uhr|[ap]m)\s+(?:[Bb]y|[Vv]on|[Pp]ar|Autor(?:in)?:)\s+([^\W\d_].*)"
)
_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\s+"
_AFTER_NAMES = re.compile(
    rf"\s+[|·•–—-](?:\s.*|$)|\s+(?:on|in|am|updated|published)\b.*|\s*[(|].*|[,\s](?:\S*\d\d|\d\b|{_MONTH}\d\d?\b).*",
    re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(r"\s*[,;&/、]\s*(?:and\s+)?|\s+(?:and|und|et|y)\s+")
_ROLE = re.compile(
    r"\b(?:editor|reporter|correspondent|writer|contributor|columnist|staff|senior|chief|director|producer|analyst|news"
    r"|expert|institute|officer|manager|professor|university|press|\w*redakt\w+|\w*korrespondent\w*|times|post|journal|daily|today)\b",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"://|@|^www\.|^\W*\d+\W*$|\bago$|^#|^_:|^(?:this|follow|share|more|about|über|mehr|alle?|zeige|view|see|read|e-?mail|contact"
    r"|kontakt|vom|am|on|and|und|posts?|written|posted|published|updated|veröffentlicht|publiziert|authors?|autor(?:in|en)?)\b(?![-.'’])",
    re.IGNORECASE,
)
_PARTICLES = frozenset({"von", "van", "de", "der", "den", "del", "da", "di", "la", "le", "al", "bin", "zu", "v."})
_LONGEST_NAME = 100


def names_in(text: str) -> list[str]:
    """The first part of a byline is a name, whatever it looks like. The later parts may be roles or places."""
    first, *others = _BETWEEN_NAMES.split(_AFTER_NAMES.sub("", LABEL.sub("", text[: 2 * _LONGEST_NAME])))
    names = [first.strip(" ,:：·"), *filter(is_full_name, (other.strip(" .:") for other in others))]
    return list(filter(could_be_name, names))


def could_be_name(text: str) -> bool:
    return 1 < len(text) <= _LONGEST_NAME and not _NOT_A_NAME.search(text)


def is_full_name(text: str) -> bool:
    """Tell whether a text has the shape of a person's name in an alphabet with capitals."""
    words = [word for word in text.split() if word not in _PARTICLES]
    is_shaped = 2 <= len(words) <= 4 and all(word[0].isupper() and not re.search(r"[\d:!?]", word) for word in words)
    return is_shaped and not _ROLE.search(text) and could_be_name(text)
