"""Inverts batches of analysed documents into the arrays of one segment. `segment_data` says what each array is."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count
from typing import BinaryIO

import numpy as np

from repository.analysis.analyser import BOILERPLATE, HEADING, QUOTED, STOP, terms
from repository.index.whoosh.arrays import Blocks, compress, narrowest, write_arrays
from repository.index.whoosh.batch import FIELDS, Batch
from repository.index.whoosh.lexicon import lexicon_arrays
from repository.index.whoosh.token_codes import token_arrays

ZONE_FLAGS = HEADING | QUOTED | BOILERPLATE

_WORD_WEIGHT = 8  # a distinct word takes the memory of this many tokens
_BLOCK = 4096  # items compressed together: large blocks pack better, and small ones spare reading what is not wanted
_DOCS_BLOCK, _ZONES_BLOCK = 2048, 16384
_Arrays = dict[str, np.ndarray | Blocks]


class _Numbering:
    """Numbers strings as they come, and sorts them in the end."""

    def __init__(self) -> None:
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def of(self, strings: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.numbers.__getitem__, strings), np.uint32)

    def sorted(self) -> tuple[list[str], np.ndarray]:
        """The strings in order, and each number's place among them."""
        strings = sorted(self.numbers)
        return strings, np.argsort(self.of(strings)).astype(np.uint32)


class SegmentBuilder:
    """Holds tokens in memory until there are enough for a segment."""

    def __init__(self) -> None:
        self.count = 0
        self._words, self._languages, self._values = _Numbering(), _Numbering(), _Numbering()
        self._parts: defaultdict[str, list[np.ndarray]] = defaultdict(list)
        self._senses = self._tokens = 0

    @property
    def weight(self) -> int:
        """The memory that writing the segment takes, in tokens."""
        return self._tokens + _WORD_WEIGHT * (len(self._words.numbers) + len(self._values.numbers))

    def add(self, batch: Batch) -> None:
        languages = self._languages.of(batch.languages)
        sense_languages = np.zeros(len(batch.words), np.uint32)
        sense_languages[batch.senses] = np.repeat(languages, batch.sizes.sum(axis=1))
        doc_ids = self.count + np.arange(len(batch.numbers))
        parts = {
            "numbers": batch.numbers,
            "order": batch.order,
            "sizes": batch.sizes.ravel(),
            "languages": languages,
            "sense_words": self._words.of(batch.words),
            "sense_languages": sense_languages,
            "stem_hashes": batch.stem_hashes,
            "senses": batch.senses + np.uint32(self._senses),
            "flags": batch.flags,
            "values": self._values.of(chain.from_iterable(batch.values)),
            "value_docs": np.repeat(doc_ids, list(map(len, batch.values))),
        }
        for name, part in parts.items():
            self._parts[name].append(part)
        self.count += len(batch.numbers)
        self._senses += len(batch.words)
        self._tokens += len(batch.senses)

    def number_range(self) -> tuple[int, int]:
        return int(self._parts["numbers"][0][0]), int(self._parts["numbers"][-1][-1])

    def write(self, file: BinaryIO) -> None:
        """Uses the builder up."""
        words, ordinals = self._words.sorted()
        senses, sense_table = self._distinct_senses(ordinals)
        flags, sizes = self._take("flags"), self._take("sizes")
        arrays: _Arrays = {name: self._take(name) for name in ("numbers", "order")}
        # NumPy and Zstandard release the GIL, and nothing else is left to do when the last segment is written.
        with ThreadPoolExecutor(1) as thread:
            postings = thread.submit(_postings, sense_table["sense_words"][senses], flags, sizes)
            arrays |= token_arrays(senses, flags)
            arrays["words"], arrays["word_starts"] = lexicon_arrays(words)
            arrays["languages"], arrays["sizes"] = narrowest(self._take("languages")), narrowest(sizes)
            sense_table["form_hashes"] = terms(words)[sense_table["sense_words"]]
            values, ordinals = self._values.sorted()
            arrays |= sense_table | _value_postings(values, ordinals[self._take("values")], self._take("value_docs"))
        about = {"languages": list(self._languages.numbers), "fields": sorted({v.partition(":")[0] for v in values})}
        write_arrays(file, arrays | postings.result(), about)

    def _take(self, name: str) -> np.ndarray:
        return np.concatenate(self._parts.pop(name))

    def _distinct_senses(self, ordinals: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Each token's sense, and a table with each sense once, in the order of the stems' hashes."""
        words, languages = ordinals[self._take("sense_words")], self._take("sense_languages")
        _, firsts, merged = np.unique(words.astype(np.int64) << 32 | languages, return_index=True, return_inverse=True)
        hashes = self._take("stem_hashes")
        by_stem = np.argsort(hashes[firsts], kind="stable")
        kept = firsts[by_stem]
        table = {"sense_words": words[kept], "sense_languages": narrowest(languages[kept]), "stem_hashes": hashes[kept]}
        return narrowest(np.argsort(by_stem)[merged])[self._take("senses")], table


def _value_postings(values: list[str], ordinals: np.ndarray, docs: np.ndarray) -> _Arrays:
    """The sorted values of the fields, and the documents of each. `ordinals` and `docs` pair the two."""
    pairs = np.sort(ordinals.astype(np.int64) << 32 | docs)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    data, starts = lexicon_arrays(values)
    return {
        "values": compress(data, _BLOCK),
        "value_starts": starts,
        "value_docs": compress(narrowest(pairs & 0xFFFFFFFF), _BLOCK, is_delta=True),
        "value_postings": narrowest(np.searchsorted(pairs >> 32, np.arange(len(values) + 1))),
    }


def _postings(words: np.ndarray, flags: np.ndarray, sizes: np.ndarray) -> _Arrays:
    """Sorts the tokens by term. `sizes` has the number of tokens in each cell, which is one field of one document.

    A term is a word in a field. Terms are ordered by word, so that all the postings of a word lie together.
    """
    cell_starts = (np.cumsum(sizes) - sizes).astype(np.uint32)
    uncounted = np.flatnonzero(flags & (STOP | BOILERPLATE) > 0)
    lengths = sizes - np.diff(np.searchsorted(uncounted, cell_starts), append=len(uncounted))
    del uncounted

    # Sorting a term and its place as one number is several times faster than an argsort.
    keys = np.empty(len(words), [("place", "<u4"), ("term_id", "<u4")])
    keys["term_id"] = words * len(FIELDS) + np.repeat(np.arange(len(sizes), dtype=np.uint32) % len(FIELDS), sizes)
    keys["place"] = np.arange(len(keys), dtype=np.uint32)
    keys.view("<u8").sort()
    places, term_ids = keys["place"], keys["term_id"]
    cells = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)[places]

    new_term, new_cell = np.ones((2, len(places)), bool)
    new_term[1:], new_cell[1:] = term_ids[1:] != term_ids[:-1], cells[1:] != cells[:-1]
    postings, firsts = np.flatnonzero(new_term | new_cell), np.flatnonzero(new_term)
    return {
        "lengths": narrowest(lengths),
        "term_ids": term_ids[firsts],
        "term_postings": narrowest(np.append(np.searchsorted(postings, firsts), len(postings))),
        "term_positions": narrowest(np.append(firsts, len(places))),
        "docs": compress(narrowest(cells[postings] // len(FIELDS)), _DOCS_BLOCK, is_delta=True),
        "counts": compress(narrowest(np.diff(postings, append=len(places))), _BLOCK),
        "positions": compress(narrowest(places - cell_starts[cells]), _BLOCK),
        "zones": compress((flags & ZONE_FLAGS).astype(np.uint8)[places], _ZONES_BLOCK),
    }
