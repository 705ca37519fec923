"""What naming knows about a result set, beside its words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from repository.analysis.analyser import terms
from repository.documents import Entry
from search.features.conversations import Conversations
from search.features.correspondents import Correspondents, name_words, people_in
from search.features.vocabulary import LeftOut
from search.labels.generic_words import generic_forms, unspaced_stop_forms

_MIN_LANGUAGE_SHARE = 0.1
_NOUN_FIRST = ("es", "ca", "fr", "it", "pt")


@dataclass(frozen=True)
class LabelContext:
    entries: Sequence[Entry]
    left_out: LeftOut
    generic: np.ndarray
    """The forms of the words that say too little, in the documents' languages."""
    unflagged_stop_words: np.ndarray
    people: np.ndarray
    """The forms of the words in the names of the documents' authors and recipients."""
    first_names: np.ndarray
    """Those that are common among the correspondents of the whole collection."""
    conversations: Conversations
    mostly_english: bool
    noun_first: bool
    """Whether most of the documents are in languages whose adjectives follow their nouns."""


def context_of(
    entries: Sequence[Entry], conversations: Conversations, correspondents: Correspondents, left_out: LeftOut
) -> LabelContext:
    counts = Counter(entry.language for entry in entries)
    languages = frozenset(language for language, count in counts.items() if count >= _MIN_LANGUAGE_SHARE * len(entries))
    return LabelContext(
        entries,
        left_out,
        generic=generic_forms(languages),
        unflagged_stop_words=unspaced_stop_forms(frozenset(counts)),
        people=_people(entries),
        first_names=correspondents.first_names,
        conversations=conversations,
        noun_first=2 * sum(counts[language] for language in _NOUN_FIRST) > len(entries),
        mostly_english=2 * counts["en"] >= len(entries),
    )


def _people(entries: Sequence[Entry]) -> np.ndarray:
    return terms(list({word for person in people_in(entries) for word in name_words(person)}))
