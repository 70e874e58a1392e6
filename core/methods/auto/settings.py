"""The settings of `auto`. They act on the model's scores, so none of them reruns it."""

from blocklens.core.base.setting import Section

SECTION = Section("auto", "Scores")
MIN_SCORE = SECTION.share(
    "min_score",
    0.5,
    "The score that a paragraph needs: raise it for precision, and lower it for recall.",
    title="Score needed",
    is_main=True,
)
BEST_EFFORT = SECTION.switch(
    "best_effort",
    True,
    "Scale the score needed by the model's confidence, so that a doubtful page gives more.",
    title="Ask less of a doubtful page",
)
ERRORS_AND_WALLS = SECTION.switch(
    "skip_errors_and_walls",
    True,
    "Give no body to an error page, a bot check, a consent form or a login.",
    title="Leave error pages and walls empty",
    is_tunable=False,
)
DECLARED_BODY = SECTION.switch(
    "declared_body",
    True,
    "Where a page does not show its free article, read the `articleBody` in its JSON-LD.",
    title="Read an article that is only declared",
    is_tunable=False,
)
LAYERS = SECTION.switch(
    "skip_layers",
    True,
    "Leave out what is fixed over the page, unless the article is there.",
    title="Leave out dialogs and fixed bars",
)
COMMENTS = SECTION.switch(
    "skip_comments",
    True,
    "Leave out the comments on an article.",
    title="Leave out comments",
    is_main=True,
)
FOOTER = SECTION.switch(
    "skip_footer",
    True,
    "Leave out what the markup calls the page's footer, where it has other text.",
    title="Leave out the footer",
)
LATER_ARTICLES = SECTION.switch(
    "skip_later_articles",
    True,
    "Leave out other articles, and teasers for them, that follow the page's own.",
    title="Leave out later articles",
)
LINK_BOXES = SECTION.switch(
    "skip_link_boxes",
    True,
    "Leave out boxes of links beside the main part, and a wiki's.",
    title="Leave out boxes of links",
)
CAPTIONS = SECTION.switch(
    "skip_captions", True, "Leave out the captions and credits of pictures.", title="Leave out captions", is_main=True
)
SKIP_KEYWORDS = SECTION.switch(
    "skip_keywords", True, "Leave the list of keywords out of the body.", title="Leave out the keyword list"
)
WHOLE_LISTS = SECTION.switch(
    "whole_structures", True, "A plain list is taken or left as a whole.", title="Keep lists whole"
)
IN_POSTS = SECTION.share(
    "in_posts",
    0.25,
    "Added to the score of the text in a thread's posts.",
    title="Favour a thread's posts",
)
AROUND_POSTS = SECTION.share(
    "around_posts",
    0.35,
    "Taken from the score of what stands around a thread's messages, such as names, signatures and notices.",
    title="Disfavour what is around posts",
)
PREFER_SHOWN = SECTION.share(
    "prefer_shown_title",
    0,
    "Added to the score of a title that the page shows, against one that it only declares.",
    title="Prefer the title on the page",
)
DECLARED_KEYWORDS = SECTION.switch(
    "declared_keywords",
    True,
    "Consider the keywords in meta tags and JSON-LD, beside those that the page shows.",
    title="Use declared keywords",
)
SECTION_AS_KEYWORD = SECTION.switch(
    "section_as_keyword",
    False,
    "Where a page has no keywords, take the section that it declares itself to be in.",
    needs=DECLARED_KEYWORDS,
    title="Use the section as a keyword",
)
