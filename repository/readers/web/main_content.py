"""Separates a page's own content from its menus, banners, comments and footers.

It goes by what the markup declares, then by the names of elements, then by where the prose and the links are.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain, takewhile

from turbohtml import Element, Node

from repository.readers.web.markup import HEADINGS
from repository.readers.web.page_measures import (
    MAIN,
    NOTICE,
    PASSAGE,
    has_more_text,
    has_text,
    held,
    holds,
    is_notice,
    link_share,
    prose_size,
    text_size,
)
from repository.readers.web.page_surroundings import surroundings

_DECLARED_BOILERPLATE = (
    "nav,button,dialog,noscript,footer,rt,[role]:is([role=navigation],[role=search],[role=contentinfo],[role=banner],"
    "[role=menubar],[role=dialog],[role=alertdialog])"
)
_USUALLY_BOILERPLATE = ":is(header,aside,[role=complementary]):not(article *,section *,main *),form,figcaption,label"
_NAMED = ":is(div,ul,ol,p,table,td,section,aside):is([class],[id]),span[class*=byline],span[class*=credit]"
_BOILERPLATE_NAME = re.compile(
    r"\b(?:(?:doc|top|main|site|sub|side)?nav(?:bar|header|footer|igation|box)?|\w*footer\w*|breadcrumbs?|"
    r"^(?:site-?)?header$|banner|masthead|\w*cookie\w*|consent|toolbar|pagination|pager|skip|toc|advert\w*|ads?|"
    r"newsletter\w*|copyright|legalnotice|comments?|commentlist|respond|share\w*|sharing|social\w*|related\w*|"
    r"recommend\w*|authors?|authorgroup|byline|wp-caption|bio|credits?|(?:post)?meta(?:data)?|date|tags|promo\w*|subscri\w+|"
    r"signup|login|modal|popup|disclaimer|cta|rating|feedback|contact|sr-only|screen-reader-text|visually-?hidden)\b"
)
# Books have sidebars of prose, and manuals name the menus that they describe.
_BOILERPLATE_NAME_IF_LINKS = re.compile(r"sidebar|menu|header|widget|teaser|more|links|categor|tag|btn|prev|next")
_STATE_NAME = re.compile(r"(?<!\S)(?:tag|category|has|with|no)-\S+")  # such as "has-sidebar"
_PERMALINKS = frozenset("¶#§🔗⚓\uf0c1\u200b")
_WORD = re.compile(r"[^\W\d_]+")

_MIN_MAIN_SHARE = 0.2  # of the page's prose, in a <main> that is believed
_MIN_KEPT_SHARE = 0.25  # of the prose, left by the elements that are named as boilerplate


def split_page(body: Element) -> tuple[Element, list[Node]]:
    """Takes the tree apart, into the element that has the main content and the pieces of boilerplate."""
    _remove(node for node in body.select('a[href^="#"]') if node.text.strip() in _PERMALINKS)
    whole = cache(lambda: prose_size(body))  # it is slow to count, and seldom needed
    boilerplate = _remove(node for node in body.select(_DECLARED_BOILERPLATE) if not _holds_content(node, whole))
    root = _declared_content(body)
    boilerplate += _remove(_likely_boilerplate(root, root.select(_USUALLY_BOILERPLATE)))
    boilerplate += _remove(_likely_boilerplate(root, [node for node in root.select(_NAMED) if _is_named(node)]))
    boilerplate += _remove(surroundings(root))
    return (root, boilerplate) if root == body else (root.extract(), [*boilerplate, body])


def _remove(nodes: Iterable[Node]) -> list[Node]:
    """Takes nodes out of the tree, and out of each other."""
    return [node.extract() for node in reversed(list(nodes))][::-1]


def _holds_content(node: Element, whole: Callable[[], int]) -> bool:
    """A menu or banner that was never closed wraps the content, and some forums serve theirs in <noscript>."""
    if node.tag == "noscript":
        return text_size(node) > PASSAGE
    if holds(node, f"{MAIN},article h1"):
        return True
    return holds(node, "article,h1 ~ p") and prose_size(node) > whole() / 2


def _declared_content(body: Element) -> Element:
    """The smallest element around all the <main> elements, unless the page's prose lies outside it."""
    if not (mains := list(filter(has_text, held(body, MAIN)))):
        return body
    root = mains[0]
    while isinstance(root.parent, Element) and sum(map(has_text, held(root, MAIN))) < len(mains):
        root = root.parent
    around = takewhile(lambda node: node != body, chain([root], root.ancestors))
    outside = sum(text_size(other) for node in around for other in (*node.previous_siblings, *node.next_siblings))
    is_believed = has_more_text(root, outside * _MIN_MAIN_SHARE / (1 - _MIN_MAIN_SHARE))
    return root if is_believed or prose_size(root) > _MIN_MAIN_SHARE * prose_size(body) else body


def _is_named(node: Element) -> bool:
    """Whether an element's class or id is one that sites give to their boilerplate."""
    by_class, by_id = _links_needed(node.attr("class") or ""), _links_needed(node.attr("id") or "")
    if by_id is not None and not _is_section(node):
        by_class = by_id if by_class is None else min(by_id, by_class)
    return by_class is not None and (not by_class or link_share(node) >= by_class)


@lru_cache(4096)
def _links_needed(names: str) -> float | None:
    """The share of its text that must be links for an element with these names to be boilerplate, if it can be."""
    words = _STATE_NAME.sub("", re.sub(r"_|(?<=[a-z])(?=[A-Z])", "-", names).lower())
    return 0 if _BOILERPLATE_NAME.search(words) else 0.5 if _BOILERPLATE_NAME_IF_LINKS.search(words) else None


def _is_section(node: Element) -> bool:
    """Generators make a section's id from its heading or label, which may well be about menus or cookies."""
    if link_share(node) >= 0.5:
        return False
    words, heading = set(_WORD.findall((node.attr("id") or "").lower())), node.select_one(HEADINGS)
    if len(words) > 2 and prose_size(node) > NOTICE:
        return True
    is_declared = "sect" in f"{node.tag} {node.attr('class')}"
    return heading is not None and (is_declared or words <= set(_WORD.findall(heading.text.lower())))


def _likely_boilerplate(root: Element, marked: list[Element]) -> list[Element]:
    """Of the elements that are marked as boilerplate, those that do not hold the content or its heading."""
    whole = prose_size(root) if marked else 0
    found, taken = [], 0
    covered: set[Element] = set()
    for node in marked:
        if node in covered or (prose := prose_size(node)) >= whole > 0:
            continue
        if holds(node, "h1,pre") and link_share(node) < 0.5:
            continue
        # Readers' comments may be far longer than the article.
        is_comments = "comment" in f"{node.attr('id')} {node.attr('class')}".lower() and whole - prose > PASSAGE
        if prose < whole / 2 or is_comments or is_notice(node) or link_share(node) > 0.5:
            found.append(node)
            covered.update(node.select(f"{_NAMED},{_USUALLY_BOILERPLATE}"))
            taken += 0 if is_comments and prose >= whole / 2 else prose
    if whole - taken < _MIN_KEPT_SHARE * whole and taken > PASSAGE:  # a forum's posts, or a gallery's captions
        return [node for node in found if link_share(node) > 0.5]
    return found
