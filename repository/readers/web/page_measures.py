"""Measures the text of a page's element: how much there is, and how much of it is links."""

import re

from selectolax.lexbor import LexborNode

from repository.readers.web.markup import HEADINGS

MAIN = "main:not([hidden]),[role=main]"
NOTICE = 200  # characters of a copyright line
PASSAGE = 500  # characters of prose that are more than a notice
_COPYRIGHT = re.compile(r"(?i)©|\(c\) *\d{4}|copyright +\d{4}|all rights reserved")


def text_size(node: LexborNode) -> int:
    return len(node.text(strip=True))


def prose_size(node: LexborNode) -> int:
    """The number of characters outside links."""
    return text_size(node) - sum(map(text_size, node.css("a[href]")))


def link_share(node: LexborNode) -> float:
    links = node.css("a[href]")
    return sum(map(text_size, links)) / max(text_size(node), 1) if links else 0.0


def is_notice(node: LexborNode) -> bool:
    return text_size(node) < NOTICE and bool(_COPYRIGHT.search(node.text())) and node.css_first(HEADINGS) is None
