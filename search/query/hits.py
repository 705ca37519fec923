"""Finds where the phrases of a query stand in analysed text."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from repository.analysis.analyser import BATCH_CHARACTERS, Analysis, analyse
from repository.analysis.extra_words import grouped_numbers
from repository.analysis.languages import stems
from repository.analysis.subwords import subwords
from repository.analysis.tokens import fold, pieces
from repository.documents import Document
from repository.queries import Phrase, Query
from search.query.clauses import wanted_phrases

Span = tuple[int, int]
_OVERLAP = 2000  # characters by which a phrase may run on from one piece of a long text into the next
_BETWEEN_WORDS, _LOCATING_WORDS = r"[\W_]+", 5
_GROUP = 3  # digits


def hits(document: Document, query: Query) -> list[Span]:
    """The offsets of the hits in the document's text, in order and apart."""
    if not (phrases := text_phrases(query)):
        return []
    spans: list[Span] = []
    for start, end in pieces(document.text, BATCH_CHARACTERS):
        piece = Document("", "", document.text[start : end + _OVERLAP], language=document.language)
        analysis = analyse([piece])
        for firsts, lasts in find_phrases([piece], analysis, phrases):
            own = np.stack((analysis.tokens.starts[firsts], analysis.tokens.ends[lasts])) + start - 1
            spans += zip(*own[:, own[0] < end].tolist(), strict=True)
    return merged_spans(spans)


def locate(excerpt: str, text: str) -> Span | None:
    """Where an excerpt stands in a text, whatever their spaces and punctuation.

    The text may have more inside it, such as a page's footer. The span then runs on from the excerpt's first words.
    """
    words = re.findall(r"[^\W_]+", excerpt)
    if words and (whole := re.search(_BETWEEN_WORDS.join(words), text)):
        return whole.span()
    start = re.search(_BETWEEN_WORDS.join(words[:_LOCATING_WORDS]), text) if words else None
    return start and (start.start(), min(start.start() + len(excerpt), len(text)))


def text_phrases(query: Query) -> list[Phrase]:
    return [phrase for phrase in wanted_phrases(query) if not phrase.in_title]


def find_phrases(
    documents: Sequence[Document], analysis: Analysis, phrases: list[Phrase]
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each phrase, the positions in the analysis of each hit's first and last word. Documents have no titles."""
    vocabulary = _Vocabulary(analysis)
    found = []
    for phrase in phrases:
        last = len(phrase.words) - 1
        fits = [
            vocabulary.fitting(word, phrase.prefix and at == last, not last) for at, word in enumerate(phrase.words)
        ]
        firsts = runs(np.flatnonzero(fits[0][analysis.senses]), len(fits), analysis.tokens.bounds)
        for offset in range(1, len(fits)):
            firsts = firsts[fits[offset][analysis.senses[firsts + offset]]]
        spans = np.stack((firsts, firsts + last))
        if not last and phrase.words[0].isdigit() and len(phrase.words[0]) > _GROUP:
            spans = np.unique(np.hstack((spans, _in_groups(documents, analysis, phrase.words[0]))), axis=1)
        found.append((spans[0], spans[1]))
    return found


def runs(firsts: np.ndarray, length: int, bounds: np.ndarray) -> np.ndarray:
    """Those of some positions at which a run of words fits within its document."""
    return firsts[firsts + length <= bounds[np.searchsorted(bounds, firsts, "right")]]


def merged_spans(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that touch or overlap joined."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


class _Vocabulary:
    """The different words of an analysis, each in the language of its documents."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        doc_ids = np.zeros(len(analysis.folded), np.intp)
        doc_ids[analysis.senses] = np.repeat(np.arange(len(analysis.languages)), np.diff(analysis.tokens.bounds))
        self._languages = list(map(analysis.languages.__getitem__, doc_ids.tolist()))

    def fitting(self, word: str, is_prefix: bool, or_part: bool) -> np.ndarray:
        """Whether each is an inflection of a word, or starts with a prefix. With `or_part`, one of its parts may."""
        analysis = self._analysis
        stem = {language: word if is_prefix else stems([word], language)[0] for language in set(analysis.languages)}
        if is_prefix:
            fits = [folded.startswith(word) for folded in analysis.folded]
        else:
            fits = [own == stem[language] for own, language in zip(analysis.stems, self._languages, strict=True)]
        opening = word[: min(3, *map(len, stem.values()))]  # which stemming leaves alone
        for sense in (
            at for at, folded in enumerate(analysis.folded) if or_part and opening in folded and not fits[at]
        ):
            language = self._languages[sense]
            if parts := list(map(fold, subwords(analysis.spellings[sense], language))):
                starts = any(part.startswith(word) for part in parts)
                fits[sense] = starts if is_prefix else stem[language] in stems(parts, language)
        return np.array(fits, bool)


def _in_groups(documents: Sequence[Document], analysis: Analysis, digits: str) -> np.ndarray:
    """The first and last words of a number wherever it is written in groups of thousands."""
    tokens, found = analysis.tokens, []
    for document, first, last in zip(documents, tokens.bounds, tokens.bounds[1:], strict=False):
        spans = (span for span, number in grouped_numbers(f"\n{document.text}") if number == digits)
        found += [first + np.searchsorted(tokens.starts[first:last], span) - (0, 1) for span in spans]
    return np.array(found, np.intp).reshape(-1, 2).T
