"""Counts the words of documents, and gathers the counts into the fields of one index segment.

The fields `all` and `title` hold folded words, unstemmed, so that a prefix means what it says. The field `stem`
holds "stem, language, word" wherever a word differs from its stem, which leads a query to the other inflections.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import BinaryIO

import numpy as np

from repository.analysis.analyser import STOP, TITLE, Analysis, analysed
from repository.documents import Document
from repository.index.whoosh.whoosh_format import MAX_IN_SEGMENT, Aliases, Field, write_segment

INDEXED = np.dtype([("number", "<i8"), ("order", "<u8"), ("length", "<u4"), ("title", "<u4"), ("language", "S8")])
"""A segment's row for a document. Equal scores rank by `order`, a hash, which no history of changes affects."""

_POSTING = np.dtype([("word", "<u4"), ("document", "<u2"), ("all", "<u2"), ("title", "<u2")])
_WORD_WEIGHT = 8  # a distinct word takes the memory of this many postings


@dataclass(frozen=True)
class Counts:
    """The postings of a few documents, or of a piece of a long one, numbered within their batch."""

    words: list[str]
    stems: list[str]
    postings: np.ndarray


@dataclass(frozen=True)
class Prepared:
    """A batch of documents, analysed."""

    languages: list[str]
    words: list[bytes]
    rows: np.ndarray
    counts: list[Counts]


def prepare(documents: Sequence[Document]) -> Prepared:
    languages = [document.language for document in documents]
    packed: list[list[bytes]] = [[] for _ in documents]
    rows = np.zeros(len(documents), INDEXED)
    counts = []
    for owners, analysis in analysed(documents):
        for owner, language, words in zip(owners, analysis.languages, analysis.packed(), strict=True):
            languages[owner] = language
            packed[owner].append(words)
        owner_of = np.repeat(np.array(owners), np.diff(analysis.tokens.bounds))
        marks = analysis.words["flags"]
        rows["length"] += np.bincount(owner_of[marks & (STOP | TITLE) == 0], minlength=len(rows)).astype(np.uint32)
        rows["title"] += np.bincount(owner_of[marks & (STOP | TITLE) == TITLE], minlength=len(rows)).astype(np.uint32)
        counts.append(_counts(analysis, owner_of))
    whole = [b"".join(parts) for parts in packed]
    rows["language"] = [language.encode("ascii", "replace") for language in languages]
    rows["order"] = [
        zlib.crc32(words) << 32 | zlib.crc32(document.id.encode("utf-8", "surrogatepass"))
        for document, words in zip(documents, whole, strict=True)
    ]
    return Prepared(languages, whole, rows, counts)


def _counts(analysis: Analysis, owner_of: np.ndarray) -> Counts:
    numbers = dict(zip(dict.fromkeys(analysis.folded), count()))
    word_of = np.fromiter(map(numbers.__getitem__, analysis.folded), np.int64, len(analysis.folded))
    pairs = word_of[analysis.senses] << 16 | owner_of
    distinct, times = np.unique(pairs, return_counts=True)
    in_title = np.searchsorted(distinct, pairs[analysis.words["flags"] & TITLE > 0])
    postings = np.empty(len(distinct), _POSTING)
    postings["word"], postings["document"] = distinct >> 16, distinct & 0xFFFF
    postings["all"] = np.minimum(times, MAX_IN_SEGMENT)
    postings["title"] = np.minimum(np.bincount(in_title, minlength=len(distinct)), MAX_IN_SEGMENT)

    part_of = np.empty(len(analysis.folded), np.intp)
    part_of[analysis.senses] = np.repeat(np.arange(len(analysis.languages)), np.diff(analysis.tokens.bounds))
    senses = zip(analysis.stems, part_of.tolist(), analysis.folded, strict=True)
    stems = {f"{stem}\0{analysis.languages[part]}\0{word}" for stem, part, word in senses if stem != word}
    return Counts(list(numbers), list(stems), postings)


class SegmentBuilder:
    """Holds postings in memory until there are enough for a segment."""

    def __init__(self) -> None:
        self.count = 0
        self._postings_count = 0
        self._rows: list[np.ndarray] = []
        self._postings = [np.zeros(0, _POSTING)]
        # Numbers for words, with gaps: `setdefault` takes the next one whether or not the word is new.
        self._numbers: dict[str, int] = {}
        self._next = count()
        self._stems: set[str] = set()

    @property
    def weight(self) -> int:
        """The memory that writing the segment takes, in postings."""
        return self._postings_count + _WORD_WEIGHT * (len(self._numbers) + len(self._stems))

    def fits(self, documents: int) -> bool:
        return self.count + documents <= MAX_IN_SEGMENT

    def add(self, numbers: Sequence[int], prepared: Prepared) -> None:
        """Takes the batch's arrays over. `numbers` are its documents' numbers in the store, ascending."""
        prepared.rows["number"] = numbers
        self._rows.append(prepared.rows)
        for counts in prepared.counts:
            word_of = np.fromiter(map(self._numbers.setdefault, counts.words, self._next), np.uint32, len(counts.words))
            counts.postings["word"] = word_of[counts.postings["word"]]
            counts.postings["document"] += self.count
            self._postings.append(counts.postings)
            self._postings_count += len(counts.postings)
            self._stems.update(counts.stems)
        self.count += len(numbers)

    def rows(self) -> np.ndarray:
        return np.concatenate(self._rows)

    def write(self, terms_file: BinaryIO, postings_file: BinaryIO) -> None:
        """Uses the builder up."""
        words = sorted(self._numbers)
        place = np.empty(next(self._next), np.uint32)
        place[np.fromiter(map(self._numbers.__getitem__, words), np.intp, len(words))] = np.arange(len(words))
        stems = sorted(self._stems)
        targets = place[np.array([self._numbers[stem.rpartition("\0")[2]] for stem in stems], np.intp)]
        self._numbers, self._stems = {}, set()
        fields = [self._field(name, words, place) for name in ("all", "title")]
        self._postings = []
        write_segment(terms_file, postings_file, fields, Aliases("stem", stems, targets))

    def _field(self, name: str, words: list[str], place: np.ndarray) -> Field:
        # Word, document and count in one integer sort several times faster than records do.
        held = (postings[postings[name] > 0] if name == "title" else postings for postings in self._postings)
        keys = np.concatenate(
            [place[p["word"]].astype(np.uint64) << 32 | p["document"].astype(np.uint32) << 16 | p[name] for p in held]
        )
        keys.sort()
        weights = keys.astype(np.uint16)
        keys >>= 16
        if (repeated := keys[1:] == keys[:-1]).any():  # by the pieces of a long document
            starts = np.flatnonzero(np.concatenate(([True], ~repeated)))
            keys, weights = keys[starts], np.add.reduceat(weights, starts, dtype=np.uint32).clip(max=MAX_IN_SEGMENT)
        sizes = np.diff(np.searchsorted(keys, np.arange(len(words) + 1, dtype=np.uint64) << 16))
        used = np.flatnonzero(sizes)
        return Field(name, [words[word] for word in used.tolist()], sizes[used], keys.astype(np.uint16), weights)
