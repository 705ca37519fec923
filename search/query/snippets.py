"""Cuts out of each document the line of text that shows a query's hits best."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from repository.analysis.analyser import (
    BATCH_CHARACTERS,
    BOILERPLATE,
    QUOTED,
    STOP,
    TITLE,
    WORD,
    Analysis,
    analyse,
    excerpt,
    full_text,
    terms,
)
from repository.analysis.languages import stems
from repository.analysis.tokens import first_words, pieces
from repository.documents import Document, Entry
from repository.queries import Phrase, Query
from search.query.hits import Span, find_phrases, merged_spans, runs, text_phrases
from search.query.places import place_at

_LEAD, _LENGTH = 50, 200  # characters before the first hit, and in all
_MAX_CLOSING = 10  # characters of punctuation that a snippet keeps at the end of a text
_NEAR = 20  # words within which hits share a snippet
_FIRST_REGION, _GROWTH = 1500, 5  # characters analysed at first, and how many times more each time after
_STOP_WORD_WEIGHT, _BOILERPLATE_WEIGHT, _QUOTED_WEIGHT = 1 / 16, 1 / 16, 0.6
_GAPS = re.compile(r"\s+")
_GAPS_IN_MAIL = re.compile(r"(?:\n[ \t>]*|\s)+")  # with the marks that start a quoted line


@dataclass(frozen=True)
class Snippet:
    text: str
    """One line: around the best hit or, where the text has none, from the start of its body."""
    hits: tuple[Span, ...] = ()
    """Offsets in `text`."""
    offset: int = 0
    """Of the best hit in the document's text."""
    page: int | None = None
    """The number of its page, slide or sheet, from 1."""
    place: str = ""
    """Such as "page 3", "slide 2" or "sheet Costs"."""
    by_meaning: bool = False
    """Whether it is the place that is nearest to the query in meaning."""


def snippets(documents: Sequence[Document], query: Query, entries: Sequence[Entry] | None = None) -> list[Snippet]:
    """A snippet for each document. Their entries, if given, show where in a long text to look."""
    found: dict[int, Snippet] = {}
    if phrases := text_phrases(query):
        regions = {at: _regions(each.text) for at, each in enumerate(documents)}
        for at, likely in _likely_regions(documents, entries, phrases).items() if entries is not None else ():
            regions[at] = chain([likely], regions[at])
        while pending := {at: span for at, spans in regions.items() if at not in found and (span := next(spans, None))}:
            found |= _in_regions(documents, pending, phrases)
    return [found.get(at) or opening(document) for at, document in enumerate(documents)]


def _regions(text: str) -> Iterator[Span]:
    """Ever longer spans that cover a text. Each runs a snippet's length into the next."""
    start, size = 0, _FIRST_REGION
    while start < len(text):
        end = _piece_end(text, start, size)
        yield start, _piece_end(text, end, 2 * _LENGTH)
        start, size = end, min(size * _GROWTH, BATCH_CHARACTERS)


def _piece_end(text: str, start: int, size: int) -> int:
    return start + next(pieces(text[start : start + size + 1].replace("\n", " "), size))[1]


def _likely_regions(documents: Sequence[Document], entries: Sequence[Entry], phrases: list[Phrase]) -> dict[int, Span]:
    """Where each long text's best hit seems to be. Stored words are hashes, so the text itself has the last word."""
    long = [at for at, document in enumerate(documents) if len(document.text) > _FIRST_REGION]
    words = np.frombuffer(b"".join(entries[at].words for at in long), WORD)
    bounds = np.cumsum([0, *(len(entries[at].words) // WORD.itemsize for at in long)])
    languages = {documents[at].language for at in long}
    candidates = []
    for phrase in (phrase for phrase in phrases if languages and not phrase.prefix):
        hashes = np.array([terms(stems(list(phrase.words), language)) for language in languages])
        firsts = runs(np.flatnonzero(np.isin(words["term"], hashes[:, 0])), len(phrase.words), bounds)
        for offset in range(1, len(phrase.words)):
            firsts = firsts[np.isin(words["term"][firsts + offset], hashes[:, offset])]
        candidates.append((phrase, firsts[words["flags"][firsts] & TITLE == 0]))

    regions = {}
    for number, word in _best_hits(words["flags"], bounds, candidates).items():
        document, word = documents[long[number]], word - bounds[number]
        starts = first_words(full_text(document), word + 1)[0] - len(document.title) - 1
        if word < len(starts):
            start = max(0, int(starts[np.searchsorted(starts, starts[word] - _LEAD)]))
            regions[long[number]] = start, _piece_end(document.text, start, 2 * _LENGTH)
    return regions


def _in_regions(documents: Sequence[Document], regions: dict[int, Span], phrases: list[Phrase]) -> dict[int, Snippet]:
    """The snippets of those documents that have a hit in their region."""
    found, indices = {}, list(regions)
    filled = np.cumsum([end - start for start, end in regions.values()]) // BATCH_CHARACTERS
    for first, last in pairwise([*np.unique(filled, return_index=True)[1].tolist(), len(indices)]):
        batch = indices[first:last]
        parts = [_region(documents[at], *regions[at]) for at in batch]
        analysis = analyse(parts)
        spans = find_phrases(parts, analysis, phrases)
        firsts, lasts = np.unique(np.hstack(spans), axis=1)
        candidates = [(phrase, starts) for phrase, (starts, _) in zip(phrases, spans, strict=True)]
        for number, word in _best_hits(analysis.words["flags"], analysis.tokens.bounds, candidates).items():
            at = batch[number]
            found[at] = _around(documents[at], regions[at][0] - 1, analysis, number, word, firsts, lasts)
    return found


def _region(document: Document, start: int, end: int) -> Document:
    """A span of its text, with its zones and without its title."""
    part = excerpt(document, start, end)
    return Document("", "", part.text, language=part.language, zones=part.zones)


def _best_hits(flags: np.ndarray, bounds: np.ndarray, candidates: list[tuple[Phrase, np.ndarray]]) -> dict[int, int]:
    """For each document with hits, the first of those that have the most of the query's phrases soon after them."""
    firsts = np.unique(np.concatenate([np.zeros(0, np.intp), *(starts for _, starts in candidates)]))
    doc_ids = np.searchsorted(bounds, firsts, "right") - 1
    reach = np.minimum(firsts + _NEAR, bounds[doc_ids + 1])
    worth = np.zeros(len(firsts))
    for phrase, starts in candidates:
        is_stop_word = len(phrase.words) == 1 and (flags[starts[:1]] & STOP).any()
        is_near = np.searchsorted(starts, reach) > np.searchsorted(starts, firsts)
        worth += is_near * (_STOP_WORD_WEIGHT if is_stop_word else 1)
    worth[flags[firsts] & BOILERPLATE > 0] *= _BOILERPLATE_WEIGHT
    worth[flags[firsts] & QUOTED > 0] *= _QUOTED_WEIGHT
    order = np.lexsort((-worth, doc_ids))
    numbers, best = np.unique(doc_ids[order], return_index=True)
    return dict(zip(numbers.tolist(), firsts[order][best].tolist(), strict=True))


def _around(
    document: Document, shift: int, analysis: Analysis, number: int, word: int, firsts: np.ndarray, lasts: np.ndarray
) -> Snippet:
    """The snippet at a word of one analysed region. `shift` turns the region's offsets into the document's."""
    tokens = analysis.tokens
    begin, end = max(tokens.bounds[number], word - _LEAD), min(tokens.bounds[number + 1], word + _LENGTH)
    starts, ends = tokens.starts[begin:end] + shift, tokens.ends[begin:end] + shift
    offset = int(starts[word - begin])
    is_boilerplate = analysis.words["flags"][begin:end] & BOILERPLATE > 0
    edges = np.flatnonzero(is_boilerplate <= is_boilerplate[word - begin])  # it neither starts nor ends in a menu
    first = int(edges[starts[edges].searchsorted(offset - _LEAD)])
    last = max(word - begin, int(edges[max(0, ends[edges].searchsorted(starts[first] + _LENGTH, "right") - 1)]))
    low, high = int(starts[first]), int(min(ends[last], starts[first] + 2 * _LENGTH))
    shown = slice(*firsts.searchsorted((begin + first, begin + last + 1)))
    hit_ends = np.minimum(ends[np.minimum(lasts[shown] - begin, last)], high)

    spans = zip(starts[firsts[shown] - begin].tolist(), hit_ends.tolist(), strict=True)
    line, marked = marked_line(document, low, high, merged_spans(spans))
    return Snippet(line, marked, offset, *place_at(document, offset))


def marked_line(document: Document, low: int, high: int, spans: list[Span]) -> tuple[str, tuple[Span, ...]]:
    """A span of a text on one line, with "…" where words were cut off, and where some spans within it now lie."""
    text, gaps = document.text, _GAPS_IN_MAIL if document.type == "email" else _GAPS
    line, marked = "…" * any(map(str.isalnum, text[max(0, low - _LENGTH) : low][::-1])), []
    for start, stop in spans:
        line += gaps.sub(" ", text[low:start])
        hit = gaps.sub(" ", text[start:stop])
        marked.append((len(line), len(line) + len(hit)))
        line, low = line + hit, stop
    is_whole = len(text) - high < _MAX_CLOSING and not any(map(str.isalnum, text[high:]))
    return line + gaps.sub(" ", text[low:].rstrip() if is_whole else f"{text[low:high]}…"), tuple(marked)


def opening(document: Document, length: int = _LENGTH) -> Snippet:
    """The start of the text without its title, boilerplate and quotations or, if that leaves nothing, with them."""
    kept, at, room = [], 0, 10 * length
    left_out = sorted((zone.start, zone.end) for zone in document.zones if zone.kind != "heading")
    for start, end in (*left_out, (len(document.text), 0)):
        if room > 0 and any(map(str.isalnum, part := document.text[at : min(start, at + room)])):
            kept.append(part)
            room -= len(part)
        at = max(at, end)
    line = " ".join((" … ".join(kept) or document.text[: 10 * length]).split())
    title = " ".join(document.title.split())
    if title and line.startswith(f"{title} ") and not line[len(title) + 1].islower():  # a heading, not a sentence
        line = line.removeprefix(title).lstrip(" …") or line
    end = next(pieces(line, length))[1]
    return Snippet(line[:end] + "…" * (end < len(line)), (), 0, *place_at(document, 0))
