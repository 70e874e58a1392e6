"""What each mark does under each method. The rows are applied from top to bottom."""

from enum import Enum, auto
from typing import Any, NamedTuple

from blocklens.core.base.setting import Setting
from blocklens.core.methods.auto import settings as of_auto
from blocklens.core.methods.policy import by_kind, copies, outside_body, reviews, settings, with_body
from blocklens.core.methods.policy.mark import Mark


class Action(Enum):
    CUT = auto()
    CUT_FROM_ARTICLE = auto()
    """Cut it only where enough is left for an article, since a page may be nothing but comments or captions."""
    CUT_IF_SMALL = auto()
    """Cut it only where it is under half the size of the body."""
    ADD = auto()
    ADD_IF_EMPTY = auto()
    """Add it only where the body has no more than a line or two."""
    COMPLETE = auto()
    """Add it only where the body has most of it already."""
    MAJORITY = auto()
    """Add it where the body has most of it, and cut it elsewhere."""


Switch = Setting[Any] | bool
"""This is the setting that turns a row on, or else whether the row is on."""
ALWAYS, NEVER = True, False


class Row(NamedTuple):
    mark: Mark
    action: Action
    under_auto: Switch
    under_patents: Switch


TABLE = [
    Row(outside_body.above_title, Action.CUT, NEVER, settings.ABOVE_TITLE),
    Row(outside_body.furniture, Action.CUT, NEVER, settings.FURNITURE),
    Row(outside_body.script_notice, Action.CUT, ALWAYS, settings.FURNITURE),
    Row(outside_body.comments, Action.CUT_FROM_ARTICLE, of_auto.COMMENTS, NEVER),
    Row(outside_body.footer, Action.CUT, of_auto.FOOTER, NEVER),
    Row(outside_body.fixed_layer, Action.CUT, of_auto.LAYERS, settings.LAYERS),
    Row(outside_body.later_article, Action.CUT_FROM_ARTICLE, of_auto.LATER_ARTICLES, NEVER),
    Row(outside_body.teasers, Action.CUT, of_auto.LATER_ARTICLES, NEVER),
    Row(outside_body.navigation_box, Action.CUT_FROM_ARTICLE, of_auto.LINK_BOXES, NEVER),
    Row(outside_body.box_of_links, Action.CUT_IF_SMALL, NEVER, settings.MAX_LINKS),
    Row(outside_body.caption, Action.CUT_FROM_ARTICLE, of_auto.CAPTIONS, settings.CAPTIONS),
    Row(with_body.plain_list, Action.MAJORITY, of_auto.WHOLE_LISTS, NEVER),
    Row(with_body.folded_text, Action.ADD, settings.FOLDS, settings.FOLDS),
    Row(copies.repeated_fold, Action.CUT, settings.FOLDS, settings.FOLDS),
    Row(copies.start_of_fold, Action.CUT, settings.FOLDS, settings.FOLDS),
    Row(copies.second_copy, Action.CUT, settings.COPIES, settings.COPIES),
    Row(reviews.customer_reviews, Action.CUT_FROM_ARTICLE, of_auto.COMMENTS, NEVER),
    Row(with_body.code, Action.ADD, settings.CODE, settings.CODE),
    Row(with_body.data_table, Action.COMPLETE, settings.TABLES, settings.TABLES),
    Row(with_body.formula, Action.ADD, settings.FORMULAS, settings.FORMULAS),
    Row(with_body.heading, Action.ADD, settings.SUBHEADINGS, settings.SUBHEADINGS),
    Row(with_body.embedded_post, Action.ADD, settings.QUOTED_POSTS, settings.QUOTED_POSTS),
    Row(with_body.footnote, Action.ADD, settings.FOOTNOTES, settings.FOOTNOTES),
    Row(with_body.recipe, Action.ADD, settings.RECIPES, settings.RECIPES),
    Row(with_body.short_post, Action.ADD, of_auto.COMMENTS, NEVER),
    Row(outside_body.listed_comment, Action.CUT, of_auto.COMMENTS, settings.FURNITURE),
    Row(outside_body.read_also, Action.CUT_FROM_ARTICLE, settings.READ_ALSO, settings.READ_ALSO),
    Row(outside_body.line_numbers, Action.CUT, settings.LINE_NUMBERS, settings.LINE_NUMBERS),
    Row(outside_body.sign_up_box, Action.CUT_FROM_ARTICLE, settings.CONTROLS, NEVER),
    Row(outside_body.row_of_buttons, Action.CUT, settings.CONTROLS, NEVER),
    Row(outside_body.control, Action.CUT, settings.CONTROLS, settings.CONTROLS),
    Row(outside_body.edit_link, Action.CUT, settings.CONTROLS, settings.CONTROLS),
    Row(outside_body.title, Action.CUT, ALWAYS, settings.TITLE),
    Row(by_kind.entries_of_listing, Action.ADD_IF_EMPTY, of_auto.BEST_EFFORT, NEVER),
    Row(by_kind.teaser_of_paid_article, Action.ADD, ALWAYS, NEVER),
    Row(by_kind.paywall_offer, Action.CUT, ALWAYS, NEVER),
    Row(by_kind.around_paid_article, Action.CUT, ALWAYS, NEVER),
    Row(by_kind.link_to_next_page, Action.CUT, ALWAYS, NEVER),
    Row(by_kind.around_script_data, Action.CUT, ALWAYS, NEVER),
    Row(by_kind.around_declared_article, Action.CUT, of_auto.DECLARED_BODY, NEVER),
    Row(by_kind.error_or_wall, Action.CUT, of_auto.ERRORS_AND_WALLS, NEVER),
]
AFTER_KEYWORDS = [
    Row(outside_body.keyword_list, Action.CUT, of_auto.SKIP_KEYWORDS, settings.KEYWORDS),
]
"""The keywords are sought around the body that `TABLE` leaves, so their list is cut last."""
