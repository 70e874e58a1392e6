"""Error pages and walls to learn from. A labelled corpus has none, so they are put together here.

Each is a notice from `notices/`, alone or among the lines that surround a real page's content. As many harmless pages
are made in the same way, so that neither a frame nor shortness comes to mean an error.

A file of notices has a `[language]` line, and then lines of `topic | heading | sentences`. The topic `ordinary` is a
short page that is no error, and `about` is an article about errors or walls.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from random import Random

from blocklens.core.kinds.message import own_paragraphs
from blocklens.core.page.page import Page, Paragraph

KIND_OF_TOPIC = dict.fromkeys(("missing", "server"), "error") | dict.fromkeys(
    ("bot", "consent", "login", "age"), "wall"
)
_SENTENCE_END = re.compile(r"(?<=[.?!।؟]) |(?<=[。？])")
_WORD = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|[^\\W\\d]+")
_PAGES_OF_EACH_SORT = 4
_CHANCE_OF_BUTTONS = {"consent": 0.8, "login": 0.7, "age": 0.7, "bot": 0.3}
_USUAL_CHANCE_OF_BUTTONS = 0.2
_TRIMMINGS = ("nginx", "Apache Server at example.org Port 443", "ID: 5f3a9c1e", "example.org", "© 2024")


@dataclass(frozen=True)
class Notice:
    heading: str
    sentences: list[str]


@cache
def notices() -> dict[str, dict[str, list[Notice]]]:
    """They are listed by language, and then by topic."""
    found: dict[str, dict[str, list[Notice]]] = {}
    for file in sorted(Path(__file__).with_name("notices").glob("*.txt")):
        for line in file.read_text("utf-8").splitlines():
            if line.startswith("["):
                topics = found[line.strip("[]")] = defaultdict(list)
            else:
                topic, heading, text = line.split(" | ")
                topics[topic].append(Notice(heading, list(filter(None, _SENTENCE_END.split(text)))))
    return found


def pages_from(page: Page, seed: str) -> Iterator[tuple[str, str]]:
    """Make a few pages with the help of a real one. Each is its HTML and its kind, which is "" for a harmless page."""
    random, real = Random(seed), _RealPage(page)
    languages = list(notices().values())
    weights = [sum(map(len, topics.values())) for topics in languages]
    for topics in random.choices(languages, weights, k=_PAGES_OF_EACH_SORT):
        writer = _Writer(random, topics, real)
        topic = random.choice([one for one in topics if one in KIND_OF_TOPIC for _ in topics[one]])
        yield writer.failure(topic), KIND_OF_TOPIC[topic]
        yield writer.harmless(), ""


class _RealPage:
    """This has the parts of a real page that made-up ones borrow."""

    def __init__(self, page: Page) -> None:
        def lines(paragraphs: list[Paragraph]) -> list[str]:
            return [page.flow.line(one.nodes)[:400] for one in paragraphs]

        headline, own = next(iter(page.snapshot.with_tag("h1")), 0), own_paragraphs(page)
        short = [one for one in own if one.prose <= 80]
        self.site = page.site or "Example"
        self.heading = page.flow.line(page.snapshot.subtree(headline))[:150] if headline else page.snapshot.head.title
        self.paragraphs = lines([one for one in own if one.prose > 80 and one.nodes[0] > headline][:8])
        self.labels = lines([one for one in short if one.nodes[0] > headline][:12])
        self.above, self.below = lines([one for one in short if one.nodes[0] < headline][:6]), lines(short[-8:])


@dataclass(frozen=True)
class _Writer:
    random: Random
    topics: dict[str, list[Notice]]
    real: _RealPage

    def failure(self, topic: str) -> str:
        random, alike = self.random, self.topics[topic]
        heading = random.choice(alike).heading
        sentences = [one for notice in random.choices(alike, k=random.choice((1, 1, 2))) for one in notice.sentences]
        sentences = [one for one in sentences if random.random() < 0.75]
        if topic == "consent" and self._sometimes(0.3):
            sentences *= random.randint(2, 6)
        if len(sentences) > 1 and self._sometimes(0.3):
            # Many such pages have only the site's name, or a joke, for a heading.
            heading = random.choice(("", self.real.site, self._blurred(heading, 1)))
        fields = 2 if topic == "login" else random.choice((0, 0, 0, 1))
        controls = self._controls(fields, _CHANCE_OF_BUTTONS.get(topic, _USUAL_CHANCE_OF_BUTTONS))
        return self._page(heading, sentences, controls, is_dated=self._sometimes(0.02))

    def harmless(self) -> str:
        random, real = self.random, self.real
        ordinary = random.choice(self.topics["ordinary"])
        about = random.choice(self.topics.get("about") or [ordinary])
        quoted = random.choice(self.topics[random.choice([one for one in self.topics if one in KIND_OF_TOPIC])])
        choices = [
            *[(ordinary.heading, ordinary.sentences[: random.randint(1, 3)])] * 4,
            *[(about.heading, about.sentences + real.paragraphs[: random.choice((0, 0, 0, 1, 3))])] * 6,
            # An explanation quotes the message that it explains.
            (f"{about.heading}: {quoted.heading}", about.sentences + quoted.sentences[:1]),
            (real.heading, real.paragraphs[: random.randint(0, 3)]),
            (real.heading, [one[: random.randint(30, 120)] for one in real.paragraphs[:2]]),
            (random.choice((real.heading, real.site, "")), real.labels[: random.randint(0, 12)]),
            # This stands for a page in a language that has no notices.
            (self._blurred(ordinary.heading, 1), [self._blurred(one, 1) for one in ordinary.sentences]),
            # A form or a banner follows a short text.
            (ordinary.heading, ordinary.sentences + real.paragraphs[:1] + quoted.sentences),
        ]
        if len(real.paragraphs) > 4:
            # An article may quote an error's very words, even as its heading, and then go on at length.
            choices.append((quoted.heading, about.sentences + quoted.sentences[:1] + real.paragraphs))
        heading, sentences = random.choice(choices)
        controls = self._controls(random.choice((0, 0, 0, 0, 1, 2, 3)), _USUAL_CHANCE_OF_BUTTONS)
        return self._page(heading, sentences, controls, is_dated=self._sometimes(0.3))

    def _controls(self, fields: int, chance_of_buttons: float) -> str:
        """A wall has a way through it, which a page about cookies or passwords lacks."""
        buttons = self.random.randint(1, 3) if self._sometimes(chance_of_buttons) else 0
        return "<input>" * fields + "<button></button>" * buttons

    def _page(self, heading: str, sentences: list[str], controls: str, is_dated: bool) -> str:
        random, real = self.random, self.real
        blur = random.choice((0, 0, 0.15, 0.3))
        heading, *sentences = (escape(self._blurred(one, blur)) for one in (heading, *sentences))
        title = random.choice((heading, f"{heading} | {real.site}", f"{heading} - {real.site}", real.site))
        level, parts = random.choice(("h1", "h1", "h1", "h2", "h3", "div")), [f"<title>{title}</title>"]
        if is_dated and self._sometimes(0.5):
            parts.append("<meta property=article:published_time content=2024-03-01>")
        is_framed = self._sometimes(0.4)
        parts += [f"<div>{escape(one)}</div>" for one in real.above if is_framed]
        parts.append(f"<{level}>{heading}</{level}>")
        if is_dated:
            parts.append(f"<div>20{random.randint(10, 25)}-03-{random.randint(10, 28)}</div>")
        parts += [f"<p>{one}</p>" for one in ([" ".join(sentences)] if self._sometimes(0.4) else sentences)]
        parts.append(controls)
        if self._sometimes(0.2):
            parts.append(f"<div>{random.choice(_TRIMMINGS)}</div>")
        if self._sometimes(0.15):
            parts += [f"<h3><a href=/>More</a></h3><p>{escape(one)}</p>" for one in real.paragraphs]
        parts += [f"<div>{escape(one)}</div>" for one in real.below if is_framed]
        return "".join(parts)

    def _blurred(self, text: str, share: float) -> str:
        """Real notices use words that ours lack. So a share of the words become nonsense, and the rest must tell."""
        return _WORD.sub(lambda word: self._nonsense() if self._sometimes(share) else word[0], text)

    def _nonsense(self) -> str:
        return "".join(self.random.choices("bcdfghjklmnpqrstvwxz", k=5))

    def _sometimes(self, chance: float) -> bool:
        return self.random.random() < chance
