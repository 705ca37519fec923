"""Offers a conversation's subject line, or a clause of it, as the name of a group that the conversation dominates."""

import re
from collections.abc import Sequence

import numpy as np

from repository.analysis.analyser import terms
from repository.analysis.languages import stems
from repository.analysis.stop_words import stop_words
from repository.analysis.tokens import folded_words
from search.labels.candidates import Candidate
from search.labels.context import LabelContext
from search.labels.segmenting import is_balanced
from search.labels.spelling import Spelling
from search.labels.text_filters import MAX_CHARACTERS, no_addresses, not_garbled
from search.query.threads import bare_subject

_MIN_SHARE, _MIN_MESSAGES = 0.7, 3
_MIN_TERMS = 2
_MIN_SUPPORT = 0.6  # the total score of the candidates that it holds, as a share of the best one's
_OLD_SUBJECT = re.compile(r"[(\[{]\s*(?:was|fwd)\b.*", re.IGNORECASE)
_CLAUSE_GAP = re.compile(r"(?:^|\s)[(\[].*?[)\]]|[:;,.?!]+(?:\s|$)|\.{2,}|\s[-\u2013\u2014|]+\s")
_ODD_SIGNS = re.compile(r"[*<>{}\[\]|\\?!]|\.\.")


def with_subject(candidates: list[Candidate], members: np.ndarray, context: LabelContext) -> list[Candidate]:
    """A group's candidates, led by its subject if it has one that fits and that the texts bear out.

    `members` says whether each document is in the group.
    """
    numbers = context.conversations.numbers
    counts = np.bincount(numbers[members], minlength=1)
    if not candidates or counts.max() < max(_MIN_MESSAGES, _MIN_SHARE * counts.sum()):
        return candidates
    own = members & (numbers == counts.argmax())
    entry = context.entries[own.argmax()]
    stops, ignored = stop_words(entry.language), context.left_out.ignored.tolist()

    subjects = []
    for text in filter(_is_presentable, _clauses(entry.title)):
        content = [word for word in folded_words(text) if word not in stops and len(word) > 1]
        held = frozenset(terms(stems(content, entry.language)).tolist())
        if len(held) >= _MIN_TERMS and held.isdisjoint(ignored):
            subjects.append((_support(held, candidates), len(text), text, held))
    # Replies quote each other, so a phrase that all of them have is not for that a whole name.
    others = [candidate._replace(can_stand_alone=False) for candidate in candidates]
    if not subjects or max(subjects)[0] < _MIN_SUPPORT * candidates[0].score:
        return others
    _, _, text, held = max(subjects)
    subject = Candidate(
        text,
        held,
        candidates[0].score,
        1,
        own.astype(np.float32),
        is_titled=True,
        is_vouched=True,
        can_stand_alone=True,
    )
    return [subject, *others]


def _clauses(title: str) -> list[str]:
    """A title's whole subject, and each of its clauses."""
    subject = _OLD_SUBJECT.sub("", bare_subject(title)).strip(" .,:;!?-")
    return [" ".join(clause.split()) for clause in (subject, *_CLAUSE_GAP.split(subject))]


def _is_presentable(text: str) -> bool:
    if len(text) > MAX_CHARACTERS or _ODD_SIGNS.search(text) or not is_balanced(text):
        return False
    spelling = Spelling(text, text)
    return bool(no_addresses(spelling) and not_garbled(spelling))


def _support(held: frozenset[int], candidates: Sequence[Candidate]) -> float:
    """The total score of the candidates whose terms are all held, with each term counted once."""
    total = 0.0
    for candidate in candidates:
        if candidate.terms <= held:
            total, held = total + candidate.score, held - candidate.terms
    return total
