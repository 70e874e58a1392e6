"""What the words in an element's class, id and role say about it. Most patterns are for `Page.names`, in lower case."""

import re
from functools import lru_cache

_DIGITS = re.compile(r"\d+")


@lru_cache(maxsize=4096)
def first_class(classes: str) -> str:
    """Elements that share this are of one kind. Numbers are left out, so `post-17` is like `post-18`."""
    return _DIGITS.sub("", "".join(classes.split()[:1]))


class Sought:
    """This is a pattern for `Page.named`. Each match must contain one of the stems, which are far quicker to find."""

    def __init__(self, pattern: re.Pattern[str], stems: str) -> None:
        self.search, self.stems = pattern.search, stems.split()


def _any_of(words: str) -> Sought:
    return Sought(re.compile("|".join(words.split())), words)


def _whole(words: str) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z])(?:{words})(?![a-z])")


# These say what state an element is in, or what it is about, and nothing of what it is.
STATE = re.compile(
    r"(?:^|[-_])(?:odd|even|alt|first|last|active|current|selected|open|closed|loaded|online|offline|visible|clearfix)"
    r"(?:$|[-_])",
    re.IGNORECASE,
)
MODIFIER = re.compile(r"(?<!\S)(?:tag|category|has|is|no|with)[-_]\S*|[-_](?:has|no|with|without)[-_]\S*")
SUBJECT = re.compile(r"(?<![^ ])tag-[^ ]*-[^ ]*")
"""WordPress gives a post a class such as `tag-city-life` for each of its tags."""

_FURNITURE = {
    "COMMENTS": r"comments?|commentlist|disqus|respond|pinglun",
    "MENU": r"nav|navbar|navigation|menu|breadcrumbs?|crumbs?|pagination|pager|toc|toolbar",
    "SIDEBAR": r"sidebar|complementary",
    "FOOTER": r"footer|contentinfo|copyright|disclaimer",
    "SHARING": r"share|sharing|sharedaddy|social|bdsharebuttonbox|reward|donate",
    "RELATED": r"related(?:posts)?|recommend\w*|recirc\w*|popular|trending|read-?more|teaser|outbrain|taboola",
    "ADVERT": r"ads?|advert\w*|sponsor\w*|promo\w*",
    "SIGN_UP": r"newsletter|subscribe|subscription|sign-?up",
    "DIALOG": r"dialog|alertdialog|modal|popup|cookies?|consent",
    "BYLINE": r"byline|bio|author|meta|dateline|timestamp",
    "TAGS": r"tags",
}
FURNITURE = _whole("|".join(f"(?P<{kind}>{words})" for kind, words in _FURNITURE.items()))
"""The group that matches is named for the kind of furniture."""

# The parts of an article.
AUTHOR = Sought(
    _whole(r"authors?|byline|autor(?:en)?|autorenzeile|auteur|user__name"), "auth autor auteur byline user__name"
)
NOT_AUTHOR = re.compile("date|time|title|role|job|position|desc|credit|caption|photo|image|comment")
DATE = re.compile(r"(?<![a-z])(?:date|datum|time)|publish|posted|created")
CLOCK = _whole(r"(?:current|todays?|header|top(?:bar)?|masthead)[-_]?(?:date|time)|date[-_]?(?:today|now)|clock")
CAPTION = Sought(_whole(r"caption|credits?"), "caption credit")
EMBEDDED_POST = _whole(r"tweet|twitter|instagram|bluesky|mastodon|toot|tiktok|fb-xfbml|reddit-embed|text-post-media")
ARTICLE = re.compile(r"(?:^|[-_])(?:article|story|post|entry)(?:[-_](?:wrap\w*|container|item|page))?[-_]*$")
NEXT_ARTICLE = Sought(
    _whole(r"next[-_](?:article|story)|(?:article|story)[-_]+next|infinite[-_]scroll"), "next infinite"
)
INGREDIENTS = Sought(_whole(r"ingredients?|ingredientes|ingredienti|zutaten"), "ingredient zutaten")
RECIPE_STEPS = Sought(
    _whole(r"directions|instructions|zubereitung|recipe[-_]+(?:steps?|method|preparation)"),
    "directions instructions zubereitung recipe",
)
VERSE = re.compile("(?<![a-z])(?:poem|poetry|verse|lyric|stanza)")
EDIT_LINK = re.compile(r"editsection|secedit|edit[-_](?:section|icon|link|lemma|btn|button)|section[-_]edit")
NAVIGATION_BOX = Sought(re.compile(r"(?<!\S)navbox(?!\S)"), "navbox")

# What stands around or over the content.
SITE_FRAME = Sought(
    re.compile(r"(?<!\S)(?:site-|main-|page-)?(?:nav|navbar|navigation|menu|footer|sidebar|contentinfo)(?!\S)"),
    "nav menu footer sidebar contentinfo",
)
OVERLAY = _any_of("cookie consent gdpr onetrust dialog modal popup cmpbox cmpwrapper qc-cmp")
"""A bare `cmp` is not enough, since many sites use it for "component"."""
SIDE_COLUMN = _any_of("sidebar cloud")
PAYWALL = Sought(
    re.compile(r"pay-?wall|reg-?wall|paygate|(?:offer|subscri\w+|premium|content)[-_](?:wall|gate)"), "wall gate"
)
CURRENT_PAGE = re.compile("current|active|selected")

# Shops.
REVIEWS = Sought(
    _whole(r"reviews?|feedback|testimonials?|bewertungen|avis"), "review feedback testimonial bewertungen avis"
)

# Code.
CODE_LINE = re.compile(r"(?<!\S)(\w+[-_])*(code)?line(?!\S)", re.IGNORECASE)
LINE_NUMBERS = _whole(r"line-?(no|num|number)s?|gutter|lnt?|blob-num|numbering|nums")
NUMBER_IN_CODE = re.compile(r"(?<!\S)(m[if]?|dv|lit|num|(hljs-|cm-)?number)(?!\S)")
CODE_TABLE = re.compile("highlight|code|source|listing|hljs")
CODE_BUTTON = re.compile("copy|btn|toolbar")

# Discussions.
COMMENT_AREA = _any_of("comment kommentar coment disqus pinglun liuyan replies")
NOT_COMMENT_AREA = re.compile(
    r"(?:has|no|with|recent|latest)[-_]?comment|commentary|comments?[-_](?:open|closed|count|enabled|link)"
)
TOPIC = _whole(r"bbs|(?:forum|topic|discussion)[-_]+(?:title|detail|view|page|post|topics?)")
QUESTION = _whole(r"question|frage|pregunta|(?:first|original|opening)[-_]?post|topic[-_](?:body|content|starter)")
NOTICE = _whole(r"alert|notice|banner|announcement")
LIVE_REPORT = _whole(r"live[-_]?(?:blog|ticker|updates?|feed|post|report)|(?:news)?ticker|en[-_]direct")
WRITER = Sought(
    re.compile(
        r"author|user|(?<![a-z])(?:fn|name|nick\w*|poster|creator|member|byline|commenter|autor|benutzer)(?![a-z])"
    ),
    "aut user fn name nick poster creator member byline commenter benutzer",
)
NOT_WRITER = re.compile(
    r"title|rank|avatar|badge|count|stat|extra|content|text|date|time|level|group|role|location|like|reaction|sig"
)
POST_TIME = re.compile("date|time|posted|publish|created|permalink")
SIGNATURE = Sought(re.compile(r"signature|(?<![a-z])(?:sig|sign|signatur|sigline)(?![a-z])"), "sig")
NOT_SIGNATURE = re.compile("(?:has|with|no)[-_]sig|sign[-_]?(?:in|up|out)")
