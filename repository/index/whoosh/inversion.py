"""Inverts batches of analysed documents into the arrays of one segment. `segment_data` says what each array is."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count
from typing import BinaryIO

import numpy as np

from repository.analysis.analyser import terms
from repository.index.whoosh.arrays import BLOCK, Blocks, compress, narrowest, write_arrays
from repository.index.whoosh.batch import Batch
from repository.index.whoosh.lexicon import lexicon_arrays
from repository.index.whoosh.posting_arrays import posting_arrays
from repository.index.whoosh.token_codes import token_arrays

_WORD_WEIGHT = 8  # a distinct word takes the memory of this many tokens
_THREADS = 3  # NumPy and Zstandard release the GIL, and nothing else is left to do when the last segment is written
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
        with ThreadPoolExecutor(_THREADS) as threads:
            postings = threads.submit(posting_arrays, sense_table["sense_words"], senses, flags, sizes, threads)
            arrays |= token_arrays(senses, flags)
            arrays["words"], arrays["word_starts"] = lexicon_arrays(words)
            arrays["languages"], arrays["sizes"] = narrowest(self._take("languages")), narrowest(sizes)
            sense_table["form_hashes"] = terms(words)[sense_table["sense_words"]]
            values, ordinals = self._values.sorted()
            arrays |= sense_table | _value_postings(values, ordinals[self._take("values")], self._take("value_docs"))
            arrays |= postings.result()
        about = {"languages": list(self._languages.numbers), "fields": sorted({v.partition(":")[0] for v in values})}
        write_arrays(file, arrays, about)

    def _take(self, name: str) -> np.ndarray:
        return np.concatenate(self._parts.pop(name))

    def _distinct_senses(self, ordinals: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Each token's sense, and a table with each sense once, in the order of the stems' hashes."""
        words, languages = ordinals[self._take("sense_words")], self._take("sense_languages")
        distinct, merged = np.unique(words.astype(np.int64) << 32 | languages, return_inverse=True)
        examples, hashes = np.empty(len(distinct), np.intp), self._take("stem_hashes")
        examples[merged] = np.arange(len(merged))
        by_stem = np.argsort(hashes[examples], kind="stable")
        kept = examples[by_stem]
        table = {"sense_words": words[kept], "sense_languages": narrowest(languages[kept]), "stem_hashes": hashes[kept]}
        renumbered = narrowest(np.argsort(by_stem))[merged]
        return np.concatenate([renumbered.take(part) for part in self._parts.pop("senses")]), table


def _value_postings(values: list[str], ordinals: np.ndarray, docs: np.ndarray) -> _Arrays:
    """The sorted values of the fields, and the documents of each. `ordinals` and `docs` pair the two."""
    pairs = np.sort(ordinals.astype(np.int64) << 32 | docs)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    data, starts = lexicon_arrays(values)
    return {
        "values": compress(data, BLOCK),
        "value_starts": starts,
        "value_docs": compress(narrowest(pairs & 0xFFFFFFFF), BLOCK, is_delta=True),
        "value_postings": narrowest(np.searchsorted(pairs >> 32, np.arange(len(values) + 1))),
    }
