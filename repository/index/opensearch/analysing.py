"""Analyses documents into the tokens that are sent to the cluster: the slow part of saving, done in a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from repository.analysis.analyser import BOILERPLATE, HEADING, QUOTED, TITLE, Analysis
from repository.analysis.extra_words import analysed_with_extras
from repository.documents import Document
from repository.index.opensearch.terms import FORM, SHORT_WORD, STEM, abbreviated

_HEADING_REPEATS = 2
"""Headings and file names are indexed so many more times, so that BM25 counts their words more."""


@dataclass
class AnalysedText:
    """A document's tokens, joined by spaces."""

    language: str = ""
    words: bytes = b""
    """As in `Entry.words`."""
    title: str = ""
    text: str = ""
    extras: list[str] = field(default_factory=list)
    """Further runs of tokens that find the document. No phrase reaches from one into the next."""
    long_words: set[str] = field(default_factory=set)


def prepare(documents: Sequence[Document]) -> list[AnalysedText]:
    analysed = [AnalysedText() for _ in documents]
    for doc_ids, analysis, is_extra in analysed_with_extras(documents):
        tokens, flags = _tokens(analysis), analysis.words["flags"]
        is_long = (np.fromiter(map(len, analysis.folded), int) > SHORT_WORD)[analysis.senses]
        spans = pairwise(analysis.tokens.bounds.tolist())
        for doc_id, language, words, (start, end) in zip(
            doc_ids, analysis.languages, analysis.packed(), spans, strict=True
        ):
            own = analysed[doc_id]
            body = start + np.count_nonzero(flags[start:end] & TITLE)
            title = " ".join(tokens[start:body])
            own.long_words.update(analysis.folded[sense] for sense in analysis.senses[start:end][is_long[start:end]])
            if is_extra:
                own.extras += [title] * (1 + _HEADING_REPEATS) + tokens[body:end]
            else:
                own.language, own.words, own.title = language, own.words + words, own.title + title
                own.text += " " + " ".join(tokens[body:end])
                own.extras += _headings(tokens[body:end], flags[body:end]) * _HEADING_REPEATS
    return analysed


def _tokens(analysis: Analysis) -> list[str]:
    """Each word's two terms, tagged by its zone."""
    pairs = [(abbreviated(form), abbreviated(stem)) for form, stem in zip(analysis.folded, analysis.stems, strict=True)]
    by_zone = [
        [f"{form_tag}{form}{stem_tag}{stem}" for form, stem in pairs]
        for form_tag, stem_tag in zip(FORM, STEM, strict=True)
    ]
    flags = analysis.words["flags"]
    zones = np.where(flags & BOILERPLATE, 2, np.where(flags & QUOTED, 1, 0))  # in the order of `Tags`
    return np.array(by_zone, object)[zones, analysis.senses].tolist()


def _headings(tokens: list[str], flags: np.ndarray) -> list[str]:
    in_heading = flags & (HEADING | QUOTED | BOILERPLATE) == HEADING
    if not in_heading.any():
        return []
    edges = np.flatnonzero(np.diff(in_heading, prepend=False, append=False))
    return [" ".join(tokens[start:end]) for start, end in edges.reshape(-1, 2).tolist()]
