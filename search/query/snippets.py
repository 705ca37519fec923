"""Finds a query's hits in a document, and cuts out the line of text that shows them best."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from repository.analysis.analyser import BATCH_CHARACTERS, STOP, analyse, full_text
from repository.analysis.phrases import Words
from repository.analysis.tokens import first_words, pieces
from repository.documents import PAGE_BREAK, Document, Entry
from repository.queries import Phrase, Query
from search.query.parser import wanted_phrases

_LEAD, _LENGTH = 50, 200  # characters before the first hit, and in all
_NEAR = 20  # words within which hits share a snippet
_FIRST_HEAD = 3000
_SPACES = re.compile(r"\s+")
Span = tuple[int, int]


@dataclass(frozen=True)
class Snippet:
    text: str
    """One line: around the best hit or, where the text has none, from its start."""
    hits: tuple[Span, ...] = ()
    """Offsets in `text`."""
    page: int | None = None
    """Of a PDF, from 1."""


def hits(document: Document, query: Query) -> list[Span]:
    """The offsets of the hits in the document's text, in order and apart."""
    if not (phrases := _text_phrases(query)):
        return []
    spans = []
    for start, end in pieces(document.text, BATCH_CHARACTERS):
        piece = replace(document, title="", text=document.text[start : end + 10 * _LENGTH])  # a phrase may run on
        _, found, starts, ends = _analysed([piece], phrases)
        for phrase, at in found:
            own = np.stack((starts[at], ends[at + len(phrase.words) - 1])) + start - 1
            spans.append(own[:, own[0] < end])
    return _apart(*np.concatenate(spans, axis=1))


def snippets(documents: Sequence[Document], query: Query, entries: Sequence[Entry] | None = None) -> list[Snippet]:
    """A snippet for each document. Their entries, if given, spare analysing them again."""
    phrases = _text_phrases(query)
    if not phrases:
        return [_opening(document) for document in documents]
    if entries is not None and not any(phrase.prefix for phrase in phrases):  # stored words do not keep their spelling
        packed = [entry.words if document.text else b"" for document, entry in zip(documents, entries, strict=True)]
        words = Words(packed, [document.language for document in documents])
        found = [(phrase, _in_text(words, words.starts(phrase.words, len(phrase.words)))) for phrase in phrases]
        return _best(documents, words, found)
    return _from_heads(documents, phrases, _FIRST_HEAD)


def _from_heads(documents: Sequence[Document], phrases: list[Phrase], size: int) -> list[Snippet]:
    """Analyses the start of each text, and a longer start of those that have no hit there."""
    heads = [replace(each, text=each.text[: next(pieces(each.text, size))[1]]) for each in documents]
    filled = np.cumsum([len(head.text) for head in heads]) // BATCH_CHARACTERS
    made: list[Snippet] = []
    for start, end in pairwise([*np.unique(filled, return_index=True)[1].tolist(), len(heads)]):
        made += _best(documents[start:end], *_analysed(heads[start:end], phrases)[:2])
    if again := [at for at, snippet in enumerate(made) if not snippet.hits and len(documents[at].text) > size]:
        for at, snippet in zip(again, _from_heads([documents[at] for at in again], phrases, 5 * size), strict=True):
            made[at] = snippet
    return made


def _text_phrases(query: Query) -> list[Phrase]:
    return [phrase for phrase in wanted_phrases(query) if not phrase.in_title]


def _in_text(words: Words, starts: np.ndarray) -> np.ndarray:
    return starts[~words.in_title(starts)]


def _analysed(
    documents: Sequence[Document], phrases: list[Phrase]
) -> tuple[Words, list[tuple[Phrase, np.ndarray]], np.ndarray, np.ndarray]:
    """The documents' words, where among them each phrase starts, and the offsets of each word's start and end."""
    analysis = analyse(documents)
    words = Words(analysis.packed(), analysis.languages)
    found = []
    for phrase in phrases:
        whole = phrase.words[:-1] if phrase.prefix else phrase.words
        starts = words.starts(whole, len(phrase.words))
        if phrase.prefix:
            fits = np.array([word.startswith(phrase.words[-1]) for word in analysis.folded], bool)
            starts = starts[fits[analysis.senses[starts + len(whole)]]]
        found.append((phrase, _in_text(words, starts)))
    return words, found, analysis.tokens.starts, analysis.tokens.ends


def _best(documents: Sequence[Document], words: Words, found: list[tuple[Phrase, np.ndarray]]) -> list[Snippet]:
    """Starts each snippet at the first of the hits that have the most of the query's phrases soon after them."""
    firsts = np.concatenate([starts for _, starts in found])
    lengths = np.concatenate([np.full(len(starts), len(phrase.words)) for phrase, starts in found])
    order = np.argsort(firsts, kind="stable")
    firsts, lasts = firsts[order], (firsts + lengths - 1)[order]
    owners = words.owners(firsts)
    reach = np.minimum(firsts + _NEAR, words.bounds[owners + 1])
    worth = np.zeros(len(firsts))
    for phrase, starts in found:
        telling = len(phrase.words) > 1 or not (words.words["flags"][starts[:1]] & STOP).any()
        worth += (np.searchsorted(starts, reach) > np.searchsorted(starts, firsts)) * (1 if telling else 1 / 16)

    made = []
    bounds = np.searchsorted(owners, np.arange(len(documents) + 1)).tolist()
    for document, base, (start, end) in zip(documents, words.bounds.tolist(), pairwise(bounds), strict=False):
        if start == end:
            made.append(_opening(document))
            continue
        best = start + int(worth[start:end].argmax())
        near = slice(max(start, best - _LEAD), min(end, best + _LENGTH))
        made.append(_around(document, int(firsts[best]) - base, firsts[near] - base, lasts[near] - base))
    return made


def _around(document: Document, word: int, firsts: np.ndarray, lasts: np.ndarray) -> Snippet:
    """The snippet at a word of the document, given the first and last words of the hits near it."""
    text, title_end = full_text(document), len(document.title)
    starts, ends = first_words(text, word + _LENGTH)
    first = int(np.searchsorted(starts, max(starts[word] - _LEAD, title_end)))
    last = max(word, int(np.searchsorted(ends, starts[first] + _LENGTH, "right")) - 1)
    low, high = int(starts[first]), int(min(ends[last], starts[first] + 2 * _LENGTH))
    shown = (firsts >= first) & (firsts <= last)
    spans = _apart(starts[firsts[shown]], np.minimum(ends[np.minimum(lasts[shown], last)], high))

    line = "…" if first and ends[first - 1] > title_end else ""
    marked = []
    for start, end in spans:
        line += _SPACES.sub(" ", text[low:start])
        hit = _SPACES.sub(" ", text[start:end])
        marked.append((len(line), len(line) + len(hit)))
        line, low = line + hit, end
    whole = last + 1 == len(starts) and len(text) - high < 10
    line += _SPACES.sub(" ", text[low:].rstrip() if whole else f"{text[low:high]}…")
    return Snippet(line, tuple(marked), _page(document, int(starts[word]) - title_end - 1))


def _opening(document: Document) -> Snippet:
    text = document.text[: 10 * _LENGTH]
    line = " ".join(text.split())
    end = next(pieces(line, _LENGTH))[1]
    return Snippet(line[:end] + "…" * (end < len(line) or len(text) < len(document.text)), (), _page(document, 0))


def _page(document: Document, offset: int) -> int | None:
    return document.text.count(PAGE_BREAK, 0, offset) + 1 if document.type == "pdf" else None


def _apart(starts: np.ndarray, ends: np.ndarray) -> list[Span]:
    """The spans in order, with those that touch or overlap joined."""
    if not len(starts):
        return []
    order = np.argsort(starts, kind="stable")
    starts, ends = starts[order], np.maximum.accumulate(ends[order])
    breaks = np.flatnonzero(starts[1:] > ends[:-1])
    return list(
        zip([int(starts[0]), *starts[breaks + 1].tolist()], [*ends[breaks].tolist(), int(ends[-1])], strict=True)
    )
