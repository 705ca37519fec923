"""Reads the arrays of one segment: its words, postings with positions, fields' values, and documents' tokens."""

import mmap
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from repository.analysis.analyser import WORD, terms
from repository.analysis.languages import stems
from repository.index.whoosh.arrays import read_arrays
from repository.index.whoosh.batch import FIELDS, NAME, Batch
from repository.index.whoosh.inversion import TERMS_A_FIELD
from repository.index.whoosh.lexicon import Lexicon
from repository.index.whoosh.token_codes import read_tokens


@dataclass(frozen=True)
class Occurrences:
    """An item for each token of some terms, by term, then by document, then by position."""

    docs: np.ndarray
    zones: np.ndarray
    """The token's flags for its zones."""
    positions: np.ndarray
    """In its field. Zeros where they were not asked for."""

    def where(self, kept: np.ndarray) -> "Occurrences":
        places = np.flatnonzero(kept)
        return Occurrences(self.docs[places], self.zones[places], self.positions[places])


class SegmentData:
    """A document is known here by its place in the segment. One thread at a time may read."""

    def __init__(self, data: memoryview) -> None:
        plain, self._long, about = read_arrays(data)
        self._plain, self._file = plain, data.obj
        self.numbers, self.order = plain["numbers"], plain["order"]
        self.sizes = plain["sizes"].reshape(-1, len(FIELDS))
        """Documents × FIELDS: how many tokens."""
        self.token_count = len(plain["token_codes"])
        self.lengths = plain["lengths"].reshape(-1, len(FIELDS))
        """The same, without stop words and boilerplate."""
        self.languages: list[str] = about["languages"]
        self.language_of = plain["languages"]
        self._written_in: dict[tuple[int, ...], np.ndarray] = {}
        self.field_names: list[str] = about["fields"]
        self.words = Lexicon(plain["words"], plain["word_starts"])
        self.values = Lexicon(self._long["values"], plain["value_starts"])

    @classmethod
    def open(cls, path: Path) -> "SegmentData":
        with path.open("rb") as file:
            return cls(memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)))

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def starts(self) -> np.ndarray:
        """Documents × FIELDS: where the tokens start, among those of the whole segment."""
        return (np.cumsum(self.sizes, dtype=np.int64) - self.sizes.ravel()).reshape(self.sizes.shape)

    def inflections(self, word: str) -> dict[int, list[int]]:
        """The ordinals of the words that have this one's stem, each with the languages in which it has."""
        found: dict[int, list[int]] = {}
        hashes = self._plain["stem_hashes"]
        for number, language in enumerate(self.languages):
            stem, wanted = _stem(word, language)
            # The hash only says where to look: each word there is stemmed again.
            for sense in range(hashes.searchsorted(wanted), hashes.searchsorted(wanted, "right")):
                ordinal = self._plain["sense_words"].item(sense)
                is_in_language = self._plain["sense_languages"].item(sense) == number
                if is_in_language and _stem(self.words[ordinal].decode(), language)[0] == stem:
                    found.setdefault(ordinal, []).append(number)
        return dict(sorted(found.items()))

    def written_in(self, languages: list[int]) -> np.ndarray:
        """Whether each document is in one of some languages."""
        if (key := tuple(languages)) not in self._written_in:
            self._written_in[key] = np.isin(self.language_of, languages)
        return self._written_in[key]

    def terms(self, field: int, words: range) -> range:
        """The numbers of the terms that a field has of some words."""
        bounds = np.array([words.start, words.stop], np.uint32) + np.uint32(field * TERMS_A_FIELD)
        return range(*self._plain["term_ids"].searchsorted(bounds).tolist())

    def word_of(self, term: int) -> int:
        return self._plain["term_ids"].item(term) % TERMS_A_FIELD

    def docs(self, terms: range) -> np.ndarray:
        """The documents that hold each term."""
        return self._long["docs"][_span(self._plain["term_postings"], terms)]

    def postings(self, terms: range) -> tuple[np.ndarray, np.ndarray]:
        """The documents that hold each term, and how often."""
        return self.docs(terms), self._long["counts"][_span(self._plain["term_postings"], terms)]

    def occurrences(self, terms: range, among: np.ndarray, *, positions: bool) -> Occurrences:
        """Of some terms, in the documents that `among` marks."""
        (docs, counts), span = self.postings(terms), _span(self._plain["term_positions"], terms)
        zones = self._long["zones"][span]
        places = self._long["positions"][span] if positions else np.zeros(len(zones), np.uint8)
        found = Occurrences(np.repeat(docs.astype(np.intp), counts), zones, places)
        is_wanted = among[docs]
        return found if is_wanted.all() else found.where(np.repeat(is_wanted, counts))

    def values_of(self, name: str) -> tuple[range, list[str]]:
        """The ordinals of a field's values, and the values."""
        ordinals = self.values.starting(f"{name}:")
        return ordinals, [term[len(name) + 1 :] for term in self.values.terms(ordinals)]

    def value_postings(self, values: range) -> tuple[np.ndarray, np.ndarray]:
        """The documents that have each of some values, and with each the value's place in the range."""
        bounds = self._plain["value_postings"]
        sizes = np.diff(bounds[values.start : values.stop + 1])
        return self._long["value_docs"][_span(bounds, values)], np.repeat(np.arange(len(values)), sizes)

    def document_words(self, docs: np.ndarray, limit: int | None = None) -> list[bytes]:
        """`Entry.words` for each of some documents, or the first `limit` of them."""
        starts, stops = self.starts[docs, 0], self.starts[docs, NAME]
        spans = starts, stops if limit is None else np.minimum(stops, starts + limit)
        senses, flags = read_tokens(self._plain, docs, *spans)
        words = np.empty(len(senses), WORD)
        words["term"], words["form"] = self._plain["stem_hashes"][senses], self._plain["form_hashes"][senses]
        words["flags"] = flags
        if limit is not None and isinstance(self._file, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            self._file.madvise(mmap.MADV_DONTNEED)  # a scan of all openings would leave the whole index resident
        data, ends = words.tobytes(), (np.cumsum(spans[1] - spans[0]) * WORD.itemsize).tolist()
        return [data[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def as_batch(self, kept: np.ndarray) -> Batch:
        """The documents that `kept` marks, with no word or value that only the others have."""
        starts = self.starts[kept, 0]
        stops = starts + self.sizes[kept].sum(axis=1, dtype=np.int64)
        senses, flags = read_tokens(self._plain, np.flatnonzero(kept), starts, stops)
        used = np.bincount(senses, minlength=len(self._plain["stem_hashes"])) > 0
        words, values = self.words.terms(range(len(self.words))), self.values.terms(range(len(self.values)))
        own_values: list[list[str]] = [[] for _ in range(len(self))]
        for doc, value in zip(*(each.tolist() for each in self.value_postings(range(len(values)))), strict=True):
            own_values[doc].append(values[value])
        docs = np.flatnonzero(kept).tolist()
        return Batch(
            words=[words[ordinal] for ordinal in self._plain["sense_words"][used].tolist()],
            stem_hashes=self._plain["stem_hashes"][used],
            senses=(np.cumsum(used) - 1).astype(np.uint32)[senses],
            flags=flags,
            sizes=self.sizes[kept].astype(np.int64),
            languages=[self.languages[number] for number in self.language_of[kept].tolist()],
            order=self.order[kept],
            numbers=self.numbers[kept],
            values=[own_values[doc] for doc in docs],
        )


def _span(starts: np.ndarray, ordinals: range) -> slice:
    return slice(starts.item(ordinals.start), starts.item(ordinals.stop))


@lru_cache(10_000)
def _stem(word: str, language: str) -> tuple[str, np.uint32]:
    """The word's stem, and the stem's hash."""
    stemmed = stems([word], language)
    return stemmed[0], terms(stemmed)[0]
