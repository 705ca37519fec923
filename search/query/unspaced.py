"""Splits a question in Chinese, Japanese or Thai into its words."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from repository.analysis.segmentation import continuing
from repository.analysis.tokens import UNSPACED, tokenise
from repository.collection import Collection
from repository.queries import Phrase
from search.query.clauses import Clauses, Term


def with_unspaced_words_apart(collection: Collection, clauses: Clauses) -> Clauses:
    """A run of characters stays one phrase if some document has it so."""
    terms: list[Term] = []
    for term in clauses.terms:
        is_whole = term.phrase.prefix or not UNSPACED.search(term.text) or collection.count(term.query)
        terms += [term] if is_whole else _words(term)
    return replace(clauses, terms=tuple(terms))


def _words(term: Term) -> list[Term]:
    tokens = tokenise([term.text])
    firsts = [*np.flatnonzero(~continuing(tokens)).tolist(), len(tokens.starts)]
    return [
        Term(term.text[tokens.starts[first] : tokens.ends[end - 1]], Phrase(term.phrase.words[first:end]))
        for first, end in pairwise(firsts)
    ]
