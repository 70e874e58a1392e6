"""One pass over a parsed page, which keeps what resources/js/walk.js keeps of a rendered one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from sys import intern

from turbohtml import Document, Element, Namespace, Node, Text

from blocklens.core.page import selectors
from blocklens.core.page.code import is_verse_name
from blocklens.core.page.css.cascade import Looks
from blocklens.core.page.css.look import PLAIN, Hiding, Look
from blocklens.core.page.folds import Folds
from blocklens.core.page.formulas import formula_text
from blocklens.core.page.snapshot import CONTROLS, PICTURES, TEXT, Style
from blocklens.core.page.tags import CLOSED, UNSHOWN, style_of

_ATTRIBUTE_NAMES = """id class role itemprop itemtype aria-hidden aria-label aria-modal colspan rowspan start datetime
    data-lang data-language lang value reversed"""
_ATTRIBUTES = frozenset(_ATTRIBUTE_NAMES.split())
_KEPT_EMPTY = PICTURES | CONTROLS | {"hr", "td", "th"}
_SPECIAL = UNSHOWN | CLOSED | {"template", "details", "input"}
_BLANK = " \t\r\n\f\xa0\u200b\xad"
_Row = tuple[int, str, str, dict[str, str] | None, int, int]
"""A row is a node's parent, tag, text, attributes, place and style."""


@dataclass(eq=False, slots=True)
class _State:
    """An element passes this on to what it holds. Elements that are shown alike share one."""

    style: Style
    style_id: int
    is_visible: bool
    is_indented_away: bool
    shows_text: bool
    breaks_line: bool
    of_plain_child: dict[str, "_State"] = field(default_factory=dict)


class Walk:
    def __init__(self, document: Document, looks: Looks, unfold: bool) -> None:
        self.rows: list[_Row] = []
        self.styles: dict[Style, int] = {}
        self.formulas: list[int] = []
        self.unfolded: list[int] = []
        self.left_folded: list[int] = []
        self._looks, self._unfold, self._folds = looks, unfold, Folds(document, looks)
        self._states: dict[tuple[Style, bool, bool], _State] = {}
        self._walk(document)

    def _walk(self, document: Document) -> None:
        """This is one flat loop, since it takes much of a run without rendering."""
        rows, looks, formulas = self.rows, self._looks, set(document.select(selectors.FORMULA))
        # These describe the open element: its children to come, its node, how many of each tag it has had, its
        # state, and whether it has ended a line of text.
        children, parent, counts, ends_line = iter(document), -1, dict[str, int](), False
        state = _State(Style(), -1, True, False, True, False)
        outer: list[tuple[Iterator[Node], int, dict[str, int], _State, bool]] = []
        # White space has no node of its own: it travels with the next text of the same line, as do blank lines of code.
        space = blank_lines = ""
        is_line_open = False
        # An indent moves only the first line of a block.
        is_first_line = True
        while True:
            for child in children:
                if type(child) is Text:
                    text = child.data
                    place = counts[TEXT] = counts.get(TEXT, 0) + 1
                    if text.isspace() or not text.strip(_BLANK):
                        space += text
                    elif state.shows_text and not (state.is_indented_away and is_first_line):
                        rows.append((parent, TEXT, blank_lines + space + text, None, place, state.style_id))
                        space = blank_lines = ""
                        is_line_open = True
                    continue
                if type(child) is not Element:
                    continue
                # One string for each tag makes every later comparison quicker.
                tag = intern(child.tag)
                place = counts[tag] = counts.get(tag, 0) + 1
                look = looks.get(child, PLAIN)
                if formulas and child in formulas:
                    if state.is_visible and (
                        tag == "script" or look.hiding not in (Hiding.DISPLAY_NONE, Hiding.INVISIBLE)
                    ):
                        self.formulas.append(len(rows))
                        names = {"tag": tag, "class": child.attr("class") or ""}
                        rows.append((parent, TEXT, space + formula_text(child), names, place, state.style_id))
                        space, is_line_open = "", True
                    continue
                content: Iterator[Node] | None = iter(child)
                if tag in _SPECIAL or look.hiding:
                    content, look = self._shown_content(child, look, parent, state)
                if content is None:
                    is_first_line = is_first_line and look.hiding in (None, Hiding.DISPLAY_NONE)
                    continue
                attributes, keeps_all = {}, tag == "a" or tag == "img"
                for name in child.attrs:
                    if name != "style" if keeps_all else name in _ATTRIBUTES:
                        attributes[intern(name)] = child.attr(name) or ""
                may_be_poem = tag in ("div", "p") and "class" in attributes and is_verse_name(attributes["class"])
                if may_be_poem and _lacks_lines(child, look, state):
                    look = look._replace(white_space="lines")
                inner = state.of_plain_child.get(tag) if look is PLAIN else None
                if inner is None:
                    inner = self._state_inside(tag, look, state)
                outer.append((children, parent, counts, state, ends_line))
                rows.append((parent, tag, "", attributes or None, place, inner.style_id))
                children, parent, counts, state = content, len(rows) - 1, {}, inner
                ends_line = is_line_open and inner.breaks_line
                if inner.style.display != "inline" or tag == "br":
                    is_first_line = tag != "br"
                if inner.breaks_line:
                    space, is_line_open = "", False
                    if inner.style.white_space == "keep" and tag in ("div", "li") and _is_blank_line(child):
                        blank_lines += "\n"
                break
            else:
                if not outer:
                    return
                if state.style.display != "inline":
                    is_first_line = False
                if state.breaks_line:
                    space, is_line_open = "", False
                if parent == len(rows) - 1 and parent and not ends_line:
                    self._drop_empty_element(state)
                children, parent, counts, state, ends_line = outer.pop()

    def _drop_empty_element(self, state: _State) -> None:
        tag = self.rows[-1][1]
        if tag == "br" or (tag in _KEPT_EMPTY and state.is_visible):
            return
        self.rows.pop()
        for nodes in (self.unfolded, self.left_folded):
            while nodes and nodes[-1] == len(self.rows):
                nodes.pop()

    def _shown_content(
        self, element: Element, look: Look, parent: int, state: _State
    ) -> tuple[Iterator[Node] | None, Look]:
        """Return the children to walk, or None if the element is left out, and its look once a fold is opened."""
        tag = element.tag
        if tag in UNSHOWN or (tag == "input" and (element.attr("type") or "").lower() == "hidden"):
            return None, look
        if tag == "template":
            # A template's one child is a fragment with its content.
            is_shadow_root = "shadowrootmode" in element.attrs and element.namespace is Namespace.HTML
            return iter(element[0]) if is_shadow_root else None, look
        is_closed = tag == "details" and "open" not in element.attrs
        may_be_fold = is_closed if look.hiding is None else look.hiding is not Hiding.OUT_OF_SIGHT
        if may_be_fold and state.is_visible and self._folds.is_fold(element):
            if self._unfold:
                self.unfolded.append(len(self.rows))
                return iter(element), look._replace(hiding=None, is_visible=True)
            self.left_folded.append(parent)
        if look.hiding not in (None, Hiding.INVISIBLE) and parent >= 0:
            return None, look
        if is_closed:
            return (one for one in element if type(one) is Element and one.tag == "summary"), look
        return iter(() if tag in CLOSED else element), look

    def _state_inside(self, tag: str, look: Look, parent: _State) -> _State:
        style = style_of(tag, look, parent.style)
        is_visible = look.hiding is not Hiding.INVISIBLE and (look.is_visible or parent.is_visible)
        is_indented_away = parent.is_indented_away and tag not in ("table", "button")
        if look.is_indented_away is not None and style.display != "inline":
            is_indented_away = look.is_indented_away
        key = style, is_visible, is_indented_away
        if (state := self._states.get(key)) is None:
            state = self._states[key] = _State(
                style,
                self.styles.setdefault(style, len(self.styles)),
                is_visible,
                is_indented_away and style.white_space == "collapse",
                shows_text=is_visible and style.font_size > 1,
                breaks_line=style.display in ("block", "cell") and style.position not in ("absolute", "fixed"),
            )
        if look is PLAIN:
            parent.of_plain_child[tag] = state
        return state


def _lacks_lines(element: Element, look: Look, parent: _State) -> bool:
    """A poem with neither line breaks nor blocks in it has its lines from a style sheet."""
    if look.white_space or parent.style.white_space != "collapse":
        return False
    return element.select_one("br, p, div, li") is None


def _is_blank_line(element: Element) -> bool:
    is_line = element.tag == "li" or (element.attr("class") or "").rstrip().endswith("line")
    return is_line and not element.text.strip() and element.select_one("br, div") is None
