"""Label filters that judge candidates by how their groups use them.

Each gives a factor for every candidate's score, 1 for no opinion and 0 for a veto.
"""

import numpy as np

from repository.analysis.analyser import ATTACHED, BREAK, CAPITAL, NUMBER, QUOTED, STOP, TITLE
from search.features.token_stream import NOT_CONTENT, among
from search.labels.cue_words import AFTER_VERB, BEFORE_VERB, ENGLISH
from search.labels.usage import Usage, falling

_PREFIX_HARM = 0.6  # "asyncio" of asyncio.run may well be the subject, if titles have it
_UNTITLED_LOSS = 0.4
_TITLED_GAIN = 1.5
_QUOTED_ONLY = 0.2
_FEW_CONVERSATIONS, _UNSHARED = 2, 0.1
_MIN_WITNESSES, _MIN_WITNESS_SHARE, _MIN_PROSE = 3, 0.15, 0.55


def no_generic_words(usage: Usage) -> np.ndarray:
    """Against a word that says nothing alone, which shares its stem with one that does: "important" and "import"."""
    is_word = usage.ends - usage.starts == 1
    return usage.share(is_word & among(usage.words.forms[usage.starts], usage.context.generic)) < 0.5


def whole_words(usage: Usage) -> np.ndarray:
    """Against a scrap of an identifier, a compound or a path: "dump" of pg_dump, "rst" of index.rst."""
    is_prefix = ~usage.attached_left & (usage.number(usage.first & TITLE > 0) > 1)[usage.candidates]
    harm = (usage.attached_left | usage.attached_right) * np.where(is_prefix, _PREFIX_HARM, 1)
    return falling(usage.share(harm), 0.3, 0.9, floor=0)


def complete_phrases(usage: Usage) -> np.ndarray:
    """Against a phrase that mostly goes on with one and the same word: "Los" of Los Angeles."""
    terms = usage.words.terms
    left = (usage.before & NOT_CONTENT == 0) & (usage.first & BREAK == 0)
    right = (usage.after & NOT_CONTENT == 0) & (usage.after & (BREAK | ATTACHED) != BREAK)
    commonest = np.zeros(usage.count)
    for goes_on, neighbours in (left, terms[usage.starts - 1]), (right, terms.take(usage.ends, mode="clip")):
        # Beside a word of the query, one word is what tells its group from the others.
        goes_on &= ~among(neighbours, usage.context.left_out.asked) | (usage.ends - usage.starts > 1)
        pairs, which = np.unique(usage.candidates[goes_on] << 32 | neighbours[goes_on], return_inverse=True)
        np.maximum.at(commonest, pairs >> 32, np.bincount(which, usage.weights[goes_on], len(pairs)))
    return falling(commonest, 0.45, 1, floor=0.1)


def no_modifiers(usage: Usage) -> np.ndarray:
    """Against adjectives and the like, which nearly always have another content word on their noun's side."""
    if usage.context.noun_first:
        leans = (usage.before & (STOP | NUMBER) == 0) & (usage.first & BREAK == 0)
    else:
        leans = usage.after & (BREAK | STOP | NUMBER | ATTACHED) == 0
    return falling(usage.share(leans), 0.4, 1, floor=0.15)


def no_verbs(usage: Usage) -> np.ndarray:
    """Against what follows a pronoun or an auxiliary, or has an object."""
    is_verb = usage.follows(BEFORE_VERB) & (usage.first & CAPITAL == 0) | usage.precedes(AFTER_VERB)
    is_verb |= among(usage.words.forms[usage.starts], BEFORE_VERB) & (usage.first & CAPITAL == 0)
    return falling(usage.share(is_verb), 0.2, 0.9, floor=0.3)


def in_prose(usage: Usage) -> np.ndarray:
    """Against what stands in no title and near no stop word: code, table cells, form labels and signatures."""
    two_before, two_after = usage.flags[usage.starts - 2], usage.flags[usage.ends + 1]
    left = (usage.before & STOP > 0) | (usage.before & BREAK == 0) & (two_before & STOP > 0)
    right = (usage.after & STOP > 0) | (two_after & (STOP | BREAK) == STOP)
    is_prose = left & (usage.first & BREAK == 0) | right & (usage.after & BREAK == 0) | (usage.first & TITLE > 0)
    return falling(usage.share(~is_prose), 0.5, 1, floor=0.05)


def in_titles(usage: Usage) -> np.ndarray:
    """For what several authors put in their titles, and against what none did."""
    in_title = usage.first & TITLE > 0
    agreement = np.minimum(np.maximum(usage.number(in_title & ~usage.in_reply) - 1, 0) / usage.sizes, 1)
    return (1 - _UNTITLED_LOSS / (1 + usage.number(in_title))) * (1 + _TITLED_GAIN * agreement)


def in_texts(usage: Usage) -> np.ndarray:
    """Against a title that the texts do not bear out: a file's name, a jest, or a subject that replies have left."""
    in_title, counts = usage.first & TITLE > 0, np.bincount(usage.candidates)
    only_titles = falling(usage.number(in_title) / counts, 0.8, 1, floor=0.2)
    return np.minimum(only_titles, falling(usage.number(in_title & usage.in_reply) / counts, 0.5, 0.9, floor=0.3))


def said_twice(usage: Usage) -> np.ndarray:
    """Against words that were written once, and recur only because replies quote them."""
    return np.where((usage.number(usage.first & QUOTED == 0) < 2) & (usage.sizes > 1), _QUOTED_ONLY, 1)


def shared(usage: Usage) -> np.ndarray:
    """Against what only one of a group's conversations has, unless it is a word of that one's title.

    The rest are its example data, or runs of words cut from its title.
    """
    is_own = (usage.conversations() == 1) & (usage.group_conversations > _FEW_CONVERSATIONS)
    is_title_word = usage.number((usage.first & TITLE > 0) & (usage.ends - usage.starts == 1)) > 0
    return np.where(is_own & ~is_title_word, _UNSHARED, 1)


def main_language(usage: Usage) -> np.ndarray:
    """Against the English passages of documents in another language, as in a half-translated manual."""
    if usage.context.mostly_english:
        return np.ones(usage.count)
    return falling(usage.share(usage.follows(ENGLISH) | usage.precedes(ENGLISH)), 0, 0.3, floor=0.3)


def is_widespread(usage: Usage) -> np.ndarray:
    """Whether each candidate is in the prose of several of its group's conversations, and a fair share of them.

    In a group of one conversation, it must be written that often outside quotations.
    """
    witnesses = np.where(usage.group_conversations > 1, usage.conversations(), usage.number(usage.first & QUOTED == 0))
    needed = np.maximum(_MIN_WITNESSES, _MIN_WITNESS_SHARE * usage.group_conversations)
    return (witnesses >= needed) & (in_prose(usage) > _MIN_PROSE)


USAGE_FILTERS = (
    no_generic_words,
    whole_words,
    complete_phrases,
    no_modifiers,
    no_verbs,
    in_prose,
    in_titles,
    in_texts,
    said_twice,
    shared,
    main_language,
)
