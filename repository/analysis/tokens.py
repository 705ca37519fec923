"""Finds the words of many texts at once, with their offsets, in NumPy.

A word is a run of letters, digits and marks. In scripts written without spaces each character is a word, so
a longer term is a phrase. One letter keeps a following `++` or `#`, which tells C++ and C# from C.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

_UNSEEN, _SPACE, _BREAK, _LETTER, _SINGLE = range(5)
_JOINERS = " -_'’\u2010\u2011\u00a0\u202f"  # a phrase may run across one of these
_INSIDE = "\u00ad\u200c\u200d"  # invisible inside a word
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9d"
    "\U00020000-\U000323af]"
)
_ACCENTS = re.compile(f"(?<![\u0400-\u052f])[\u0300-\u036f]+|[{_INSIDE}·]")  # й and ё are letters in their own right
_LAST_GAP = re.compile(r".*[\s,;.]", re.DOTALL)
_PLAIN_LETTERS = str.maketrans("øłđı", "oldi")
_CLASSES = np.zeros(sys.maxunicode + 1, np.uint8)

_WINDOW = 1 << 16  # characters a step: the arrays stay in the processor's cache
_BASE = 0x9E3779B97F4A7C15
_POWERS = np.cumprod(np.full(_WINDOW, _BASE, np.uint64))
_INVERSES = np.cumprod(np.full(_WINDOW, pow(_BASE, -1, 1 << 64), np.uint64))


@dataclass(frozen=True)
class Tokens:
    """The words of some texts, end to end. Those of text i are `bounds[i]:bounds[i + 1]`."""

    bounds: np.ndarray
    starts: np.ndarray
    """Each word's offset in its own text."""
    ends: np.ndarray
    forms: np.ndarray
    """Each word's index in `spellings`."""
    spellings: list[str]
    breaks: np.ndarray
    """Whether punctuation, a wide gap, a line end or the start of the text comes before the word."""


def fold(spelling: str) -> str:
    """The form in which words are compared: lower case, without accents or ligatures."""
    if spelling.isascii():
        return spelling.lower()
    apart = unicodedata.normalize("NFKD", spelling).casefold()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart)).translate(_PLAIN_LETTERS).replace(" ", "") or spelling


def folded_words(text: str) -> list[str]:
    """The words of one short text, such as a query."""
    tokens = tokenise([text])
    return [fold(tokens.spellings[form]) for form in tokens.forms]


def tokenise(texts: Sequence[str]) -> Tokens:
    joined = "\n" + "\n".join(texts) + "\n"
    starts, ends, hashes, breaks = map(np.concatenate, zip(*_windows(joined), strict=True))
    distinct, forms = np.unique(hashes, return_inverse=True)
    example = np.empty(len(distinct), np.intp)
    example[forms] = np.arange(len(forms))
    spellings = [joined[a:b] for a, b in zip(starts[example].tolist(), ends[example].tolist(), strict=True)]
    offsets = np.cumsum([1, *(len(text) + 1 for text in texts)])
    bounds = np.searchsorted(starts, offsets)
    shift = np.repeat(offsets[:-1], np.diff(bounds))
    return Tokens(bounds, starts - shift, ends - shift, forms, spellings, breaks)


def first_words(text: str, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Where the text's words start and end: at least the first `count`, and not many more."""
    found = []
    for start, end in pieces(text, min(max(8 * count, 1 << 12), _WINDOW)):
        codes = _codes(text[start:end])
        found.append(np.stack(_edges(codes, _classes(codes))) + start)
        if (count := count - found[-1].shape[1]) <= 0:
            break
    starts, ends = np.concatenate(found, axis=1)
    return starts, ends


def pieces(text: str, size: int) -> Iterator[tuple[int, int]]:
    """Spans of at most `size` characters that part at a line end or, in a very long line, between words."""
    start = 0
    while (end := start + size) < len(text):
        cut = text.rfind("\n", start + 1, end)
        if cut < 0 and (gap := _LAST_GAP.match(text, start + 1, end)):
            cut = gap.end() - 1
        end = cut if cut > 0 else end
        yield start, end
        start = end
    yield start, len(text)


def _windows(text: str) -> Iterator[tuple[np.ndarray, ...]]:
    broken, last_end = True, 0
    for start, end in pieces(text, _WINDOW):
        codes = _codes(text[start:end])
        classes = _classes(codes)
        starts, ends = _edges(codes, classes)

        # A polynomial hash of every word, from one running sum.
        sums = np.zeros(len(codes) + 1, np.uint64)
        np.cumsum(codes * _POWERS[: len(codes)], out=sums[1:])
        hashes = (sums[ends] - sums[starts]) * _INVERSES[starts]

        stops = np.flatnonzero(classes == _BREAK)
        breaks = np.zeros(len(starts) + 1, bool)
        breaks[np.searchsorted(starts, stops)] = True
        breaks[0] |= broken
        broken = bool(breaks[-1])
        ended = np.concatenate(([last_end - start], ends))
        breaks[:-1] |= starts - ended[:-1] > 1
        last_end = start + int(ended[-1])
        yield starts + start, ends + start, hashes, breaks[:-1]


def _edges(codes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the words start and end. Corrects `classes` for the punctuation that is part of a word."""
    padded = np.zeros(len(codes) + 5, bool)
    letter = padded[2:-3]
    letter[:] = classes == _LETTER
    odd = np.flatnonzero((codes == ord("+")) | (codes == ord("#")) | (codes == ord("·")))
    if len(odd):
        here, before, after = (codes.take(odd + step, mode="clip") for step in (0, -1, 1))
        lone = ((before | 32) - ord("a") < 26) & padded[odd + 1] & ~padded[odd]
        sharp = odd[(here == ord("#")) & lone & ~padded[odd + 3]]
        plus = odd[(here == ord("+")) & (after == ord("+")) & lone & (odd + 1 < len(codes))]
        catalan = odd[(here == ord("·")) & (before | 32 == ord("l")) & (after | 32 == ord("l"))]
        inside = np.concatenate((sharp, plus, plus + 1, catalan))
        letter[inside], classes[inside] = True, _LETTER
    single = classes == _SINGLE
    first, last = single | (letter & ~padded[1:-4]), single | (letter & ~padded[3:-2])
    if len(odd):  # C++17 is two words
        last[plus + 1] = True
        first[plus[padded[plus + 4]] + 2] = True
    return np.flatnonzero(first), np.flatnonzero(last) + 1


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _classes(codes: np.ndarray) -> np.ndarray:
    classes = _CLASSES.take(codes)
    if not classes.all():
        for code in np.unique(codes[classes == _UNSEEN]).tolist():
            _CLASSES[code] = _class_of(chr(code))
        classes = _CLASSES.take(codes)
    return classes


def _class_of(character: str) -> int:
    if unicodedata.category(character)[0] in "LMN" or character in _INSIDE:
        return _SINGLE if _UNSPACED.match(character) else _LETTER
    return _SPACE if character in _JOINERS else _BREAK
