"""Reads how the documents themselves spell some phrases."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from repository.analysis.analyser import BREAK, CAPITAL, TITLE
from repository.analysis.tokens import first_words
from repository.documents import Document
from search.features.token_stream import TokenStream, joined

Fetch = Callable[[np.ndarray], list[Document]]
_CHARACTERS_A_WORD = 9
_REST_OF_IDENTIFIER = re.compile(r"_\w+")


def usual_occurrences(words: TokenStream, places: np.ndarray, phrases: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """For each phrase, numbered from 0, the occurrence of its commonest spelling that is quickest to reach."""
    ends = places + lengths[phrases] - 1
    first, last = words.flags[places], words.flags[ends]
    shapes = joined(words.forms[places] + (first & CAPITAL), words.forms[ends] + (last & CAPITAL))
    spellings = np.unique(phrases.astype(np.int64) << 32 | shapes, return_inverse=True)[1]
    # A capital proves little in a title or after a full stop.
    votes = np.bincount(spellings, np.where((first & CAPITAL > 0) & (first & (TITLE | BREAK) > 0), 0.3, 1))
    order = np.lexsort((words.positions(places), spellings, -votes[spellings], phrases))
    return places[order[np.searchsorted(phrases[order], np.arange(len(lengths)))]]


def spell(words: TokenStream, places: np.ndarray, lengths: Sequence[int], fetch: Fetch) -> list[str]:
    """The text of the phrases that start at some places: empty for one whose document has gone."""
    rows, row_of = np.unique(words.doc_ids[places], return_inverse=True)
    firsts = words.positions(places)
    lasts = firsts + lengths - 1
    needed = np.zeros(len(rows), np.intp)
    np.maximum.at(needed, row_of, lasts + 5)
    documents = fetch(rows)
    reach = needed * _CHARACTERS_A_WORD + 20
    while True:
        texts = [f"{d.title}\n{d.text[:end]}" for d, end in zip(documents, reach.tolist(), strict=True)]
        whole = "\n".join(texts)
        starts, ends = first_words(whole, len(whole))
        bounds = np.searchsorted(starts, np.cumsum([0, *(len(text) + 1 for text in texts)]))
        short = (np.diff(bounds) < needed) & (reach < [len(document.text) for document in documents])
        if not short.any():
            break
        reach[short] *= 4
    there = lasts < np.diff(bounds)[row_of]
    spans = np.zeros((2, len(places)), np.intp)
    spans[:, there] = starts[(bounds[row_of] + firsts)[there]], ends[(bounds[row_of] + lasts)[there]]
    spelt = [_whole(whole, start, end) for start, end in spans.T.tolist()]
    return [" ".join(text.replace("\u00ad", "").split()) for text in spelt]


def _whole(text: str, start: int, end: int) -> str:
    """A span of several words that ends inside an identifier takes in the rest of it."""
    rest = _REST_OF_IDENTIFIER.match(text, end) if " " in text[start:end] else None
    return text[start : rest.end() if rest else end]
