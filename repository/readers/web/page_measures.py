"""Measures the text of a page's element: how much there is, and how much of it is links."""

import re
from collections.abc import Iterable
from itertools import accumulate

from turbohtml import Element, Node, Text

from repository.readers.web.markup import HEADINGS

MAIN = "main:not([hidden]),[role=main]"
NOTICE = 200  # characters of a copyright line
PASSAGE = 500  # characters of prose that are more than a notice
_COPYRIGHT = re.compile(r"(?i)©|\(c\) *\d{4}|copyright +\d{4}|all rights reserved")


def holds(node: Node, selector: str) -> bool:
    """Whether a node matches the selector, or has a descendant that does."""
    return isinstance(node, Element) and (node.matches(selector) or node.select_one(selector) is not None)


def held(node: Node, selector: str) -> list[Element]:
    """The node and its descendants, as far as they match the selector."""
    if not isinstance(node, Element):
        return []
    return [node, *node.select(selector)] if node.matches(selector) else node.select(selector)


def has_text(node: Node) -> bool:
    return any(_strings(node))


def text_size(node: Node) -> int:
    return sum(map(len, _strings(node)))


def has_more_text(node: Node, size: float) -> bool:
    """Whether `text_size` is over a size. It counts no further."""
    return any(so_far > size for so_far in accumulate(map(len, _strings(node))))


def link_size(node: Node) -> int:
    """The number of characters in links."""
    return sum(map(text_size, held(node, "a[href]")))


def prose_size(node: Node) -> int:
    """The number of characters outside links."""
    return text_size(node) - link_size(node)


def link_share(node: Node) -> float:
    links = link_size(node)
    return links / text_size(node) if links else 0.0


def is_notice(node: Node) -> bool:
    return not has_more_text(node, NOTICE - 1) and bool(_COPYRIGHT.search(node.text)) and not holds(node, HEADINGS)


def _strings(node: Node) -> Iterable[str]:
    return [node.data.strip()] if isinstance(node, Text) else node.stripped_strings
