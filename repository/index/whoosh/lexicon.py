"""A sorted list of terms, kept as their bytes end to end."""

import re
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from repository.index.whoosh.arrays import CompressedArray, narrowest

_END = "\0"
_PAST_UTF8 = b"\xff"


def as_term(text: str) -> str:
    return text.replace(_END, "\ufffd")


def lexicon_arrays(terms: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of sorted terms, and where each one starts."""
    data = np.frombuffer(_encoded(_END.join([*terms, ""])), np.uint8)
    return data, narrowest(np.append(0, np.flatnonzero(data == 0) + 1))


class Lexicon:
    """A term's ordinal is its place in the list."""

    def __init__(self, data: np.ndarray | CompressedArray, starts: np.ndarray) -> None:
        self._data, self._starts = data, starts

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, ordinal: int) -> bytes:
        return self._data[self._starts.item(ordinal) : self._starts.item(ordinal + 1) - 1].tobytes()

    def at(self, ordinals: np.ndarray) -> list[bytes]:
        spans = map(slice, self._starts[ordinals].tolist(), (self._starts[ordinals + 1] - 1).tolist())
        data = self._data[:].data
        return [data[span].tobytes() for span in spans]

    def terms(self, ordinals: range, less: str = "") -> list[str]:
        """`less` is a prefix that they all have, and that is left off."""
        data = self._data[self._starts.item(ordinals.start) : self._starts.item(ordinals.stop)]
        return (_END + data.tobytes().decode("utf-8", "surrogatepass"))[:-1].split(_END + less)[1:]

    def exactly(self, term: str) -> range:
        """The term's ordinal, or an empty range."""
        wanted = _encoded(as_term(term))
        at = bisect_left(self, wanted)
        return range(at, at + (at < len(self) and self[at] == wanted))

    def starting(self, prefix: str) -> range:
        start = bisect_left(self, _encoded(prefix))
        return range(start, bisect_left(self, _encoded(prefix) + _PAST_UTF8, start))

    def ending(self, suffix: str) -> list[str]:
        """The terms that end with a suffix."""
        pattern = re.escape(_encoded(suffix + _END))
        places = np.array([found.start() for found in re.finditer(pattern, self._data[:].data)], self._starts.dtype)
        return [term.decode() for term in self.at(self._starts.searchsorted(places, "right") - 1)]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
