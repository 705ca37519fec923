"""Separates a page's own content from its menus, banners, comments and footers.

It goes by what the markup declares, then by the names of elements, then by where the prose and the links are.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import takewhile

from selectolax.lexbor import LexborNode

from repository.readers.markup import HEADINGS

_MAIN = "main:not([hidden]),[role=main]"
_DECLARED_BOILERPLATE = (
    "nav,button,dialog,noscript,footer,rt,[role=navigation],[role=search],[role=contentinfo],[role=banner],"
    "[role=menubar],[role=dialog],[role=alertdialog]"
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
_COPYRIGHT = re.compile(r"(?i)©|\(c\) *\d{4}|copyright +\d{4}|all rights reserved")
_WORD = re.compile(r"[^\W\d_]+")
_HEADINGS = frozenset(HEADINGS.split(","))
_WRAPPERS = frozenset({"div", "table", "tbody", "tr", "td", "form", "center", "section", "article", "main", "font"})
_PARAGRAPHS = frozenset({"p", "pre", "ul", "ol", "dl", "blockquote", "table", "-text"}) | _HEADINGS

_NOTICE = 200  # characters of a copyright line
_PASSAGE = 500  # characters of prose that are more than a notice
_MIN_MAIN_SHARE = 0.2  # of the page's prose, in a <main> that is believed
_MIN_KEPT_SHARE = 0.25  # of the prose, left by the elements that are named as boilerplate
_MIN_WRAPPER_SHARE = 0.6  # of an element's prose, in the child that wraps the content
_MAX_LOOSE_SHARE = 0.1  # of an element's prose, in paragraphs beside that child
_MENU_LINK_SHARE = 0.7
_MAX_WRAPPERS = 30


def split_page(body: LexborNode) -> tuple[str, str]:
    """The markup of the main content, and that of the boilerplate. The tree is used up."""
    _remove(node for node in body.css('a[href^="#"]') if node.text(strip=True) in _PERMALINKS)
    whole = cache(lambda: _prose(body))  # it is slow to count, and seldom needed
    boilerplate = _remove(node for node in body.css(_DECLARED_BOILERPLATE) if not _holds_content(node, whole))
    root = _declared_content(body)
    boilerplate += _remove(_likely_boilerplate(root, root.css(_USUALLY_BOILERPLATE)))
    boilerplate += _remove(_likely_boilerplate(root, [node for node in root.css(_NAMED) if _is_named(node)]))
    boilerplate += _remove(_surroundings(root))
    content = root.inner_html or ""
    if root.mem_id != body.mem_id:
        root.decompose(recursive=False)
        boilerplate.append(body.inner_html or "")
    return content, "<br>".join(boilerplate)


def _remove(nodes: Iterable[LexborNode]) -> list[str]:
    """Takes nodes out of the tree and returns their markup."""
    removed = []
    for node in reversed(list(nodes)):  # an element's descendants go before it, so that none is returned twice
        if node.tag != "body":
            removed.append(node.html or "")
            node.decompose(recursive=False)
    return removed[::-1]


def _holds_content(node: LexborNode, whole: Callable[[], int]) -> bool:
    """A menu or banner that was never closed wraps the content, and some forums serve theirs in <noscript>."""
    if node.tag == "noscript":
        return _size(node) > _PASSAGE
    if node.css_first(f"{_MAIN},article h1") is not None:
        return True
    return node.css_first("article,h1 ~ p") is not None and _prose(node) > whole() / 2


def _declared_content(body: LexborNode) -> LexborNode:
    """The smallest element around all the <main> elements, unless the page's prose lies outside it."""
    mains = [node for node in body.css(_MAIN) if _size(node)]
    root = mains[0] if mains else body
    while root.parent and sum(_size(node) > 0 for node in root.css(_MAIN)) < len(mains):
        root = root.parent
    is_believed = mains and any(measure(root) > _MIN_MAIN_SHARE * measure(body) for measure in (_size, _prose))
    return root if is_believed else body


def _is_named(node: LexborNode) -> bool:
    """Whether an element's class or id is one that sites give to their boilerplate."""
    by_class, by_id = _links_needed(node.attrs.sget("class")), _links_needed(node.id or "")
    if by_id is not None and not _is_section(node):
        by_class = by_id if by_class is None else min(by_id, by_class)
    return by_class is not None and (not by_class or _link_share(node) >= by_class)


@lru_cache(4096)
def _links_needed(names: str) -> float | None:
    """The share of its text that must be links for an element with these names to be boilerplate, if it can be."""
    words = _STATE_NAME.sub("", re.sub(r"_|(?<=[a-z])(?=[A-Z])", "-", names).lower())
    return 0 if _BOILERPLATE_NAME.search(words) else 0.5 if _BOILERPLATE_NAME_IF_LINKS.search(words) else None


def _is_section(node: LexborNode) -> bool:
    """Generators make a section's id from its heading or label, which may well be about menus or cookies."""
    if _link_share(node) >= 0.5:
        return False
    words, heading = set(_WORD.findall((node.id or "").lower())), node.css_first(HEADINGS)
    if len(words) > 2 and _prose(node) > _NOTICE:
        return True
    is_declared = "sect" in f"{node.tag} {node.attrs.sget('class')}"
    return heading is not None and (is_declared or words <= set(_WORD.findall(heading.text().lower())))


def _likely_boilerplate(root: LexborNode, marked: list[LexborNode]) -> list[LexborNode]:
    """Of the elements that are marked as boilerplate, those that do not hold the content or its heading."""
    whole = _prose(root) if marked else 0
    found, covered, taken = [], set(), 0
    for node in marked:
        if node.mem_id in covered or node.mem_id == root.mem_id or (prose := _prose(node)) >= whole > 0:
            continue
        if node.css_first("h1,pre") is not None and _link_share(node) < 0.5:
            continue
        # Readers' comments may be far longer than the article.
        is_comments = "comment" in f"{node.id} {node.attrs.sget('class')}".lower() and whole - prose > _PASSAGE
        if prose < whole / 2 or is_comments or _is_notice(node) or _link_share(node) > 0.5:
            found.append(node)
            covered.update(inner.mem_id for inner in node.css(f"{_NAMED},{_USUALLY_BOILERPLATE}"))
            taken += 0 if is_comments and prose >= whole / 2 else prose
    if whole - taken < _MIN_KEPT_SHARE * whole and taken > _PASSAGE:  # a forum's posts, or a gallery's captions
        return [node for node in found if _link_share(node) > 0.5]
    return found


def _surroundings(holder: LexborNode) -> list[LexborNode]:
    """What lies around the prose, at each level down to the element that holds it."""
    found: list[LexborNode] = []
    for _ in range(_MAX_WRAPPERS):
        children = [node for node in holder.iter(include_text=True) if not node.is_comment_node and _size(node)]
        if len(children) > 1:
            margins, children = _without_margins(children)
            found += margins
        if not children or (holder.tag == "section" and children[0].tag == "h1"):
            break
        prose = [_prose(node) for node in children] if len(children) > 1 else [1]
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
    size, prose = _size(node), _prose(node)
    return prose < min((1 - _MENU_LINK_SHARE) * size, 2 * _PASSAGE) or (size < _NOTICE and _is_notice(node))


def _is_notice(node: LexborNode) -> bool:
    return _size(node) < _NOTICE and bool(_COPYRIGHT.search(node.text())) and node.css_first(HEADINGS) is None


def _is_listing(node: LexborNode) -> bool:
    """Whether an element is mostly code or a table of data, so that the prose beside it is about it."""
    return any(_size(inner) > _MIN_WRAPPER_SHARE * _size(node) for inner in node.css("pre,table:has(th)")[:3])


def _are_alike(one: LexborNode, other: LexborNode) -> bool:
    """Whether two siblings are parts of one series, as sections, posts and steps are."""
    if one.tag != other.tag:
        return False
    names = one.attrs.sget("class").split()[:1]
    return one.tag == "main" or (names == other.attrs.sget("class").split()[:1] and bool(names or one.tag == "section"))


def _belongs(node: LexborNode, is_before: bool) -> bool:
    """Whether a neighbour of the content's wrapper is content too, as its heading, its lead or its notes are."""
    if node.tag in _PARAGRAPHS or node.css_first(f"h1,pre,[class*=footnote],{_MAIN}") is not None:
        return True
    return is_before and _link_share(node) < 1 - _MENU_LINK_SHARE


def _size(node: LexborNode) -> int:
    return len(node.text(strip=True))


def _prose(node: LexborNode) -> int:
    """The number of characters outside links."""
    return _size(node) - sum(map(_size, node.css("a[href]")))


def _link_share(node: LexborNode) -> float:
    links = node.css("a[href]")
    return sum(map(_size, links)) / max(_size(node), 1) if links else 0.0
