"""What adds to BM25F: words that stand together, words as typed or in the title, and repeated words."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from repository.analysis.stop_words import stop_words
from repository.queries import Maybe, Phrase
from search.query.clauses import Clauses, Term, wanted_phrases

# Each weight is a share of the score that the index gives the phrase itself.
_PAIR_WEIGHT = 0.3
_WHOLE_WEIGHT = 0.2
_AS_TYPED_WEIGHT = 0.15
_TITLE_WEIGHT = 0.3  # in a long text a word's frequency saturates, and its place in the title would add nothing
_REPEAT_WEIGHT = 0.5
_MAX_TERMS = 32  # of a long paste, only the first have signals


def signals(clauses: Clauses, quick: bool) -> list[Maybe]:
    """`quick` leaves out the runs of over two words. Most hold a stop word, whose positions take long to read."""
    terms = clauses.terms[:_MAX_TERMS]
    required = [at for at, term in enumerate(terms) if term.required]
    runs = {terms: _WHOLE_WEIGHT} | {terms[first : last + 1]: _PAIR_WEIGHT for first, last in pairwise(required)}
    longest = 2 if quick else _MAX_TERMS
    found = [
        Maybe(_in_a_row(run), weight)
        for run, weight in runs.items()
        if 1 < len(run) <= longest and _can_be_in_a_row(run)
    ]
    typed = [phrase for phrase in wanted_phrases(clauses.query)[:_MAX_TERMS] if not phrase.prefix]
    inflected = [phrase for phrase in typed if not stop_words("en").issuperset(phrase.words)]
    found += [Maybe(replace(phrase, as_typed=True), _AS_TYPED_WEIGHT) for phrase in inflected]
    found += [Maybe(replace(phrase, in_title=True), _TITLE_WEIGHT) for phrase in typed if not phrase.in_title]
    repeats = Counter(term.phrase for term in clauses.terms if term.required)
    found += [Maybe(phrase, _REPEAT_WEIGHT * (times - 1)) for phrase, times in repeats.items() if times > 1]
    return list(dict.fromkeys(found))


def _can_be_in_a_row(terms: tuple[Term, ...]) -> bool:
    return not any(term.phrase.prefix for term in terms[:-1])


def _in_a_row(terms: tuple[Term, ...]) -> Phrase:
    return Phrase(tuple(word for term in terms for word in term.phrase.words), terms[-1].phrase.prefix)
