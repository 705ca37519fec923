"""Finds the documents that have nearly the same text as another, and nothing of their own to say."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from repository.analysis.analyser import BOILERPLATE, QUOTED, WORD, first_packed
from repository.documents import Entry
from search.features.token_stream import among, joined

_BINS = 64
_EMPTY = np.uint32(0xFFFFFFFF)
_SKETCHED_WORDS = 600  # from a document's start
_BATCH = 1000
_MIN_VOTES = 1 / 8  # the share of a sketch that an earlier one must be the first to have
_NEW_PASSAGE = 12  # trigrams in a row that the other document lacks


class _Limits(NamedTuple):
    min_overlap: float
    """Of two sketches, for the documents to be compared in full."""
    min_jaccard: float
    """Of their trigrams."""
    max_new: tuple[float, float]
    """The share of each document that may be in new passages."""


_SAME_TYPE = _Limits(0.6, 0.8, (0, 0))
_ACROSS_TYPES = _Limits(0.25, 0.5, (0.1, 0.1))  # a page's source has markup all through it, and comments
_PAGE_AND_SOURCE = _Limits(0, 0.4, (0.5, 0.1))  # the page also has what its source includes from other files
_SOURCE_TYPES = {"markdown", "rst", "text"}
_SUFFIXES = re.compile(r"(?:\.(?:x?html?|txt|rst|md|markdown|adoc))+$", re.IGNORECASE)


def first_near_duplicates(entries: Sequence[Entry], documents: Sequence[bytes]) -> np.ndarray:
    """For each document, given with its words, the first of its near-duplicates: itself, if no earlier one is."""
    pairs = [(max(pair), min(pair), pair, _PAGE_AND_SOURCE) for pair in _namesakes(entries)]
    for later, earlier, overlap in _candidates(documents):
        limits = _SAME_TYPE if entries[later].type == entries[earlier].type else _ACROSS_TYPES
        if overlap >= limits.min_overlap and _voice(entries[later]) == _voice(entries[earlier]):
            pairs.append((later, earlier, (later, earlier), limits))
    found = np.arange(len(documents))
    for later, earlier, (one, other), limits in sorted(pairs):
        if found[later] == later and _alike(documents[one], documents[other], limits):
            found[later] = found[earlier]
    return found


def _namesakes(entries: Sequence[Entry]) -> list[tuple[int, int]]:
    """The pairs of a page and a plain file that alone have some file name, less its suffixes."""
    types = {entry.type for entry in entries}
    if "html" not in types or types.isdisjoint(_SOURCE_TYPES):
        return []
    named: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for index, entry in enumerate(entries):
        if entry.type == "html" or entry.type in _SOURCE_TYPES:
            named[_SUFFIXES.sub("", posixpath.basename(entry.id))][entry.type != "html"].append(index)
    return [(pages[0], sources[0]) for pages, sources in named.values() if len(pages) == len(sources) == 1]


def _candidates(documents: Sequence[bytes]) -> list[tuple[int, int, float]]:
    """The pairs whose MinHash sketches overlap, ascending: the later document, the earlier, and their share."""
    count = len(documents)
    sketches = np.vstack([_sketches(documents[start : start + _BATCH]) for start in range(0, count, _BATCH)])
    filled = sketches != _EMPTY
    packed = np.sort(sketches[filled].astype(np.uint64) << 32 | np.nonzero(filled)[0].astype(np.uint64))
    doc_ids = packed.astype(np.uint32).astype(np.int64)
    repeated = np.append(False, packed[1:] >> 32 == packed[:-1] >> 32)[: len(packed)]
    # Each is paired only with the first holders of its hashes, so that many copies cost no more than few.
    firsts = doc_ids[np.maximum.accumulate(np.where(repeated, 0, np.arange(len(packed))))]
    pairs, votes = np.unique(doc_ids[repeated] * count + firsts[repeated], return_counts=True)
    later, earlier = np.divmod(pairs[votes >= _MIN_VOTES * filled.sum(axis=1)[pairs // count]], count)
    either = filled[later] | filled[earlier]
    overlaps = ((sketches[later] == sketches[earlier]) & either).sum(axis=1) / either.sum(axis=1)
    return list(zip(later.tolist(), earlier.tolist(), overlaps.tolist(), strict=True))


def _sketches(documents: Sequence[bytes]) -> np.ndarray:
    """One-permutation MinHash: the least hash of a document's own trigrams in each of some bins."""
    openings = [first_packed(words, _SKETCHED_WORDS) for words in documents]
    words = np.frombuffer(b"".join(openings), WORD)
    doc_ids = np.repeat(np.arange(len(documents), dtype=np.int32), [len(own) // WORD.itemsize for own in openings])
    own = words["flags"] & (BOILERPLATE | QUOTED) == 0
    hashes, doc_ids = _trigrams(words["term"].compress(own)), doc_ids[own]
    cells = doc_ids[2:] * _BINS + (hashes % _BINS).astype(np.int32)
    hashes[doc_ids[2:] != doc_ids[:-2]] = _EMPTY
    sketches = np.full(len(documents) * _BINS, _EMPTY)
    np.minimum.at(sketches, cells, hashes)
    return sketches.reshape(-1, _BINS)


def _alike(words: bytes, other_words: bytes, limits: _Limits) -> bool:
    """Whether two documents share most of their own words, and neither has passages that the other lacks."""
    first, second = np.frombuffer(words, WORD), np.frombuffer(other_words, WORD)
    pairs = (first, second), (second, first)
    if any(_share_of_new_passages(*pair) > most for pair, most in zip(pairs, limits.max_new, strict=True)):
        return False
    own, other = (np.unique_counts(_trigrams_without(each, BOILERPLATE | QUOTED)).values for each in (first, second))
    shared = np.count_nonzero(among(own, other))
    return bool(shared >= limits.min_jaccard * (len(own) + len(other) - shared))


def _voice(entry: Entry) -> tuple[tuple[str, ...], ...]:
    """Who sent a mail, and in answer to what. A reply may quote a whole message without marking it."""
    if entry.type != "email":
        return ()
    return entry.fields.get("author", ()), entry.fields.get("references", ())[-1:]


def _share_of_new_passages(words: np.ndarray, other: np.ndarray) -> float:
    known = among(_trigrams_without(words, BOILERPLATE), _trigrams(other["term"]))
    runs = np.diff(np.flatnonzero(np.concatenate(([True], known, [True])))) - 1
    return float(runs[runs >= _NEW_PASSAGE].sum() / max(len(known), 1))


def _trigrams_without(words: np.ndarray, flags: int) -> np.ndarray:
    return _trigrams(words["term"][words["flags"] & flags == 0])


def _trigrams(terms: np.ndarray) -> np.ndarray:
    return joined(joined(terms[:-2], terms[1:-1]), terms[2:])
