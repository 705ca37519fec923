"""Lists the URLs in a sitemap, in any of the protocol's formats: XML, an index, RSS, Atom, or plain lines.

It uses no XML parser, which would lose a whole sitemap to one bare ampersand.
"""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

_ROOT = re.compile(r"<(?P<prefix>(?:[\w.-]+:)?)(?P<name>urlset|sitemapindex|rss|RDF|feed)[\s>]")
_ROOT_WITHIN = 1 << 16
_ATTRIBUTE = re.compile(r"""\b(rel|href)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&#?\w{1,8};")  # HTML's own rule would also take the &copy of a bare &copy=1


class Sitemap(NamedTuple):
    urls: Iterator[str]
    """As it spells them."""
    is_index: bool = False
    """Whether they are further sitemaps."""


def parse_sitemap(text: str, may_be_plain: bool) -> Sitemap | None:
    """None if the text is no sitemap."""
    if not (root := _ROOT.search(text, 0, _ROOT_WITHIN)):
        is_plain = may_be_plain and text.lstrip().startswith("http")
        return Sitemap(found[0] for found in re.finditer(r"(?m)^http.*", text)) if is_plain else None
    prefix = f"(?:{re.escape(root['prefix'])})?"  # not any prefix: <image:loc> names a picture
    if root["name"] == "feed":
        urls = _atom_links(text, prefix)
    else:
        tag = "link" if root["name"] in ("rss", "RDF") else "loc"
        elements = re.finditer(rf"<{prefix}{tag}(?:\s[^<>]*)?>\s*+(?:<!\[CDATA\[)?([^<]+)", text)
        urls = (found[1].partition("]]>")[0] for found in elements)
    return Sitemap((_ENTITY.sub(lambda found: unescape(found[0]), url) for url in urls), root["name"] == "sitemapindex")


def _atom_links(text: str, prefix: str) -> Iterator[str]:
    for link in re.finditer(rf"<{prefix}link\s([^<>]*)>", text):
        attributes = {name: double or single for name, double, single in _ATTRIBUTE.findall(link[1])}
        if "href" in attributes and attributes.get("rel", "alternate") == "alternate":
            yield attributes["href"]
