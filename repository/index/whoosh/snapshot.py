"""The index at one moment: a Whoosh searcher over its segments, and what else is read from them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from whoosh.filedb.filestore import RamStorage
from whoosh.reading import MultiReader, SegmentReader
from whoosh.searching import Searcher

from repository.index.whoosh.codec import ArrayCodec, ArraySegment, schema
from repository.index.whoosh.matching import ArrayCollector, ArrayQuery
from repository.index.whoosh.segment_data import SegmentData
from repository.index.whoosh.weighting import ZonedBM25F
from repository.queries import Phrase, Query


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
        self._weighting = ZonedBM25F(list(zip(self.segments, live, strict=True)))
        self.searcher = Searcher(MultiReader(readers), self._weighting)

    def search(self, query: Query) -> ArrayCollector:
        collector = ArrayCollector()
        self.searcher.search_with_collector(ArrayQuery(query), collector)
        return collector

    def facet(self, query: Query, field: str) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for matcher in self.search(query).matchers:
            if len(matcher.docs):
                ordinals, values = matcher.data.values_of(field)
                docs, places = matcher.data.value_postings(ordinals)
                own = np.bincount(places[np.isin(docs, matcher.docs, kind="table")])
                found = np.flatnonzero(own)
                counts.update(dict(zip(map(values.__getitem__, found.tolist()), own[found].tolist(), strict=True)))
        return counts

    def document_frequency(self, word: str, *, as_typed: bool = False) -> int:
        return self._weighting.document_frequency(Phrase((word,), as_typed=as_typed))

    def close_words(self, word: str, slips: int) -> set[str]:
        """The words within some slips of one. A slip is seldom in the first letter, so that is tried last."""
        return self._words_within(word, slips, {word[0], word[1]}) or self._words_within(word, 1, {""})

    def words(self, numbers: Sequence[int], limit: int | None = None) -> dict[int, bytes]:
        """`Entry.words` for each of the documents that is indexed and live, by number."""
        wanted = np.array(numbers, np.int64)
        found: dict[int, bytes] = {}
        for data in self.segments:
            inside = wanted[(wanted >= data.numbers[0]) & (wanted <= data.numbers[-1])]
            docs = np.flatnonzero(np.isin(data.numbers, inside) & self._weighting.live[data]) if len(inside) else inside
            if len(docs):
                found.update(zip(data.numbers[docs].tolist(), data.document_words(docs, limit), strict=True))
        return found

    def _words_within(self, word: str, slips: int, prefixes: set[str]) -> set[str]:
        from rapidfuzz import distance, process

        lists = (data.words.terms(data.words.starting(prefix)) for data in self.segments for prefix in prefixes)
        near = (
            process.extract(word, own, scorer=distance.OSA.distance, score_cutoff=slips, limit=None) for own in lists
        )
        return {other for found in near for other, _, _ in found} - {word}
