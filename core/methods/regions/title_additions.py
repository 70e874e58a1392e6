"""What we add to the title search of `regions`. With every switch off, it is the patent's search."""

from blocklens.core.base.trace import Step, Test, Verdict, nearest_miss
from blocklens.core.methods.regions.title import SECTION, Title, TitleSearch
from blocklens.core.page.snapshot import Box
from blocklens.core.signals.prominent_text import ProminentText
from blocklens.core.vips.block import Block

COLUMN = SECTION.addition(
    "column_position",
    "Judge a short heading's position by the column that it is in, so that it counts as central.",
    title="Place a heading by its column",
)
H1_FIRST = SECTION.addition(
    "h1_first",
    "Try every h1 before any h2, which may be a breadcrumb that repeats the title.",
    title="Try main headings first",
)
SOCIAL = SECTION.addition(
    "social_titles",
    "A heading may match og:title or twitter:title in place of <title>.",
    title="Match social media titles too",
)
ANY_H1 = SECTION.addition(
    "any_h1",
    "Where nothing matches <title>, take the largest h1 that is not a logo.",
    title="Fall back on the largest heading",
)
DECLARED = SECTION.addition(
    "declared",
    "Where the page shows no title, take <title> without the site's name.",
    title="Fall back on the declared title",
)


class TitleSearchWithAdditions(TitleSearch):
    def place_of(self, block: Block) -> Box:
        snapshot = self.page.snapshot
        if not self.settings[COLUMN] or block.children or snapshot.style_of[block.element].display != "block":
            return super().place_of(block)
        left, _, right, _ = snapshot.boxes[block.element].tolist()
        return left, block.box[1], right, block.box[3]

    def in_order(self, headings: list[ProminentText]) -> list[ProminentText]:
        if self.settings[H1_FIRST]:
            return sorted(headings, key=lambda text: text.heading != "h1")
        return super().in_order(headings)

    def distance(self, text: str) -> float:
        return self.headline.distance(text) if self.settings[SOCIAL] else super().distance(text)

    def without_match(self, headings: list[ProminentText]) -> Title:
        headline = self.headline
        h1s = [text for text in headings if text.heading == "h1"]
        h1s = [text for text in h1s if not headline.is_logo(text.text) and not headline.names_site(text.text)]
        if h1s and self.settings[ANY_H1]:
            largest = max(h1s, key=lambda text: (text.font_size, -round(self.distance(text.text), 1)))
            sentence = "no heading matches <title>, and this is the largest h1."
            return self.divide_down_to(largest, "The largest h1 is chosen", (sentence, Test.switched_on(ANY_H1)))
        if headline.declared and self.settings[DECLARED]:
            sentence = "no heading on the page matches, so the title is <title> without the site's name."
            self.steps.append(
                Step("result", Verdict.NOTED, None, sentence, Test.switched_on(DECLARED), headline="<title> is used")
            )
            miss = nearest_miss(self.misses)
            return Title(steps=self.steps, texts=[headline.declared], origins=["<title>"], nearest_miss=miss)
        return super().without_match(headings)
