"""Ranks a query's matches in three tiers: full matches, those that need their boilerplate, and partial ones."""

import math
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import TYPE_CHECKING

from repository.collection import Collection, Matches
from repository.queries import And, Dates, Maybe, Not, OneOf, Query
from search.query.clauses import Clauses, all_of, any_of, in_content, wanted_phrases
from search.query.expansion import FEEDBACK_DOCUMENTS, feedback
from search.query.filters import ANY_DATE
from search.query.signals import signals

if TYPE_CHECKING:
    from search.embeddings.meaning import Meaning

ENOUGH = 20
"""With fewer full matches than this, partial ones follow by their words. There are never more than this."""
_MIN_PARTIAL, _MIN_LISTED = 5, 10  # so many are listed however weak they are
_MIN_STRENGTH = 0.5  # of the best score, for further partial matches
_MIN_STRENGTH_BY_MEANING = 0.3  # lower, since a document without the words gets only the other part of a blend
_MIN_FEEDBACK_TERMS = 3  # fewer words are a look-up, whose top hits need share no subject
_FEEDBACK_WEIGHT = 0.8  # of the query's own words


@dataclass
class Ranking:
    keys: list[str] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    total: int = 0
    """The number of full matches, those that need their boilerplate included."""
    held_back: int = 0
    """How many that need their boilerplate were left out, though the limit had room for them."""
    partial: int = 0
    """How many of the keys, at the end, are partial matches."""

    def extend(self, keys: list[str], scores: list[float]) -> None:
        """Appends a tier, with its scores scaled down to follow those before it."""
        ceiling = self.scores[-1] if self.scores else math.inf
        scale = min(1, ceiling / max(scores)) if any(scores) else 1
        self.keys += keys
        self.scores += [min(score * scale, ceiling) for score in scores]


@dataclass(frozen=True)
class Ranker:
    collection: Collection
    clauses: Clauses
    forgiving: bool
    """Whether partial matches may follow."""
    complete: bool
    """Whether all that need their boilerplate are listed. They would swamp the groups, so otherwise just a few are."""
    newest: bool
    """Whether the limit keeps the newest of the full matches, and not the best. They are not put in order here."""
    meaning: "Meaning | None" = None

    def rank(self, limit: int | None, quick: bool) -> Ranking:
        """`quick` is for a query that is still being typed, and does without the slowest signals."""
        bonuses = signals(self.clauses, quick)
        if not quick and len(self.clauses.required) >= _MIN_FEEDBACK_TERMS:
            first = replace(self, newest=False)._tiers(bonuses, FEEDBACK_DOCUMENTS)
            weight = _FEEDBACK_WEIGHT * len(self.clauses.required)
            bonuses += feedback(self.collection, first.keys, weight)
            if self.meaning:
                return replace(self, meaning=self.meaning.with_feedback(first.keys))._tiers(bonuses, limit)
        return self._tiers(bonuses, limit)

    def missing(self, keys: list[str]) -> dict[str, tuple[str, ...]]:
        """The required words that each of some documents lacks."""
        terms = self.clauses.required if keys else []
        holders = [set(self.collection.match(And((OneOf("key", tuple(keys)), t.query)), None).keys) for t in terms]
        return {key: tuple(t.text for t, held in zip(terms, holders, strict=True) if key not in held) for key in keys}

    def _tiers(self, bonuses: list[Maybe], limit: int | None) -> Ranking:
        query, content = self.clauses.query, in_content(self.clauses.query)
        best = self._full(content, bonuses, limit)
        total = best.total if content == query else self.collection.count(query)
        ranking = Ranking(list(best.keys), list(best.scores), total)

        room = min(limit or total, total) - len(best.keys)
        if best.total and not self.complete:
            ranking.held_back = room - max(0, min(room, ENOUGH - best.total))
        if room > ranking.held_back:
            weak = self._full(And((query, Not(content))), bonuses, room - ranking.held_back)
            ranking.extend(weak.keys, weak.scores)

        room = ENOUGH if limit is None else min(ENOUGH, limit - total)
        if self.forgiving and room > 0 and (found := self._candidates(ranking, bonuses)):
            self._add_partial(ranking, found, room)
        return ranking

    def _candidates(self, ranking: Ranking, bonuses: list[Maybe]) -> Matches | None:
        """What the partial matches are taken from. After enough full matches, only documents as near in meaning."""
        is_enough = ranking.total >= ENOUGH
        relaxed = None if is_enough else self._relaxed()
        if self.meaning is None or not self.clauses.required:
            return self._best(relaxed, bonuses, ranking.total + ENOUGH) if relaxed else None
        near = self.meaning.near(all_of(*self.clauses.conditions), ranking.keys[:ENOUGH] if is_enough else ())
        words = [Maybe(in_content(term.query)) for term in self.clauses.required]
        scoring = all_of(*self.clauses.conditions, *words, *bonuses, *[Not(self.clauses.query)] * is_enough)
        return self.meaning.widened(relaxed and all_of(relaxed, *bonuses), scoring, near)

    def _relaxed(self) -> Query | None:
        """What a partial match satisfies: all the conditions, and something that the query looks for."""
        conditions, terms = self.clauses.conditions, [in_content(term.query) for term in self.clauses.required]
        if terms and wanted_phrases(And(conditions)):
            return all_of(*conditions, *map(Maybe, terms))
        return all_of(any_of(*terms), *conditions) if len(terms) > 1 else None

    def _add_partial(self, ranking: Ranking, found: Matches, room: int) -> None:
        partial = [(key, score) for key, score in zip(found.keys, found.scores, strict=True) if key not in ranking.keys]
        min_strength = _MIN_STRENGTH_BY_MEANING if self.meaning else _MIN_STRENGTH
        strong = sum(score >= min_strength * found.scores[0] for _, score in partial)
        partial = partial[: min(room, max(strong, _MIN_PARTIAL, _MIN_LISTED - ranking.total))]
        ranking.extend([key for key, _ in partial], [score for _, score in partial])
        ranking.partial = len(partial)

    def _full(self, query: Query, bonuses: list[Maybe], limit: int | None) -> Matches:
        if not self.newest or limit is None:
            return self._best(query, bonuses, limit)
        keys: list[str] = []
        scores: list[float] = []
        for span in _newest_spans(self.collection.facet(query, "date"), limit):
            if len(keys) < limit:
                found = self._best(And((query, span)), bonuses, limit - len(keys))
                keys, scores = keys + found.keys, scores + found.scores
        return Matches(keys, scores, self.collection.count(query))

    def _best(self, query: Query, bonuses: list[Maybe], limit: int | None) -> Matches:
        return (self.meaning or self.collection).match(all_of(query, *bonuses), limit)


def _newest_spans(counts: dict[str, int], limit: int) -> list[Query]:
    """The days that fit whole within the limit, then the day on which it falls or else the undated documents."""
    for day in sorted(counts, reverse=True):
        if (limit := limit - counts[day]) < 0:
            later = [] if day == ANY_DATE.last else [(date.fromisoformat(day) + timedelta(1)).isoformat()]
            return [*(Dates(first, ANY_DATE.last) for first in later), Dates(day, day)]
    return [ANY_DATE, Not(ANY_DATE)]
