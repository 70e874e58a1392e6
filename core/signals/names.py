"""Reading people's names from a byline's text."""

import re

LABEL = re.compile(
    r"^\W*(?:(?:(?:written|posted|published|words|authored|article|story|text|reported|geschrieben|veröffentlicht"
    r"|verfasst|erstellt|gepostet|ein beitrag|ein artikel|écrit|publié|escrito|publicado) )?(?:by|von|par|por|door)\b"
    r"|(?:authors?|autor(?:in|en|innen|a)?|auteure?|autore|автор)\s*(?::|$)|(?:text|redaktion|tekst|texte)\s*:"
    r"|(?:本文)?作者\s*[:：]?|文\s*[/:：]|(?:本报|本刊|特约|见习|实习|\w{1,4}[社网报])?[记記]者|(?:كتبت?|بقلم)\s*:?)\s*:?\s*",
    re.IGNORECASE,
)
# A byline may put the date, the source and the author on one line.
_LABEL_IN_LINE = re.compile(
    r"\s作者\s*[:：]\s*(.+?)(?=\s+\S+[:：]|$)|(?:\d|[|·•–—,-]|Uhr|[ap]m)\s+(?:[Bb]y|[Vv]on|[Pp]ar|Autor(?:in)?:)\s+([^\W\d_].*)"
)
_SIGN_OF_LABEL = re.compile(r"作者|By\s|by\s|Von\s|von\s|Par\s|par\s|Autor")
_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\s+"
_AFTER_NAMES = re.compile(
    rf"\s+[|·•–—-](?:\s.*|$)|\s+(?:on|in|am|for|für|updated|published)\b.*|\s*[(|].*|[,\s](?:\S*\d\d|\d\b|{_MONTH}\d\d?\b).*",
    re.IGNORECASE,
)
_AND = re.compile(r"\s*[;&/、]\s*(?:and\s+)?|,?\s+(?:and|und|et|y)\s+")
_ROLE = re.compile(
    r"editor|reporter(?:in)?|correspond[ae]nte?|corresponsal|writer|contributor|columnist|staff|senior|chief|director"
    r"|producer|analyst|expert|officer|manager|professor|president|(?:co-?)?founder|ceo|head|scientist|engineer|critic"
    r"|researcher|journalist(?:in|e)?|intern|fellow|consultant|specialist|advocate|\w*redakteur\w*|\w*korrespondent\w*"
    r"|mitarbeiter(?:in)?|volontär(?:in)?|envoyée?|rédact\w+|chroniqueu\w+|redactora?|periodista|enviad[ao]|inviat[ao]"
    r"|\w+ologist|economist|giornalista|repórter|корреспондент|обозреватель|редактор",
    re.IGNORECASE,
)
# These words are part of a role where they stand before one, as in "Political Editor".
_BEFORE_ROLE = re.compile(
    r"political|business|science|health|sports?|technology|foreign|economics|education|environment|crime|digital|news"
    r"|associate|assistant|deputy|managing|executive|contributing|guest|special|freelance|national|lead",
    re.IGNORECASE,
)
_ORGANISATION = re.compile(
    r"\b(?:\w*redaktion|team|news|institute|university|press|times|post|journal|daily|today)\b", re.IGNORECASE
)
_NOT_A_NAME = re.compile(
    r"://|@|^www\.|^\W*\d+\W*$|\bago$|^#|^_:|^(?:this|follow|share|more|about|über|mehr|alle?|zeige|view|see|read|e-?mail|contact"
    r"|kontakt|vom|am|on|and|und|posts?|written|posted|published|updated|veröffentlicht|publiziert|authors?|autor(?:in|en)?)\b(?![-.'’])",
    re.IGNORECASE,
)
_PARTICLES = frozenset({"von", "van", "de", "der", "den", "del", "da", "di", "la", "le", "al", "bin", "zu", "v."})
_LONGEST_NAME = 100


def label_in_line(text: str) -> re.Match[str] | None:
    """The last group that matches has the names."""
    return _SIGN_OF_LABEL.search(text) and _LABEL_IN_LINE.search(text)


def names_in(text: str) -> list[str]:
    """The first part of a byline is a name, whatever it looks like. The later parts may be roles or places."""
    names: list[str] = []
    for group in _AND.split(_AFTER_NAMES.sub("", LABEL.sub("", text[: 2 * _LONGEST_NAME]))):
        for part in group.split(","):
            name = part.strip(" .:") if names else part.strip(" :：·")
            if not names or is_full_name(name):
                names.append(name)
            elif _has_role(part):
                # The writer's employer comes next.
                break
    return list(filter(could_be_name, names))


def without_role(text: str) -> str:
    """A role may stand before or after a name with no comma, as in "Ann Lee Staff Writer"."""
    words = text.split()
    roles = [at for at, word in enumerate(words) if _ROLE.fullmatch(word.rstrip(":"))]
    if not roles or _ORGANISATION.search(text):
        return text
    start = roles[0]
    while start and _BEFORE_ROLE.fullmatch(words[start - 1]):
        start -= 1
    after = [] if words[roles[-1] + 1 :][:1] in (["de"], ["der"]) else words[roles[-1] + 1 :]
    return next(filter(is_full_name, (" ".join(words[:start]), " ".join(after))), text)


def _has_role(text: str) -> bool:
    return any(_ROLE.fullmatch(word.strip(".,")) for word in text.split())


def could_be_name(text: str) -> bool:
    return 1 < len(text) <= _LONGEST_NAME and not _NOT_A_NAME.search(text)


def is_full_name(text: str) -> bool:
    """Tell whether a text has the shape of a person's name in an alphabet with capitals."""
    words = [word for word in text.split() if word not in _PARTICLES]
    is_shaped = 2 <= len(words) <= 4 and all(word[0].isupper() and not re.search(r"[\d:!?]", word) for word in words)
    return is_shaped and not _has_role(text) and not _ORGANISATION.search(text) and could_be_name(text)
