"""Inverts batches of analysed documents into the arrays of one segment. `segment_data` says what each array is."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import BinaryIO

import numpy as np

from repository.analysis.analyser import BOILERPLATE, HEADING, QUOTED, STOP, terms
from repository.index.whoosh.arrays import narrowest, write_arrays
from repository.index.whoosh.batch import FIELDS, Batch
from repository.index.whoosh.lexicon import lexicon_arrays

ZONE_FLAGS = HEADING | QUOTED | BOILERPLATE
TERMS_A_FIELD = 2**32 // len(FIELDS)
"""A term's id is its field's number times this, plus its word's ordinal."""

_WORD_WEIGHT = 8  # a distinct word takes the memory of this many tokens
# Items that are compressed together. Large blocks pack better, and small ones spare reading what is not wanted.
_BLOCK = 2048
_BLOCKS = {"senses": 512, "flags": 1024, "counts": 4096, "positions": 4096, "zones": 16384}
_Arrays = dict[str, np.ndarray]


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
        plain = {name: self._take(name) for name in ("numbers", "order")}
        plain["words"], plain["word_starts"] = lexicon_arrays(words)
        plain["languages"], plain["sizes"] = narrowest(self._take("languages")), narrowest(self._take("sizes"))
        senses, sense_table = self._distinct_senses(ordinals)
        sense_table["form_hashes"] = terms(words)[sense_table["sense_words"]]
        compressed = {"senses": senses, "flags": self._take("flags")}
        postings_index, postings = _postings(sense_table["sense_words"][senses], compressed["flags"], plain["sizes"])

        values, ordinals = self._values.sorted()
        pairs = np.unique(ordinals[self._take("values")].astype(np.int64) << 32 | self._take("value_docs"))
        compressed["values"], plain["value_starts"] = lexicon_arrays(values)
        compressed["value_docs"] = narrowest(pairs & 0xFFFFFFFF)
        plain["value_postings"] = narrowest(np.searchsorted(pairs >> 32, np.arange(len(values) + 1)))
        about = {"languages": list(self._languages.numbers), "fields": sorted({v.partition(":")[0] for v in values})}
        blocked = {name: (array, _BLOCKS.get(name, _BLOCK)) for name, array in (compressed | postings).items()}
        write_arrays(file, plain | sense_table | postings_index, blocked, about)

    def _take(self, name: str) -> np.ndarray:
        return np.concatenate(self._parts.pop(name))

    def _distinct_senses(self, ordinals: np.ndarray) -> tuple[np.ndarray, _Arrays]:
        """Each token's sense, and a table with each sense once, in the order of the stems' hashes."""
        words, languages = ordinals[self._take("sense_words")], self._take("sense_languages")
        _, firsts, merged = np.unique(words.astype(np.int64) << 32 | languages, return_index=True, return_inverse=True)
        hashes = self._take("stem_hashes")
        by_stem = np.argsort(hashes[firsts], kind="stable")
        kept = firsts[by_stem]
        table = {"sense_words": words[kept], "sense_languages": narrowest(languages[kept]), "stem_hashes": hashes[kept]}
        return narrowest(np.argsort(by_stem)[merged])[self._take("senses")], table


def _postings(words: np.ndarray, flags: np.ndarray, sizes: np.ndarray) -> tuple[_Arrays, _Arrays]:
    """Sorts the tokens by term. Returns the arrays that have an item for each term or document, and the long ones."""
    cells = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)  # a cell is one field of one document
    lengths = np.bincount(cells[flags & (STOP | BOILERPLATE) == 0], minlength=len(sizes))

    # Sorting a term and its place as one number is several times faster than an argsort.
    keys = (cells % len(FIELDS) * TERMS_A_FIELD + words).astype(np.uint64) << 32
    keys |= np.arange(len(keys), dtype=np.uint32)
    keys.sort()
    places, term_ids = keys.astype(np.uint32), (keys >> 32).astype(np.uint32)
    del keys
    cells = cells[places]

    new_term, new_cell = np.ones((2, len(places)), bool)
    new_term[1:], new_cell[1:] = term_ids[1:] != term_ids[:-1], cells[1:] != cells[:-1]
    postings, firsts = np.flatnonzero(new_term | new_cell), np.flatnonzero(new_term)
    index = {
        "lengths": narrowest(lengths),
        "term_ids": term_ids[firsts],
        "term_postings": narrowest(np.append(np.searchsorted(postings, firsts), len(postings))),
        "term_positions": narrowest(np.append(firsts, len(places))),
    }
    cell_starts = np.cumsum(sizes, dtype=np.uint32) - sizes.astype(np.uint32)
    return index, {
        "docs": narrowest(cells[postings] // len(FIELDS)),
        "counts": narrowest(np.diff(postings, append=len(places))),
        "positions": narrowest(places - cell_starts[cells]),
        "zones": (flags[places] & ZONE_FLAGS).astype(np.uint8),
    }
