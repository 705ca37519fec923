"""Our Whoosh query and collector, which match and gather all the documents as arrays, not one by one."""

from collections.abc import Iterator

import numpy as np
from whoosh import collectors, query
from whoosh.matching import ListMatcher
from whoosh.searching import SearchContext, Searcher

from repository.index.whoosh.lexicon import as_term
from repository.index.whoosh.segment_data import SegmentData
from repository.index.whoosh.weighting import ZonedBM25F
from repository.queries import And, Dates, Filter, Maybe, Not, OneOf, Or, Phrase, Query

_LOOKED_UP_SINGLY = 20  # for more values than this, reading all of a field's is quicker

_Gains = list[tuple[np.ndarray, np.ndarray]]
"""Each item has some different documents, and what is added to their scores."""


class ArrayMatcher(ListMatcher):
    """The matches, as the arrays that an ArrayCollector takes."""

    def __init__(self, docs: np.ndarray, scores: np.ndarray) -> None:
        super().__init__(docs)
        self.docs, self.scores = docs, scores


class ArrayQuery(query.Query):
    """A parsed query, for the top searcher of an index whose weighting model is a ZonedBM25F."""

    def __init__(self, parsed: Query) -> None:
        self.parsed = parsed

    def matcher(self, searcher: Searcher, context: SearchContext | None = None) -> ArrayMatcher:
        reader = searcher.weighting.reader
        reader.prefetch([phrase for phrase in _phrases(self.parsed) if len(phrase.words) == 1])
        matched, gains = _run(self.parsed, reader.live, searcher.weighting)
        docs, scores = np.flatnonzero(matched), np.zeros(len(matched))
        for gaining, gain in gains:
            scores[gaining] += gain
        return ArrayMatcher(docs, scores[docs])


class ArrayCollector(collectors.Collector):
    """Keeps every match of an ArrayQuery, by its number in the whole index."""

    def run(self) -> None:
        """Takes all the segments at once, where Whoosh's collectors take one after another."""
        matcher = self.q.matcher(self.top_searcher, self.context)
        self.docs, self.scores = matcher.docs, matcher.scores
        self.finish()


def _run(part: Query, among: np.ndarray, weighting: ZonedBM25F) -> tuple[np.ndarray, _Gains]:
    """Which of the documents that `among` marks match, and what they gain by that."""
    gains: _Gains = []
    reader = weighting.reader
    if not among.any():
        return among, gains
    match part:
        case Phrase():
            docs, scores = weighting.scores(part, among)
            return reader.marking(docs), [(docs, scores)]
        case OneOf("key", keys):
            return reader.marking(reader.docs_numbered(np.fromiter(map(int, keys), np.int64))) & among, gains
        case OneOf() | Filter() | Dates():
            matched = np.zeros_like(among)
            for data, span in reader.segments:
                if among[span].any():
                    matched[span][_having(data, part)] = True
            return matched & among, gains
        case Not(inner):
            return among & ~_run(inner, among, weighting)[0], gains
        case Maybe(inner, weight):
            return among, [(docs, weight * gain) for docs, gain in _run(inner, among, weighting)[1]]
        case And(parts):
            for inner in parts:
                among, own = _run(inner, among, weighting)
                gains += own
            return among, [(docs, gain * among.take(docs)) for docs, gain in gains]
        case Or(parts):
            matched = np.zeros_like(among)
            for inner in parts:
                found, own = _run(inner, among, weighting)
                matched |= found
                gains += own
            return matched, gains


def _phrases(part: Query) -> Iterator[Phrase]:
    match part:
        case Phrase():
            yield part
        case Not(inner) | Maybe(inner, _):
            yield from _phrases(inner)
        case And(parts) | Or(parts):
            for inner in parts:
                yield from _phrases(inner)


def _having(data: SegmentData, condition: OneOf | Filter | Dates) -> np.ndarray:
    """The documents of which some value meets the condition."""
    if isinstance(condition, OneOf) and len(condition.values) <= _LOOKED_UP_SINGLY:
        found = [data.value_postings(data.values.exactly(f"{condition.field}:{v}"))[0] for v in condition.values]
        return np.concatenate([np.zeros(0, np.intp), *found])
    ordinals, values = data.values_of(condition.field if isinstance(condition, OneOf) else condition.about)
    if isinstance(condition, OneOf):
        holds = list(map(set(map(as_term, condition.values)).__contains__, values))
    else:
        holds = condition.holds_for_each(values)
    docs, places = data.value_postings(ordinals)
    return docs[np.array(holds, bool).take(places)]
