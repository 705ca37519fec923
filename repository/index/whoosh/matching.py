"""Our Whoosh query and collector, which match and gather all the documents as arrays, not one by one."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from whoosh import collectors, query
from whoosh.matching import ListMatcher
from whoosh.searching import SearchContext, Searcher

from repository.index.whoosh.lexicon import as_term
from repository.index.whoosh.postings import PostingsReader
from repository.index.whoosh.segment_data import SegmentData
from repository.queries import And, Dates, Filter, Maybe, Not, OneOf, Or, Phrase, Query

_LOOKED_UP_SINGLY = 20  # for more values than this, reading all of a field's is quicker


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
        """A context without a weighting model asks for no scores."""
        reader = searcher.weighting.reader
        reader.prefetch([phrase for phrase in _phrases(self.parsed) if len(phrase.words) == 1])
        matched = _matches(self.parsed, reader.ids.live, reader)
        docs, scores = np.flatnonzero(matched), np.zeros(len(matched))
        if context is None or context.weighting is not None:
            for phrase, weight, among in _scoring(self.parsed, 1, matched, reader):
                scored, own = searcher.weighting.scores(phrase, among)
                scores[scored] += weight * own
        return ArrayMatcher(docs, scores[docs])


class ArrayCollector(collectors.Collector):
    """Keeps every match of an ArrayQuery, by its number in the whole index."""

    def run(self) -> None:
        """Takes all the segments at once, where Whoosh's collectors take one after another."""
        matcher = self.q.matcher(self.top_searcher, self.context)
        self.docs, self.scores = matcher.docs, matcher.scores
        self.finish()


def _matches(part: Query, among: np.ndarray, reader: PostingsReader) -> np.ndarray:
    """Which of the documents that `among` marks match."""
    if not among.any():
        return among
    match part:
        case Phrase():
            return among & reader.holders(part, among)
        case OneOf("key", keys):
            return among & reader.ids.marking(reader.ids.of_numbers(np.fromiter(map(int, keys), np.int64)))
        case OneOf() | Filter() | Dates():
            matched = np.zeros_like(among)
            for data, span in reader.ids.segments:
                if among[span].any():
                    matched[span][_having(data, part)] = True
            return among & matched
        case Not(inner):
            return among & ~_matches(inner, among, reader)
        case Maybe():
            return among
        case And(parts):
            for inner in parts:
                among = _matches(inner, among, reader)
            return among
        case Or(parts):
            return reduce(np.logical_or, (_matches(inner, among, reader) for inner in parts), np.zeros_like(among))


def _scoring(
    part: Query, weight: float, matched: np.ndarray, reader: PostingsReader
) -> Iterator[tuple[Phrase, float, np.ndarray]]:
    """The phrases that score for some of a part's matches, each with its weight and the documents that it scores."""
    if not matched.any():
        return
    match part:
        case Phrase():
            yield part, weight, matched
        case And(parts):
            for inner in parts:
                yield from _scoring(inner, weight, matched, reader)
        case Maybe(inner, share):
            yield from _scoring(inner, weight * share, _matches(inner, matched, reader), reader)
        case Or(parts):
            for inner in parts:
                if any(_phrases(inner)):
                    yield from _scoring(inner, weight, _matches(inner, matched, reader), reader)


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
