"""Follows a page's prose down through the elements that wrap it, and collects what lies around it."""

from itertools import takewhile

from selectolax.lexbor import LexborNode

from repository.readers.web.markup import HEADINGS
from repository.readers.web.page_measures import MAIN, NOTICE, PASSAGE, is_notice, link_share, prose_size, text_size

_HEADINGS = frozenset(HEADINGS.split(","))
_WRAPPERS = frozenset({"div", "table", "tbody", "tr", "td", "form", "center", "section", "article", "main", "font"})
_PARAGRAPHS = frozenset({"p", "pre", "ul", "ol", "dl", "blockquote", "table", "-text"}) | _HEADINGS
_MIN_WRAPPER_SHARE = 0.6  # of an element's prose, in the child that wraps the content
_MAX_LOOSE_SHARE = 0.1  # of an element's prose, in paragraphs beside that child
_MENU_LINK_SHARE = 0.7
_MAX_WRAPPERS = 30


def surroundings(holder: LexborNode) -> list[LexborNode]:
    """What lies around the prose, at each level down to the element that holds it."""
    found: list[LexborNode] = []
    for _ in range(_MAX_WRAPPERS):
        children = [node for node in holder.iter(include_text=True) if not node.is_comment_node and text_size(node)]
        if len(children) > 1:
            margins, children = _without_margins(children)
            found += margins
        if not children or (holder.tag == "section" and children[0].tag == "h1"):
            break
        prose = [prose_size(node) for node in children] if len(children) > 1 else [1]
        best = prose.index(max(prose))
        holder = children[best]
        if prose[best] < _MIN_WRAPPER_SHARE * sum(prose) or holder.tag not in _WRAPPERS:
            break
        others = [index for index in range(len(children)) if index != best]
        loose = sum(prose[index] for index in others if children[index].tag in _PARAGRAPHS)
        is_series = any(_are_alike(holder, children[index]) for index in others)
        if others and loose <= _MAX_LOOSE_SHARE * sum(prose) and not is_series and not _is_listing(holder):
            found += [children[index] for index in others if not _belongs(children[index], is_before=index < best)]
    return found


def _without_margins(children: list[LexborNode]) -> tuple[list[LexborNode], list[LexborNode]]:
    """The rows of links and the notices before the first prose and after the last, and what lies between."""
    before = list(takewhile(_is_margin, children))
    if len(before) == len(children):
        return [], []
    after = list(takewhile(_is_margin, reversed(children)))[::-1]
    kept = children[len(before) : len(children) - len(after)]
    if len(kept) == 1 and kept[0].tag in _HEADINGS:  # the links are what it announces
        after = after[1:]
    # A link beside bare text is part of its sentence.
    before = [node for node in before if not (kept[0].is_text_node and node.tag == "a") and not node.css_first("h1")]
    return before + [node for node in after if not (kept[-1].is_text_node and node.tag == "a")], kept


def _is_margin(node: LexborNode) -> bool:
    if node.is_text_node:
        return not any(map(str.isalnum, node.text()))
    if node.tag in _HEADINGS:
        return False
    size, prose = text_size(node), prose_size(node)
    return prose < min((1 - _MENU_LINK_SHARE) * size, 2 * PASSAGE) or (size < NOTICE and is_notice(node))


def _is_listing(node: LexborNode) -> bool:
    """Whether an element is mostly code or a table of data, so that the prose beside it is about it."""
    return any(text_size(inner) > _MIN_WRAPPER_SHARE * text_size(node) for inner in node.css("pre,table:has(th)")[:3])


def _are_alike(one: LexborNode, other: LexborNode) -> bool:
    """Whether two siblings are parts of one series, as sections, posts and steps are."""
    if one.tag != other.tag:
        return False
    names = one.attrs.sget("class").split()[:1]
    return one.tag == "main" or (names == other.attrs.sget("class").split()[:1] and bool(names or one.tag == "section"))


def _belongs(node: LexborNode, is_before: bool) -> bool:
    """Whether a neighbour of the content's wrapper is content too, as its heading, its lead or its notes are."""
    if node.tag in _PARAGRAPHS or node.css_first(f"h1,pre,[class*=footnote],{MAIN}") is not None:
        return True
    return is_before and link_share(node) < 1 - _MENU_LINK_SHARE
