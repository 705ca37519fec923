"""Reads how the documents themselves spell some phrases."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from repository.analysis.analyser import BREAK, CAPITAL, TITLE
from repository.analysis.tokens import first_words
from repository.documents import Document
from search.features.token_stream import TokenStream, joined
from search.labels.usage import Usage

Fetch = Callable[[np.ndarray], list[Document]]
"""Reads the documents that are some rows of a token stream."""
_CHARACTERS_A_WORD = 9
_MAX_SURROUNDINGS = 60  # characters on either side
_DOUBTFUL_VOTE = 0.3


class Spelling(NamedTuple):
    text: str
    surroundings: str
    """The text with what touches it, up to the white space on either side."""


def usual_occurrences(usage: Usage) -> np.ndarray:
    """For each candidate, where its commonest spelling starts: the occurrence that is quickest to reach."""
    words, attached = usage.words, usage.attached_left | usage.attached_right
    first = words.forms[usage.starts] + (usage.first & CAPITAL)
    last = words.forms[usage.ends - 1] + (usage.last & CAPITAL)
    spellings = np.unique(usage.candidates << 32 | joined(first, last + attached), return_inverse=True)[1]
    # A capital proves little in a title or after a full stop.
    doubtful = (usage.first & CAPITAL > 0) & (usage.first & (TITLE | BREAK) > 0)
    votes = np.bincount(spellings, np.where(doubtful, _DOUBTFUL_VOTE, 1) * usage.weights)[spellings]
    is_rarer = votes < np.maximum.reduceat(votes, usage.firsts)[usage.candidates]
    faults = 2 * is_rarer + (usage.first & TITLE > 0)  # a title may be all in capitals
    # The least of these packed numbers has the fewest faults and then the earliest position, and ends in its place.
    costs = faults << 56 | (usage.starts - words.bounds[words.doc_ids[usage.starts]]) << 32 | usage.starts
    return np.minimum.reduceat(costs, usage.firsts) & 0xFFFFFFFF


def spell(words: TokenStream, starts: np.ndarray, ends: np.ndarray, fetch: Fetch) -> list[Spelling]:
    """The phrases that lie between some places. One whose document has gone is empty."""
    if not len(starts):
        return []
    rows, row_of = np.unique(words.doc_ids[starts], return_inverse=True)
    firsts, lasts = words.positions(starts), words.positions(ends - 1) + words.widths[ends - 1] - 1
    needed = np.zeros(len(rows), np.intp)
    np.maximum.at(needed, row_of, lasts + 5)
    text, word_starts, word_ends, bounds = _openings(fetch(rows), needed)
    there = lasts < np.diff(bounds)[row_of]
    spans = np.zeros((2, len(starts)), np.intp)
    spans[:, there] = word_starts[(bounds[row_of] + firsts)[there]], word_ends[(bounds[row_of] + lasts)[there]]
    return [_spelling(text, start, end) for start, end in spans.T.tolist()]


def _openings(documents: list[Document], counts: np.ndarray) -> tuple[str, np.ndarray, np.ndarray, np.ndarray]:
    """Joins at least the first `counts` words of documents, to tokenise them in one call.

    Returns the text, where its words start and end, and the bounds that divide them by document.
    """
    reach = counts * _CHARACTERS_A_WORD + 20
    while True:
        texts = [f"{d.title}\n{d.text[:end]}" for d, end in zip(documents, reach.tolist(), strict=True)]
        whole = "\n".join(texts)
        starts, ends = first_words(whole, len(whole))
        bounds = np.searchsorted(starts, np.cumsum([0, *(len(text) + 1 for text in texts)]))
        short = (np.diff(bounds) < counts) & (reach < [len(document.text) for document in documents])
        if not short.any():
            return whole, starts, ends, bounds
        reach[short] *= 4


def _spelling(text: str, start: int, end: int) -> Spelling:
    if start == end:
        return Spelling("", "")
    phrase = " ".join(text[start:end].replace("\u00ad", "").split())
    before = text[max(start - _MAX_SURROUNDINGS, 0) : start + 1].rsplit(maxsplit=1)[-1][:-1]
    after = text[end - 1 : end + _MAX_SURROUNDINGS].split(maxsplit=1)[0][1:]
    return Spelling(phrase, before + phrase + after)
