"""The index at one moment: a Whoosh searcher over its segments, and what else is read from them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from whoosh.filedb.filestore import RamStorage
from whoosh.reading import MultiReader, SegmentReader
from whoosh.searching import SearchContext, Searcher

from repository.index.whoosh.codec import ArrayCodec, ArraySegment, schema
from repository.index.whoosh.doc_ids import DocIds
from repository.index.whoosh.matching import ArrayCollector, ArrayQuery
from repository.index.whoosh.postings import PostingsReader
from repository.index.whoosh.segment_data import SegmentData
from repository.index.whoosh.weighting import ZonedBM25F
from repository.queries import Phrase, Query

_SCAN = 2000  # reading the words of so many documents would leave most of the index in memory


class IndexSnapshot:
    def __init__(self, segments: Mapping[str, SegmentData], hidden: Collection[int]) -> None:
        """`hidden` has the numbers of the documents that the segments hold and no search may see."""
        self.segments = list(segments.values())
        unseen, fields = np.fromiter(hidden, np.int64), schema()
        live = [~np.isin(data.numbers, unseen) for data in self.segments]
        readers = [
            SegmentReader(
                RamStorage(),
                fields,
                ArraySegment(name, len(data), np.flatnonzero(~own).tolist()),
                codec=ArrayCodec(data),
            )
            for (name, data), own in zip(segments.items(), live, strict=True)
        ]
        self._ids = DocIds(self.segments, np.concatenate([np.zeros(0, bool), *live]))
        self._reader = PostingsReader(self._ids)
        self.searcher = Searcher(MultiReader(readers), ZonedBM25F(self._reader))

    def search(self, query: Query) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The matches' numbers in the store, their scores, and the hashes that order equal scores."""
        matches = self._collected(query, self.searcher.context())
        parts = ((data.numbers[docs], data.order[docs]) for data, docs in self._ids.by_segment(matches.docs))
        numbers, order = map(np.concatenate, zip((np.zeros(0, np.int64), np.zeros(0, np.uint64)), *parts, strict=True))
        return numbers, matches.scores, order

    def count(self, query: Query) -> int:
        return len(self._collected(query, self.searcher.boolean_context()).docs)

    def facet(self, query: Query, field: str) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for data, matches in self._ids.by_segment(self._collected(query, self.searcher.boolean_context()).docs):
            ordinals, values = data.values_of(field)
            docs, places = data.value_postings(ordinals)
            own = np.bincount(places[np.isin(docs, matches, kind="table")])
            found = np.flatnonzero(own)
            counts.update(dict(zip(map(values.__getitem__, found.tolist()), own[found].tolist(), strict=True)))
        return counts

    def document_frequencies(self, words: Sequence[str], *, as_typed: bool = False) -> list[int]:
        return self._reader.document_frequencies([Phrase((word,), as_typed=as_typed) for word in words])

    def close_words(self, word: str, slips: int) -> set[str]:
        """The words within some slips of one. A slip is seldom in the first letter, so that is tried last."""
        lexicons = [data.words for data in self.segments]
        starting = (words.terms(words.starting(letter)) for words in lexicons for letter in {word[0], word[1]})
        return _within(word, slips, starting) or _within(word, 1, (words.ending(word[1:]) for words in lexicons))

    def words(self, numbers: Sequence[int], limit: int | None = None) -> dict[int, bytes]:
        """`Entry.words` for each of the documents that is indexed and live, by number."""
        found: dict[int, bytes] = {}
        for data, docs in self._ids.by_segment(self._ids.of_numbers(np.array(numbers, np.int64))):
            found.update(zip(data.numbers[docs].tolist(), data.document_words(docs, limit), strict=True))
            if len(numbers) >= _SCAN:
                data.release_pages()
        return found

    def _collected(self, query: Query, context: SearchContext) -> ArrayCollector:
        collector = ArrayCollector()
        self.searcher.search_with_collector(ArrayQuery(query), collector, context)
        return collector


def _within(word: str, slips: int, lists: Iterable[list[str]]) -> set[str]:
    """The other words in some lists that are within so many slips of one."""
    from rapidfuzz import distance, process

    near = (process.extract(word, own, scorer=distance.OSA.distance, score_cutoff=slips, limit=None) for own in lists)
    return {other for found in near for other, _, _ in found} - {word}
