"""The settings of `auto`. They act on the model's scores, so none of them reruns it."""

from blocklens.core.base.setting import Section

SECTION = Section("auto", "Scores")
MIN_SCORE = SECTION.share(
    "min_score",
    0.5,
    "The score that a paragraph needs to be body. Raise it to take less text, and lower it to take more.",
    title="Score needed",
    is_main=True,
)
BEST_EFFORT = SECTION.switch(
    "best_effort",
    True,
    "Lower the score needed where the model is unsure of the page. A nearly empty listing also gets its main links.",
    title="Lower the score needed on unsure pages",
)
ERRORS_AND_WALLS = SECTION.switch(
    "skip_errors_and_walls",
    True,
    "Give no body to an error page, a bot check, a consent form or a login.",
    title="No body for error and login pages",
    is_tunable=False,
)
DECLARED_BODY = SECTION.switch(
    "declared_body",
    True,
    "Where a page does not show its free article, read the `articleBody` in its JSON-LD.",
    title="Read a hidden article from JSON-LD",
    is_tunable=False,
)
LAYERS = SECTION.switch(
    "skip_layers",
    True,
    "Leave out dialogs and bars that float over the page, unless the article is in one.",
    title="Leave out dialogs and fixed bars",
)
COMMENTS = SECTION.switch(
    "skip_comments",
    True,
    "Leave out the comments on an article, and the reviews of a product.",
    title="Leave out comments",
    is_main=True,
)
FOOTER = SECTION.switch(
    "skip_footer",
    True,
    "Leave out the page's footer, unless it holds all the text.",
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
    "Leave out boxes of links beside the article, and a wiki's navigation boxes.",
    title="Leave out boxes of links",
)
CAPTIONS = SECTION.switch(
    "skip_captions", True, "Leave out the captions and credits of pictures.", title="Leave out captions", is_main=True
)
SKIP_KEYWORDS = SECTION.switch(
    "skip_keywords", True, "Leave the list of keywords out of the body.", title="Leave out the keyword list"
)
WHOLE_LISTS = SECTION.switch(
    "whole_structures", True, "Take all of a list's items or none of them.", title="Keep lists whole"
)
IN_POSTS = SECTION.share(
    "in_posts",
    0.25,
    "On a forum thread, this is added to the score of each post's text.",
    title="Bonus for a thread's posts",
)
AROUND_POSTS = SECTION.share(
    "around_posts",
    0.35,
    "On a forum thread, this is subtracted from the score of names, signatures and notices.",
    title="Penalty for text around posts",
)
PREFER_SHOWN = SECTION.share(
    "prefer_shown_title",
    0,
    "A title that is visible on the page gets this bonus over one that is only in its metadata.",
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
    "If a page has no keywords, use the section that its metadata names, such as Sport.",
    needs=DECLARED_KEYWORDS,
    title="Use the section as a keyword",
)
