"""The index at one moment: its segments joined into one numbering of documents, and the words that they hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from repository.analysis.languages import stems
from repository.index.whoosh.whoosh_format import SegmentReader


@dataclass(frozen=True)
class OpenSegment:
    reader: SegmentReader
    rows: np.ndarray
    """A `postings.INDEXED` for each document, deleted or not."""


@dataclass(frozen=True)
class Occurrences:
    """How often a word is in each document of the index, and how often in its title."""

    anywhere: np.ndarray
    title: np.ndarray


class Index:
    """Every array has a place for each indexed document. Statistics count only those that are `live`."""

    def __init__(self, segments: Sequence[OpenSegment], rows: np.ndarray, stored: np.ndarray) -> None:
        self._segments = segments
        self._offsets = np.cumsum([0, *(len(segment.rows) for segment in segments)]).tolist()
        self.numbers = np.ascontiguousarray(rows["number"])
        self.order = np.ascontiguousarray(rows["order"])
        self.live = np.isin(self.numbers, stored)
        self.size = int(self.live.sum())
        self.text_length, self.title_length = (self._relative(rows[name]) for name in ("length", "title"))
        codes, self.language_of = np.unique(np.ascontiguousarray(rows["language"]).view("<u8"), return_inverse=True)
        self.languages = [code.decode() for code in codes.view("S8")]

    def _relative(self, lengths: np.ndarray) -> np.ndarray:
        total = int(lengths[self.live].sum())
        return lengths * (self.size / total if total else 0.0)

    def inflected(self, word: str) -> Occurrences:
        """Of the words that have this one's stem, in the language of the document that holds them."""
        by_stem: dict[str, list[str]] = {}
        for language in self.languages:
            by_stem.setdefault(stems([word], language)[0], []).append(language)
        languages_of: dict[str, set[str]] = {}
        for stem, languages in by_stem.items():
            languages_of.setdefault(stem, set()).update(each for each in languages if stems([stem], each) == [stem])
            for term in self._terms("stem", f"{stem}\0"):
                _, language, form = term.split("\0")
                if language in languages:
                    languages_of.setdefault(form, set()).add(language)
        alike: dict[frozenset[str], list[str]] = {}
        for form, held_in in languages_of.items():
            alike.setdefault(frozenset(held_in), []).append(form)
        total = self.exactly([])
        for shared, forms in alike.items():
            found = self.exactly(forms)
            counted = np.array([language in shared for language in self.languages], bool)[self.language_of]
            total = Occurrences(total.anywhere + found.anywhere * counted, total.title + found.title * counted)
        return total

    def exactly(self, words: Iterable[str]) -> Occurrences:
        return Occurrences(
            *(
                self._count(field, [[w for w in words if segment.reader.has(field, w)] for segment in self._segments])
                for field in ("all", "title")
            )
        )

    def prefixed(self, prefix: str) -> Occurrences:
        return Occurrences(
            *(
                self._count(field, [segment.reader.starting(field, prefix) for segment in self._segments])
                for field in ("all", "title")
            )
        )

    def words_starting(self, prefix: str) -> set[str]:
        """Some may be left from deleted documents."""
        return self._terms("all", prefix)

    def has(self, word: str) -> bool:
        return any(segment.reader.has("all", word) for segment in self._segments)

    def _terms(self, field: str, prefix: str) -> set[str]:
        return {term for segment in self._segments for term in segment.reader.starting(field, prefix)}

    def _count(self, field: str, terms: Sequence[Sequence[str]]) -> np.ndarray:
        counts = np.zeros(len(self.live))
        for segment, offset, own in zip(self._segments, self._offsets, terms, strict=False):
            if own:
                size = len(segment.rows)
                counts[offset : offset + size] = np.bincount(*segment.reader.postings(field, own), size)
        return counts * self.live
