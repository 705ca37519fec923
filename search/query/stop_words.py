"""Makes a query's plain stop words optional."""

from dataclasses import replace

from repository.analysis.stop_words import LISTED, stop_words
from repository.analysis.tokens import UNSPACED
from repository.collection import Collection
from repository.queries import EVERYTHING, And
from search.query.clauses import Clauses, Term, wanted_phrases

_MIN_LANGUAGE_SHARE = 0.05  # of the collection's documents, for a query to be taken as written in that language


def with_optional_stop_words(collection: Collection, clauses: Clauses) -> Clauses:
    """Marks the stop words as not required, unless the query has nothing else to look for."""
    has_other_phrases = bool(wanted_phrases(And(clauses.conditions)))
    if len(clauses.terms) + has_other_phrases < 2:
        return clauses
    is_shouted = all(term.text == term.text.upper() for term in clauses.terms)
    stop = stop_words(_language(collection, {word for term in clauses.terms for word in term.phrase.words}))
    terms = tuple(
        _freed(term, stop, is_shouted or at == 0 == len(term.text) - 1) for at, term in enumerate(clauses.terms)
    )
    return replace(clauses, terms=terms) if has_other_phrases or any(term.required for term in terms) else clauses


def _freed(term: Term, stop: frozenset[str], capitals_mean_nothing: bool) -> Term:
    """An option such as `-d` is no stop word, nor is an abbreviation such as `IT` or the letter in `vitamin D`."""
    words = term.phrase.words
    is_abbreviation = term.text.isupper() and term.text != "I" and not capitals_mean_nothing
    if term.phrase.prefix or term.text.startswith("-") or is_abbreviation:
        return term
    has_apostrophe = any(mark in term.text for mark in "'’")
    if not (kept := [at for at, word in enumerate(words) if word not in stop]):
        is_compound = len(words) > 1 and not (has_apostrophe or UNSPACED.search(term.text))  # such as "to-do"
        return replace(term, required=is_compound)
    if has_apostrophe and not term.alternatives:  # what it joins on, as in "Ann's" and "l'eau", is not required either
        return replace(term, phrase=replace(term.phrase, words=words[kept[0] : kept[-1] + 1]))
    return term


def _language(collection: Collection, words: set[str]) -> str:
    """Of English and the collection's languages, the one with the most stop words among these words."""
    votes = {language: len(words & stop_words(language)) for language in LISTED}
    if max(votes.values()) == votes["en"]:
        return "en"
    counts = collection.facet(EVERYTHING, "lang")
    common = [name for name in LISTED if counts.get(name, 0) >= _MIN_LANGUAGE_SHARE * sum(counts.values())]
    return max(("en", *common), key=votes.__getitem__)
