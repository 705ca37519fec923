"""Finds the stop words of one language in documents of another, as in a half-translated manual."""

import numpy as np

from repository.analysis.analyser import STOP, terms
from search.features.token_stream import TokenStream, among

# Stemmers leave these as they are, and English passages turn up in every language.
_ENGLISH = ["and", "by", "for", "from", "if", "in", "is", "it", "not", "of", "on", "that", "the", "to", "with", "you"]
_STRIDE = 5  # stop words are so common that a share of the text shows them all
_MIN_SHARE = 0.25


def mark_foreign_stop_words(words: TokenStream) -> None:
    """Flags a word as a stop word throughout if it often is one. One Spanish text is too few for the English "son"."""
    some = words.flags[::_STRIDE]
    stops = words.forms[::_STRIDE][some & STOP > 0]  # forms, to tell "wells" from "well"
    known, times = np.unique(stops, return_counts=True)
    english = terms(_ENGLISH)

    places = np.flatnonzero(words.flags & STOP == 0)
    keys = words.forms.take(places)
    suspect = among(keys, np.concatenate((known, english)))
    places = places[suspect]
    found, which, as_content = np.unique(keys[suspect], return_inverse=True, return_counts=True)
    as_stop = np.append(times, 0)[np.searchsorted(known, found)] * _STRIDE
    words.flags[places[(among(found, english) | (as_stop >= _MIN_SHARE * as_content))[which]]] |= STOP
