"""Our Whoosh query and collector, which match and gather a segment's documents as arrays, not one by one."""

from collections.abc import Callable

import numpy as np
from whoosh import collectors, query
from whoosh.matching import ListMatcher
from whoosh.searching import SearchContext, Searcher

from repository.index.whoosh.lexicon import as_term
from repository.index.whoosh.segment_data import SegmentData
from repository.index.whoosh.weighting import ZonedBM25F
from repository.queries import And, Dates, Filter, Maybe, Not, OneOf, Or, Phrase, Query

_LOOKED_UP_SINGLY = 20  # for more values than this, reading all of a field's is quicker


class ArrayMatcher(ListMatcher):
    """The matches in one segment, as the arrays that an ArrayCollector takes."""

    def __init__(self, data: SegmentData, docs: np.ndarray, scores: np.ndarray) -> None:
        super().__init__(docs)
        self.data, self.docs, self.scores = data, docs, scores


class ArrayQuery(query.Query):
    """A parsed query, for a searcher whose weighting model is a ZonedBM25F."""

    def __init__(self, parsed: Query) -> None:
        self.parsed = parsed
        self._parsed_keys: dict[int, np.ndarray] = {}

    def matcher(self, searcher: Searcher, context: SearchContext | None = None) -> ArrayMatcher:
        data, weighting = searcher.reader().codec().data, searcher.weighting
        matched, scores = self._run(self.parsed, data, weighting)
        docs = np.flatnonzero(matched & weighting.live[data])
        return ArrayMatcher(data, docs, scores[docs])

    def _run(self, part: Query, data: SegmentData, weighting: ZonedBM25F) -> tuple[np.ndarray, np.ndarray]:
        """Whether each document of the segment matches, and its score: zero where it does not."""
        matched, scores = np.zeros(len(data), bool), np.zeros(len(data))
        match part:
            case Phrase():
                docs, own = weighting.scores(data, part)
                matched[docs], scores[docs] = True, own
            case OneOf("key", _):
                matched = np.isin(data.numbers, self._numbers(part))
            case OneOf() | Filter() | Dates():
                matched[_having(data, part)] = True
            case Not(inner):
                matched = ~self._run(inner, data, weighting)[0]
            case Maybe(inner, weight):
                matched, scores = ~matched, weight * self._run(inner, data, weighting)[1]
            case And(parts):
                matched = ~matched
                for inner in parts:
                    if matched.any():
                        found, own = self._run(inner, data, weighting)
                        matched, scores = matched & found, scores + own
                scores *= matched
            case Or(parts):
                for inner in parts:
                    found, own = self._run(inner, data, weighting)
                    matched, scores = matched | found, scores + own
        return matched, scores

    def _numbers(self, keys: OneOf) -> np.ndarray:
        """Parsed once for all the segments."""
        if id(keys) not in self._parsed_keys:
            self._parsed_keys[id(keys)] = np.fromiter(map(int, keys.values), np.int64)
        return self._parsed_keys[id(keys)]


def _having(data: SegmentData, condition: OneOf | Filter | Dates) -> np.ndarray:
    """The documents of which some value meets the condition."""
    if isinstance(condition, OneOf) and len(condition.values) <= _LOOKED_UP_SINGLY:
        found = [data.value_postings(data.values.exactly(f"{condition.field}:{v}"))[0] for v in condition.values]
        return np.concatenate([np.zeros(0, np.intp), *found])
    holds: Callable[[str], bool]
    if isinstance(condition, OneOf):
        name, holds = condition.field, set(map(as_term, condition.values)).__contains__
    else:
        name, holds = condition.about, condition.holds
    ordinals, values = data.values_of(name)
    docs, places = data.value_postings(ordinals)
    return docs[np.fromiter(map(holds, values), bool, len(values))[places]]


class ArrayCollector(collectors.Collector):
    """Keeps every match of an ArrayQuery."""

    def __init__(self) -> None:
        self.matchers: list[ArrayMatcher] = []

    def collect_matches(self) -> None:
        self.matchers.append(self.matcher)

    def columns(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The matches' numbers in the store, their scores, and the hashes that order equal scores."""
        nothing = np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.uint64)
        parts = ((m.data.numbers[m.docs], m.scores, m.data.order[m.docs]) for m in self.matchers)
        numbers, scores, order = map(np.concatenate, zip(nothing, *parts, strict=True))
        return numbers, scores, order
