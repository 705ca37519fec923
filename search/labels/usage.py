"""The occurrences of some candidate phrases in their groups, and the words around them."""

import numpy as np

from repository.analysis.analyser import ATTACHED, BREAK, STOP
from search.features.token_stream import among
from search.labels.cue_words import POSSESSIVE
from search.labels.phrases import PhraseFinder, Phrases
from search.labels.salience import Scored


class Usage:
    """Its arrays have an item for each occurrence, in order of candidate and then of place."""

    def __init__(self, finder: PhraseFinder, phrases: Phrases, members: np.ndarray, scored: Scored) -> None:
        self.words, self.flags, self.context = finder.words, finder.flags, finder.context
        self.count = len(scored.phrases)
        starts, candidates = phrases.occurrences(scored.phrases)
        inside = members[self.words.doc_ids[starts], scored.groups[candidates]] > 0
        self.candidates, self.starts = candidates[inside], starts[inside]
        self.firsts = self.candidates.searchsorted(np.arange(self.count))
        """For each candidate, its first occurrence. Each has one."""
        self.ends = self.starts + phrases.lengths[scored.phrases][self.candidates]
        """The place after the last word."""

        self.before, self.first = self.flags[self.starts - 1], self.flags[self.starts]
        """The flags of the word before the phrase, and of its first word."""
        self.last, self.after = self.flags[self.ends - 1], self.flags[self.ends]
        # An elided article (l'eau) or a possessive (Bob's) is attached, yet leaves the word whole.
        self.attached_left = (self.first & ATTACHED > 0) & ((self.before & STOP == 0) | (self.first & BREAK > 0))
        self.attached_right = (self.after & ATTACHED > 0) & ~self.precedes(POSSESSIVE)

        self.doc_ids = doc_ids = self.words.doc_ids[self.starts]
        self.in_reply = self.context.conversations.is_reply[doc_ids]
        self.sizes = members.sum(axis=0)[scored.groups]
        """For each candidate, the size of its group."""
        self.group_conversations = np.count_nonzero(self.context.conversations.sums(members), axis=0)[scored.groups]
        """For each candidate, the number of conversations in its group."""
        cells = np.cumsum(np.diff(self.candidates * self.words.count + doc_ids, prepend=-1) != 0)
        weights = 1 / np.bincount(cells)[cells]
        self.weights = weights / np.bincount(self.candidates, weights)[self.candidates]
        """They sum to 1 for each candidate, and each of its documents has an equal part."""

    def share(self, holds: np.ndarray) -> np.ndarray:
        """For each candidate, the share of its occurrences of which something holds."""
        return np.bincount(self.candidates, self.weights * holds, self.count)

    def number(self, holds: np.ndarray) -> np.ndarray:
        """For each candidate, the number of its occurrences of which something holds."""
        return np.bincount(self.candidates, holds, self.count)

    def conversations(self, holds: np.ndarray | slice = slice(None)) -> np.ndarray:
        """For each candidate, the number of conversations with an occurrence, or with one of which something holds."""
        numbers = self.context.conversations.numbers
        pairs = np.unique_counts(self.candidates[holds] * len(numbers) + numbers[self.doc_ids[holds]]).values
        return np.bincount(pairs // len(numbers), minlength=self.count)

    def follows(self, forms: np.ndarray) -> np.ndarray:
        """Whether each occurrence comes directly after one of some words."""
        return among(self.words.forms[self.starts - 1], forms) & (self.first & BREAK == 0)

    def precedes(self, forms: np.ndarray) -> np.ndarray:
        """Whether each occurrence comes directly before one of some words."""
        return among(self.words.forms.take(self.ends, mode="clip"), forms) & (self.after & BREAK == 0)


def falling(shares: np.ndarray, start: float, end: float, floor: float) -> np.ndarray:
    """1 up to the share `start`, then falling in a line to `floor` at `end`."""
    return np.interp(shares, (start, end), (1, floor))
