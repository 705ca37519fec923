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
    blocks = [zone for zone in skipped if in_body and "\n" in document.text[zone.start : zone.end + 1]]
    made, reached = [], 0
    for own in sorted(best[:_MAX_PASSAGES]):
        if not (own := [hit for hit in own if hit[0] >= reached]):
            continue
        start, end = own[0][0], own[-1][1]
        earliest = max([reached, *(zone.end for zone in blocks if zone.end <= start)])
        latest = min([len(document.text), *(zone.start for zone in blocks if zone.start >= end)])
        low, reached = _surroundings(document.text, start, end, earliest, latest)
        line, marked = marked_line(
            document, low, reached, [hit for hit in found if low <= hit[0] and hit[1] <= reached]
        )
        made.append(Snippet(line, marked, start, *place_at(document, start)))
    return made or [opening(document, _OPENING_LENGTH)]


def _surroundings(text: str, start: int, end: int, earliest: int, latest: int) -> Span:
    """A span of whole words around another, within limits."""
    low, high = max(start - _CONTEXT, earliest), min(end + _CONTEXT, latest)
    if low > earliest and (gap := _GAP.search(text, low, start)):
        low = gap.end()
    if high < latest:
        high = max((gap.start() for gap in _GAP.finditer(text, end, high)), default=high)
    return start - len(text[low:start].lstrip()), end + len(text[end:high].rstrip())
