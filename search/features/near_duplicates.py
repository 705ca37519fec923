"""Finds the documents that have nearly the same text as another, and nothing of their own to say."""

from collections.abc import Sequence

import numpy as np

from repository.analysis.analyser import BOILERPLATE, QUOTED, WORD
from repository.documents import Entry
from search.features.token_stream import among, joined

_BINS = 64
_EMPTY = np.uint32(0xFFFFFFFF)
_SKETCHED_WORDS = 1000  # from a document's start
_BATCH = 1000
_MIN_SHARED_BINS = 1 / 4  # for a pair to be compared in full
_MIN_JACCARD, _MIN_JACCARD_ACROSS_TYPES = 0.8, 0.5  # of their trigrams. A page's source has markup all through it
_NEW_PASSAGE = 12  # trigrams in a row that the other document lacks
_MAX_NEW_ACROSS_TYPES = 0.1  # the share of a document that may be in new passages, such as a source's comments


def first_near_duplicates(entries: Sequence[Entry], documents: Sequence[bytes]) -> np.ndarray:
    """For each document, given with its words, the first of its near-duplicates: itself, if no earlier one is."""
    found = np.arange(len(documents))
    for later, earlier in _candidates(documents):
        if found[later] == later and _alike(entries[later], entries[earlier], documents[later], documents[earlier]):
            found[later] = found[earlier]
    return found


def _candidates(documents: Sequence[bytes]) -> list[tuple[int, int]]:
    """The pairs whose MinHash sketches overlap, as the later and the earlier document, ascending."""
    count = len(documents)
    sketches = np.vstack([_sketches(documents[start : start + _BATCH]) for start in range(0, count, _BATCH)])
    filled = sketches != _EMPTY
    packed = np.sort(sketches[filled].astype(np.uint64) << 32 | np.nonzero(filled)[0].astype(np.uint64))
    doc_ids = packed.astype(np.uint32).astype(np.int64)
    repeated = np.append(False, packed[1:] >> 32 == packed[:-1] >> 32)[: len(packed)]
    # Each is paired only with the first holders of its hashes, so that many copies cost no more than few.
    firsts = doc_ids[np.maximum.accumulate(np.where(repeated, 0, np.arange(len(packed))))]
    later, earlier = np.divmod(np.unique(doc_ids[repeated] * count + firsts[repeated]), count)
    either = filled[later] | filled[earlier]
    shared = ((sketches[later] == sketches[earlier]) & either).sum(axis=1)
    likely = shared >= _MIN_SHARED_BINS * either.sum(axis=1)
    return list(zip(later[likely].tolist(), earlier[likely].tolist(), strict=True))


def _sketches(documents: Sequence[bytes]) -> np.ndarray:
    """One-permutation MinHash: the least hash of a document's own trigrams in each of some bins."""
    openings = [words[: _SKETCHED_WORDS * WORD.itemsize] for words in documents]
    words = np.frombuffer(b"".join(openings), WORD)
    doc_ids = np.repeat(np.arange(len(documents), dtype=np.int32), [len(own) // WORD.itemsize for own in openings])
    own = words["flags"] & (BOILERPLATE | QUOTED) == 0
    hashes, doc_ids = _trigrams(words["term"][own]), doc_ids[own]
    cells = doc_ids[2:] * _BINS + (hashes % _BINS).astype(np.int32)
    hashes[doc_ids[2:] != doc_ids[:-2]] = _EMPTY
    sketches = np.full(len(documents) * _BINS, _EMPTY)
    np.minimum.at(sketches, cells, hashes)
    return sketches.reshape(-1, _BINS)


def _alike(entry: Entry, other: Entry, words: bytes, other_words: bytes) -> bool:
    """Whether two documents share most of their own words, and neither has a passage that the other lacks."""
    if _voice(entry) != _voice(other):
        return False
    same_type = entry.type == other.type
    first, second = (np.frombuffer(each, WORD) for each in (words, other_words))
    own, other_own = (_trigrams_without(each, BOILERPLATE | QUOTED) for each in (first, second))
    shared = min(np.count_nonzero(among(own, other_own)), np.count_nonzero(among(other_own, own)))
    if shared < (_MIN_JACCARD if same_type else _MIN_JACCARD_ACROSS_TYPES) * (len(own) + len(other_own) - shared):
        return False
    new = max(_share_of_new_passages(first, second), _share_of_new_passages(second, first))
    return new <= (0 if same_type else _MAX_NEW_ACROSS_TYPES)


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
