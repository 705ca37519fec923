"""Label filters against people whom a group's documents are from or to, or only mention.

Each gives a factor for every candidate's score, 1 for no opinion and 0 for a veto.
"""

import numpy as np

from repository.analysis.analyser import BREAK, CAPITAL, TITLE
from search.features.token_stream import among
from search.labels.cue_words import AFTER_CREDIT, BEFORE_CREDIT
from search.labels.usage import Usage, falling

_SIGNATURE_WORDS = 20
_FRONT_WORDS, _LONG_DOCUMENT = 80, 1500
_MIN_CREDITED = 0.6
_MIN_TITLED = 0.1
_MIN_ABOUT_PERSON = 0.4  # the share of a group whose titles name someone


def no_credits(usage: Usage) -> np.ndarray:
    """Against a person whom the documents are from or to, or only cite. Titles show when they are about that person."""
    forms, people = usage.words.forms, usage.context.people
    is_known = among(forms[usage.starts], people) | among(forms[usage.ends - 1], people)
    has_first_name = (usage.before & CAPITAL > 0) & (usage.first & BREAK == 0)
    is_surname = has_first_name & among(forms.take(usage.starts - 2, mode="clip"), BEFORE_CREDIT)
    is_name = (is_known | is_surname | _signs_off(usage)) & (usage.first & usage.last & CAPITAL > 0)
    is_credit = usage.share(is_name | usage.follows(BEFORE_CREDIT) | usage.precedes(AFTER_CREDIT)) > _MIN_CREDITED
    in_title = usage.first & TITLE > 0
    in_several = usage.conversations(in_title) >= np.minimum(2, usage.group_conversations)
    return ~is_credit | (in_several & (usage.share(in_title) > _MIN_TITLED))


def no_colleagues(usage: Usage) -> np.ndarray:
    """Against a correspondent whom only a few of the titles name, as in "Lunch with Ann"."""
    is_name = among(usage.words.forms[usage.starts], usage.context.first_names) & (usage.first & CAPITAL > 0)
    is_about = usage.number(usage.first & TITLE > 0) >= _MIN_ABOUT_PERSON * usage.sizes
    return is_about | (usage.share(is_name) <= _MIN_CREDITED)


def no_passing_names(usage: Usage) -> np.ndarray:
    """Against a proper name of several words that is in no title: mostly a person who is only mentioned."""
    is_name = _are_proper_names(usage)
    return np.where(usage.number(usage.first & TITLE > 0) > 0, 1, falling(usage.share(is_name), 0.5, 1, floor=0.4))


def no_bylines(usage: Usage) -> np.ndarray:
    """Against a name that mostly stands under the title of a long document: its author, or where they work."""
    start, end = usage.words.bounds[usage.doc_ids], usage.words.bounds[usage.doc_ids + 1]
    is_front = (usage.starts - start < _FRONT_WORDS) & (end - start > _LONG_DOCUMENT) & (usage.first & TITLE == 0)
    is_name = _are_proper_names(usage)
    return falling(usage.share(is_front & is_name), 0.3, 0.8, floor=0)


def _signs_off(usage: Usage) -> np.ndarray:
    """Whether each occurrence is several words that stand apart at the end of their document."""
    start, end = usage.words.bounds[usage.doc_ids], usage.words.bounds[usage.doc_ids + 1]
    is_late = end - usage.ends < np.minimum(_SIGNATURE_WORDS, (end - start) / 4)
    return is_late & (usage.first & usage.after & BREAK > 0) & (usage.ends - usage.starts > 1)


def _are_proper_names(usage: Usage) -> np.ndarray:
    """Whether each occurrence is several words, of which the first and the last have capitals."""
    return (usage.first & usage.last & CAPITAL > 0) & (usage.ends - usage.starts > 1)


PEOPLE_FILTERS = (no_credits, no_colleagues, no_passing_names, no_bylines)
