"""Cuts out the passages that show a reader why a document matched, where a snippet's one line is too little."""

import re

from repository.documents import Document
from repository.queries import Query
from search.query.hits import Span, hits
from search.query.places import place_at
from search.query.snippets import Snippet, marked_line, opening

_MAX_PASSAGES = 3
_CONTEXT, _MAX_LENGTH = 200, 900  # characters on each side of a hit, and in a passage
_OPENING_LENGTH = 1200
_GAP = re.compile(r"\s+")


def passages(document: Document, query: Query) -> list[Snippet]:
    """Those with the most different hits, in the order of the text. With no hit, the text's opening."""
    found = hits(document, query)
    skipped = [zone for zone in document.zones if zone.kind != "heading"]
    in_body = [hit for hit in found if not any(zone.start <= hit[0] < zone.end for zone in skipped)]
    clusters: list[list[Span]] = []
    for hit in in_body or found:
        is_near = clusters and hit[0] - clusters[-1][-1][1] <= 2 * _CONTEXT
        if is_near and hit[1] - clusters[-1][0][0] <= _MAX_LENGTH - 2 * _CONTEXT:
            clusters[-1].append(hit)
        else:
            clusters.append([hit])
    best = sorted(clusters, key=lambda own: -len({document.text[start:end].lower() for start, end in own}))
    made, reached = [], 0
    for own in sorted(best[:_MAX_PASSAGES]):
        low, reached = _surroundings(document.text, own[0][0], own[-1][1], reached)
        inside = [hit for hit in found if low <= hit[0] and hit[1] <= reached]
        line, marked = marked_line(document.text, low, reached, inside)
        made.append(Snippet(line, marked, own[0][0], *place_at(document, own[0][0])))
    return made or [opening(document, _OPENING_LENGTH)]


def _surroundings(text: str, start: int, end: int, earliest: int) -> Span:
    """A span around another, of whole words."""
    low, high = min(start, max(start - _CONTEXT, earliest)), end + _CONTEXT
    if low and (gap := _GAP.search(text, low, start)):
        low = gap.end()
    if high < len(text):
        high = max((gap.start() for gap in _GAP.finditer(text, end, high)), default=high)
    return low, min(high, len(text))
