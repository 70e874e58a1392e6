"""Small pages, each made to turn on a few settings that no page in tests/pages turns on."""

TITLE = "<title>Bridge opens again</title>"
H1 = "<h1>Bridge opens again</h1>"
WORDS = "The old bridge carried carts over the river for ninety years, and the council has now mended its deck. "


def paragraphs(count, sentences=3):
    return f"<p>{WORDS * sentences}</p>" * count


def box(left, top, width, height, content):
    place = f"left:{left}px;top:{top}px;width:{width}px;height:{height}px"
    return f"<div style='position:absolute;background:#eee;{place}'>{content}</div>"


def tags(count):
    return " ".join(f"<a href=/tag/{number}>topic{number}</a>" for number in range(count))


def two_kinds(first, second):
    """The running text is one of the two, and the clean-up cuts the other."""
    return f"<aside>{first}</aside><form>{second}</form>"


STORY = f"<div>{paragraphs(4)}</div>"
PROBES = {
    "an error page": ("<h1>Page not found</h1><p>Sorry, the page that you are looking for does not exist.</p>", ""),
    "an article that is only declared": (
        f"{H1}<p>Councillors walked across it first, and the town band followed them.</p>",
        f'{TITLE}<script type=application/ld+json>{{"@type": "Article", "articleBody": "{WORDS * 5}"}}</script>',
    ),
    "a thread with quotations and signatures": (
        H1
        + "".join(
            f"<div class=post><a href=/members/{name}>{name}</a> <time>2024-03-0{number}</time><div class=message>"
            f"<blockquote>{WORDS * 2}</blockquote>{WORDS * 2 * number}"
            f"<div class=signature>Yours, {name}</div></div></div>"
            for number, name in enumerate(["ada", "bram", "cleo"], 1)
        ),
        TITLE,
    ),
    "replies that read like notices": (
        H1
        + "".join(
            f"<div class=post><a href=/members/{name}>{name}</a> <time>2024-03-0{number}</time>"
            f"<div class=text>{text}<nav>Previous page, next page {name}</nav></div></div>"
            for number, (name, text) in enumerate([("ada", WORDS * 9), ("bram", "Yes"), ("cleo", "No")], 1)
        ),
        TITLE,
    ),
    "comments with no writers": (
        H1 + STORY + "".join(f"<div class=comment><time>2024-03-0{day}</time>{paragraphs(1)}</div>" for day in (1, 2)),
        TITLE,
    ),
    "a heading that only resembles the title": ("<center><h2>Bridge opened again!</h2></center>" + STORY, TITLE),
    "bold text for a heading": ("<center><b>Bridge opens again</b></center>" + STORY, TITLE),
    "an h1 unlike the title": ("<h1>Carts may cross the river once more</h1>" + STORY, TITLE),
    "a breadcrumb above the h1": ("<h2>BRIDGE OPENS AGAIN</h2>" + H1 + STORY, TITLE),
    "a title for sharing": (
        "<center><h2>Carts may cross</h2></center>" + STORY,
        TITLE + "<meta property=og:title content='Carts may cross'>",
    ),
    "a heading in a corner": (
        f"<div>{box(0, 0, 200, 300, '<h2>Bridge opens again!</h2>')}{box(260, 0, 1100, 300, WORDS)}</div>"
        + box(0, 600, 1366, 300, paragraphs(2)),
        TITLE,
    ),
    "a short heading at the left": (
        "<h2 style='font-size:14px;margin-bottom:200px'>Bridge opens again!</h2>" + STORY,
        TITLE,
    ),
    "a declared title that the page words otherwise": (
        "<h1>Bridge opens again: watch</h1>" + STORY,
        TITLE
        + "<meta property=og:title content='Bridge opens again'><meta name=twitter:title content='Bridge opens again'>",
    ),
    "two tags above the title": (f"<div>{tags(2)}</div>{H1}{STORY}", TITLE),
    "three tags with no topic's address": (f"{H1}<div>{tags(3).replace('/tag/', '/find?key=')}</div>{STORY}", TITLE),
    "tags among the paragraphs": (f"{H1}<div>{paragraphs(4)}<p>{tags(4)}</p></div>", TITLE),
    "declared keywords": (H1 + STORY, TITLE + "<meta name=keywords content='river, steel, traffic'>"),
    "a declared section": (H1 + STORY, TITLE + "<meta property=article:section content=Transport>"),
    "neighbours unlike the seed": (
        f"<div>{WORDS * 30}</div><div style='font-size:11px'>{WORDS * 4}</div><div>{WORDS * 9}</div>",
        "",
    ),
    "a sparse neighbour": (f"<div>{WORDS * 30}</div><div style='line-height:9'>{WORDS * 4}</div>", ""),
    "a tinted neighbour": (f"<div>{WORDS * 30}</div><div style='background:#dde'>{WORDS * 4}</div>", ""),
    "two columns": (box(0, 0, 670, 700, WORDS * 30) + box(690, 0, 670, 700, WORDS * 25), ""),
    "a picture in a neighbour": (
        f"<div>{WORDS * 30}</div><div><a href=/more><svg width=1300 height=200></svg> {WORDS * 3}</a></div>",
        "",
    ),
    "a banner": (f"<svg width=1366 height=300></svg><main style='margin-top:150px'>{H1}{STORY}</main>", TITLE),
    "a wiki's box inside the story": (
        f"<main>{H1}{paragraphs(3)}<p class='wide navbox'>See the others. {WORDS}</p>{paragraphs(3)}</main>",
        TITLE,
    ),
    "lines that end in br": (f"<p>Home</p><div>{H1}{WORDS}<br>{WORDS}<br>The end.</div>", TITLE),
    "a notice over the story": (
        f"{H1}<div>{paragraphs(3)}<div style='position:fixed;bottom:0'>Please agree.</div>{paragraphs(3)}</div>",
        TITLE,
    ),
    "numbered code": (
        f"{H1}<div>{paragraphs(3)}<table><tr><td><pre>1\n2</pre><td><pre>x = 1\ny = 2</pre></table>"
        f"{paragraphs(3)}</div>",
        TITLE,
    ),
    "a list that ends a story": (
        f"<div>{H1}{paragraphs(3)}<h3>Parts</h3><ul><li><a href=/deck>Deck</a></ul></div>",
        TITLE,
    ),
    "a label above the title": (f"<div><p>Transport news</p>{H1}{paragraphs(6)}</div>", TITLE),
    "many short lines and one long": (
        H1 + two_kinds("<p>A line of a timetable, in brief.</p>" * 20, paragraphs(1)),
        TITLE,
    ),
    "more text before the title": (two_kinds(paragraphs(3), "") + H1 + two_kinds("", paragraphs(2)), TITLE),
    "more text far below": (H1 + two_kinds(paragraphs(8), paragraphs(9)), TITLE),
    "a disclaimer in a story": (f"{H1}<div>{paragraphs(3)}<p class=disclaimer>{WORDS}</p>{paragraphs(3)}</div>", TITLE),
    "more text in the footer": (f"<div>{H1}{paragraphs(1)}</div><div id=footer>{paragraphs(1, 9)}</div>", TITLE),
    "a story with a byline, pictures and comments": (
        f"<article>{H1}<div class=post-meta><span class=author>By Ann Reed</span></div><div class=entry-content>"
        f"{paragraphs(3)}<p>Closed at night.</p><img alt='The new deck' src=deck.png><ol><li>Deck</li></ol></div>"
        "</article><div id=comments class=comments><p>I crossed it this morning, and it no longer shakes.</p></div>",
        TITLE,
    ),
    "a story under an unlikely name": (f"<div class=sidebar>{paragraphs(6)}</div><div>{paragraphs(1)}</div>", TITLE),
    "a doubtful page": (
        "".join(
            f"<div><a href=/{number}>Crossing {number}</a><p>{WORDS[: 20 + 9 * number]}</p></div>"
            for number in range(9)
        ),
        "",
    ),
    "what a method passes over": (
        f"<div role=main><article>{H1}{paragraphs(2)}<p>{WORDS}<sup><a href=#note>1</a></sup></p>"
        + paragraphs(1).join(
            [
                "<aside><pre><a href=/a>a</a></pre></aside>",
                "<aside><math><mi>x</mi></math></aside>",
                "<h2>Deck <a href=#deck>¶</a></h2>",
                f"<aside><a href=/a/status/1><div>a</div><div>{WORDS}</div></a></aside>",
                f"<div class=tabs hidden>{paragraphs(1)}</div>",
                "<aside><h2>Piers</h2></aside>",
                f"<table><tr><th>Deck<th>Year<tr><td>{WORDS}<td>{WORDS}<tr><td><nav>Pier</nav><td>1811</table>",
                f"<p class=navbox>{WORDS * 3}</p>",
            ]
        )
        + f"</article><article><h1>Lock closes</h1>{paragraphs(8)}</article></div>"
        "<footer><p id=note>See the ledger.</p></footer>",
        TITLE,
    ),
    "a recipe beside a story": (
        f"{H1}<article>{paragraphs(3)}<p>Read also: <a href=/lock>The lock closes for a month</a></p>{paragraphs(3)}"
        "</article><aside><a itemprop=recipeIngredient href=/a>2 eggs</a><p itemprop=recipeIngredient>Salt</aside>",
        TITLE,
    ),
    "a list with one odd line": (
        f"{H1}<article>{paragraphs(3)}<ul><li>{WORDS}<li>{WORDS * 2}"
        "<li><a href=/login>Log in or subscribe</a></ul></article>",
        TITLE,
    ),
    "odd lines in a story": (
        f"{H1}<article>{paragraphs(3)}<p>Advertisement</p>{paragraphs(3)}<table><tr><th>Share<th>Year"
        f"<tr><td><a href=/login>Log in</a><td>{WORDS}<tr><td><a href=/>Home</a><td>{WORDS}</table></article>",
        TITLE,
    ),
}
