"""What naming knows about a result set, beside its words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from repository.analysis.analyser import terms
from repository.analysis.tokens import fold
from repository.documents import Entry
from repository.fields import DECLARED
from search.features.vocabulary import LeftOut
from search.labels.word_lists import generic_forms

_MIN_LANGUAGE_SHARE = 0.1
_PEOPLE_FIELDS = [field.name for field in DECLARED.values() if field.people]


@dataclass(frozen=True)
class Background:
    left_out: LeftOut
    generic: np.ndarray
    """The forms of the words that say too little, in the documents' languages."""
    people: np.ndarray
    """The forms of the words in the names of the documents' authors and recipients."""
    mostly_english: bool


def background_of(entries: Sequence[Entry], left_out: LeftOut) -> Background:
    counts = Counter(entry.language for entry in entries)
    languages = frozenset(language for language, count in counts.items() if count >= _MIN_LANGUAGE_SHARE * len(entries))
    people = {
        value for entry in entries if entry.fields for name in _PEOPLE_FIELDS for value in entry.fields.get(name, ())
    }
    words = {word for part in " ".join(people).split() if "@" not in part for word in re.findall(r"\w+", part)}
    return Background(
        left_out, generic_forms(languages), terms(list(map(fold, words))), 2 * counts["en"] >= len(entries)
    )
