"""Follows a page's prose down through the elements that wrap it, and collects what lies around it."""

from itertools import takewhile

from turbohtml import Element, Node, Text

from repository.readers.web.markup import HEADINGS
from repository.readers.web.page_measures import (
    MAIN,
    PASSAGE,
    has_text,
    held,
    holds,
    is_notice,
    link_share,
    link_size,
    prose_size,
    text_size,
)

_TEXT = "#text"
_HEADINGS = frozenset(HEADINGS.split(","))
_WRAPPERS = frozenset({"div", "table", "tbody", "tr", "td", "form", "center", "section", "article", "main", "font"})
_PARAGRAPHS = frozenset({"p", "pre", "ul", "ol", "dl", "blockquote", "table", _TEXT}) | _HEADINGS
_MIN_WRAPPER_SHARE = 0.6  # of an element's prose, in the child that wraps the content
_MAX_LOOSE_SHARE = 0.1  # of an element's prose, in paragraphs beside that child
_MENU_LINK_SHARE = 0.7
_MAX_WRAPPERS = 30


def surroundings(holder: Node) -> list[Node]:
    """What lies around the prose, at each level down to the element that holds it."""
    found: list[Node] = []
    for _ in range(_MAX_WRAPPERS):
        children = list(filter(has_text, holder))
        if len(children) > 1:
            margins, children = _without_margins(children)
            found += margins
        if not children or (_tag(holder) == "section" and _tag(children[0]) == "h1"):
            break
        prose = [prose_size(node) for node in children] if len(children) > 1 else [1]
        best = prose.index(max(prose))
        holder = children[best]
        if prose[best] < _MIN_WRAPPER_SHARE * sum(prose) or _tag(holder) not in _WRAPPERS:
            break
        others = [index for index in range(len(children)) if index != best]
        loose = sum(prose[index] for index in others if _tag(children[index]) in _PARAGRAPHS)
        is_series = any(_are_alike(holder, children[index]) for index in others)
        if others and loose <= _MAX_LOOSE_SHARE * sum(prose) and not is_series and not _is_listing(holder):
            found += [children[index] for index in others if not _belongs(children[index], is_before=index < best)]
    return found


def _tag(node: Node) -> str:
    return node.tag if isinstance(node, Element) else _TEXT


def _without_margins(children: list[Node]) -> tuple[list[Node], list[Node]]:
    """The rows of links and the notices before the first prose and after the last, and what lies between."""
    before = list(takewhile(_is_margin, children))
    if len(before) == len(children):
        return [], []
    after = list(takewhile(_is_margin, reversed(children)))[::-1]
    kept = children[len(before) : len(children) - len(after)]
    if len(kept) == 1 and _tag(kept[0]) in _HEADINGS:  # the links are what it announces
        after = after[1:]
    # A link beside bare text is part of its sentence.
    before = [
        node for node in before if not (isinstance(kept[0], Text) and _tag(node) == "a") and not holds(node, "h1")
    ]
    return before + [node for node in after if not (isinstance(kept[-1], Text) and _tag(node) == "a")], kept


def _is_margin(node: Node) -> bool:
    if isinstance(node, Text):
        return not any(map(str.isalnum, node.text))
    if _tag(node) in _HEADINGS:
        return False
    size, links = text_size(node), link_size(node)
    return size - links < min((1 - _MENU_LINK_SHARE) * size, 2 * PASSAGE) or is_notice(node)


def _is_listing(node: Node) -> bool:
    """Whether an element is mostly code or a table of data, so that the prose beside it is about it."""
    return any(text_size(inner) > _MIN_WRAPPER_SHARE * text_size(node) for inner in held(node, "pre,table:has(th)")[:3])


def _are_alike(one: Node, other: Node) -> bool:
    """Whether two siblings are parts of one series, as sections, posts and steps are."""
    if not (isinstance(one, Element) and isinstance(other, Element) and one.tag == other.tag):
        return False
    names, other_names = ((node.attr("class") or "").split()[:1] for node in (one, other))
    return one.tag == "main" or (names == other_names and bool(names or one.tag == "section"))


def _belongs(node: Node, is_before: bool) -> bool:
    """Whether a neighbour of the content's wrapper is content too, as its heading, its lead or its notes are."""
    if _tag(node) in _PARAGRAPHS or holds(node, f"h1,pre,[class*=footnote],{MAIN}"):
        return True
    return is_before and link_share(node) < 1 - _MENU_LINK_SHARE
