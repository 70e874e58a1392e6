"""Lines and small boxes that send the reader to another story, such as "Read also:" with a linked headline."""

import re
from collections.abc import Container
from itertools import zip_longest

from blocklens.core.page.page import Page, Paragraph
from blocklens.core.page.snapshot import HEADINGS

_LABEL = re.compile(
    r"\W*(?:read (?:also|more|next)|also (?:read|see)|(?-i:SEE ALSO|MORE(?=:))|related(?: \w+)?|recommended(?: \w+)?"
    r"|don['’]t miss|more (?:on this|from|stories)[\w ]{0,20}|you (?:may|might) (?:also )?(?:like|be interested in)"
    r"|(?:lesen sie|lies|lest) (?:\w+ )?(?:auch|mehr|hier)(?: \w+)?|auch (?:interessant|lesenswert|spannend|lesen)"
    r"|mehr (?:zum thema|dazu)|passend (?:dazu|zum thema)|lesetipp|das könnte \w+ auch interessieren"
    r"|(?:[àa] )?(?:re)?(?:lire|voir) (?:aussi|également)|sur le même (?:sujet|thème)"
    r"|(?:lee|lea|leer|ver|vea|mira) (?:también|además|más)|(?:también )?(?:te|le) (?:puede|podría) interesar"
    r"|(?:leia|veja) (?:também|mais)|leggi anche|potrebbe interessarti|lees (?:ook|meer)|läs (?:också|även|mer)"
    r"|l[eæ]s (?:også|mer|mere)|lue (?:myös|lisää)|(?:prze)?czytaj (?:też|także|również|więcej)|zobacz (?:też|także)"
    r"|(?:pře)?čtěte (?:si )?také|citește și"
    r"|ezt is olvasd el|pročitajte (?:i|još)|ilgili haber\w*|baca juga|(?:xem|đọc) thêm|διαβάστε (?:επίσης|ακόμη)"
    r"|читайте (?:также|також|ещ[её])|по теме|اقرأ أيض\S*|(?:यह|ये|इसे) भी पढ़ें"
    r"|(?:相关|相關|延伸|推荐|推薦|扩展)(?:阅读|閱讀|文章|报道|報導|新闻|新聞)|関連記事|あわせて読みたい|관련 ?기사)",
    re.IGNORECASE,
)
_ARROW = re.compile(r">>+|[►▶➤➡→👉]|\+\+\+")
_AFTER_LABEL = re.compile(r"\s*[.:：|>»›–—\]】«“A-ZÀ-Ý-]")
_WORD = re.compile(r"\w")
# These are in bytes.
_SHORTEST_HEADLINE, _LONGEST_LINE, _LONGEST_BOX = 20, 300, 500


def find_read_also(page: Page, wanted: Container[int]) -> list[list[int]]:
    """Return the texts of each line or box. A single line is found only where its place in `paragraphs` is wanted."""
    flow, found = page.flow, []
    for number, (line, following) in enumerate(zip_longest(page.paragraphs, page.paragraphs[1:])):
        may_be_label = line.prose and following and following.prose <= 3 and following.size >= _SHORTEST_HEADLINE
        if not may_be_label and (line.size - line.prose < _SHORTEST_HEADLINE or number not in wanted):
            continue
        start = flow.pieces[line.nodes[0]][:80]
        if line.size > _LONGEST_LINE or not (_LABEL.match(start) or _ARROW.match(start)):
            continue
        text = flow.line(line.nodes)
        label = _LABEL.match(text) or _ARROW.match(text)
        if label is None:
            continue
        if _WORD.search(text, label.end()):
            if _is_label_with_headline(page, line, label) and (label.re is _LABEL or _is_in_text(page, number)):
                found.append(line.nodes)
        elif label.re is _LABEL and line.prose and (texts := _under_label(page, number)):
            found.append(line.nodes + texts)
    return found


def _is_label_with_headline(page: Page, line: Paragraph, label: re.Match[str]) -> bool:
    """ "Read more about it in the report" is a sentence: it has words of its own beside the link."""
    unlinked = " ".join(page.flow.pieces[text] for text in line.nodes if page.flow.links[text] < 0)
    is_set_off = label.re is _ARROW or _AFTER_LABEL.match(label.string, label.end())
    return bool(is_set_off) and not _WORD.search(_LABEL.sub("", unlinked, count=1)) and _has_headline(page, line)


def _is_in_text(page: Page, number: int) -> bool:
    """An arrow may also be the bullet of a list of links."""
    return all(2 * line.prose > line.size for line in page.paragraphs[max(number - 1, 0) : number + 2 : 2])


def _has_headline(page: Page, line: Paragraph) -> bool:
    link = max(page.flow.links[text] for text in line.nodes)
    is_long = line.size - line.prose >= _SHORTEST_HEADLINE
    return is_long and not page.snapshot.attribute(link, "href").startswith("#")


def _under_label(page: Page, number: int) -> list[int]:
    """A label heads a box of its own, which may have summaries, or else a run of linked headlines."""
    snapshot, label, headlines = page.snapshot, page.paragraphs[number], list[int]()
    for at in range(number + 1, len(page.paragraphs)):
        line = page.paragraphs[at]
        if line.prose > 3 or not _has_headline(page, line):
            break
        headlines += line.nodes
    if not headlines:
        return []
    box = snapshot.common_ancestor(label.nodes[0], headlines[0])
    end = snapshot.ends[box]
    if page.flow.text_before(label.nodes[0]) < box and page.prose[box:end].sum() < _LONGEST_BOX:
        return [text for text in range(headlines[0], end) if page.flow.pieces[text]]
    # A bare "Read more" ends each teaser of a list, just before the next one's headline.
    is_label = snapshot.tags[label.container] in HEADINGS or page.flow.pieces[label.nodes[-1]].endswith((":", "："))
    return headlines if is_label else []
