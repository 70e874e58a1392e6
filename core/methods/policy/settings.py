"""The switches of the policy. No patent has these steps, so each is an addition.

The `trim` settings are for the patents' methods, and the `mend` ones for every method.
"""

from blocklens.core.base.setting import Section

TRIM = Section("trim", "Clean-up for the patents")
TITLE = TRIM.addition("title", "Leave the title out of the body.", title="Leave out the title")
ABOVE_TITLE = TRIM.addition(
    "above_title", "Leave out what comes before the title.", title="Leave out what precedes the title"
)
FURNITURE = TRIM.addition(
    "furniture",
    "Leave out menus, comments, sharing bars and adverts, as told by their tags and class names.",
    title="Leave out menus, comments and adverts",
)
LAYERS = TRIM.addition(
    "layers",
    "Leave out what floats over the page, such as a cookie dialog.",
    title="Leave out dialogs and fixed bars",
)
MAX_LINKS = TRIM.added_share(
    "max_link_density",
    0.6,
    "Leave a box out of the body if more than this share of its text is links.",
    off=1,
    title="Share of links allowed in a box",
)
CAPTIONS = TRIM.addition("captions", "Leave out the captions and credits of pictures.", title="Leave out captions")
LINE_NUMBERS = TRIM.addition("line_numbers", "Leave out the line numbers beside code.", title="Leave out line numbers")
KEYWORDS = TRIM.addition("keywords", "Leave the list of keywords out of the body.", title="Leave out the keyword list")

MEND = Section("mend", "Clean-up for every method")
CODE = MEND.addition(
    "code",
    "Take all of a block of code if the body has part of it, and short code that follows the body's text.",
    title="Take code whole",
)
TABLES = MEND.addition("tables", "Take all of a data table if the body has most of it.", title="Take tables whole")
FORMULAS = MEND.addition("formulas", "Take a formula that stands next to the body's text.", title="Take formulas")
FOLDS = MEND.addition(
    "folds",
    'Take folded answers and the text behind "read more", without repeating any of it.',
    title="Take folded text",
)
SUBHEADINGS = MEND.addition(
    "headings",
    "Take the headings inside the body, including those on buttons that unfold its text.",
    title="Take headings",
)
QUOTED_POSTS = MEND.addition(
    "quoted_posts", "Take the words of a social post that the body embeds.", title="Take quoted posts"
)
RECIPES = MEND.addition("recipes", "Take all of a recipe's ingredients and steps.", title="Take recipes whole")
COPIES = MEND.addition(
    "copies", "Leave out a second copy of some text, such as one for narrow screens.", title="Leave out second copies"
)
READ_ALSO = MEND.addition(
    "read_also", 'Leave out lines such as "Read also:" with their links.', title='Leave out "read also" lines'
)
FOOTNOTES = MEND.addition("footnotes", "Take the footnotes that the body refers to.", title="Take footnotes")
CONTROLS = MEND.addition(
    "controls",
    'Leave out copy buttons, "read more" and the edit links of headings. Under auto, sign-up boxes go too.',
    title="Leave out buttons and anchors",
)
