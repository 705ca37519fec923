"""Looks for many literal strings at once, so that slow patterns run only on the texts that can match them."""

from ahocorasick_rs import BytesAhoCorasick, MatchKind


class Clues:
    def __init__(self, *literals: str) -> None:
        # Of the kinds of match, only the leftmost ones use the processor's vector instructions.
        self._automaton = BytesAhoCorasick([each.encode() for each in literals], matchkind=MatchKind.LeftmostFirst)

    def occur_in(self, text: str) -> bool:
        """Whether the text has any of them."""
        return bool(self._automaton.find_matches_as_indexes(text.encode(errors="replace")))
