"""Finds the words of many texts at once, with their offsets, in NumPy.

A word is a run of letters, digits and marks. In scripts written without spaces each character is a word, so
a longer term is a phrase. One letter keeps a following `++` or `#`, which tells C++ and C# from C.
"""

import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

_UNSEEN, _SPACE, _BREAK, _LETTER, _SINGLE = range(5)
_JOINERS = " -_'’\u2010\u2011\u00a0\u202f"  # a phrase may run across one of these
_INSIDE = "\u00ad\u200c\u200d"  # invisible inside a word
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9d"
    "\U00020000-\U000323af]"
)
_ACCENTS = re.compile(
    "(?<![\u0400-\u052f])[\u0300-\u036f]+"  # й and ё are letters in their own right
    "|[\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed]"  # the marks of Hebrew and Arabic
    f"|[{_INSIDE}·]"
)
_LAST_GAP = re.compile(r".*[\s,;.]", re.DOTALL)
_PLAIN_LETTERS = str.maketrans(
    {
        **dict(zip("øłđıðœæ", ["o", "l", "d", "i", "d", "oe", "ae"], strict=True)),
        **dict(zip("ךםןףץ", "כמנפצ", strict=True)),  # Hebrew's final forms
        **dict(zip("ٱىیةک", "اييهك", strict=True)),  # variants of Arabic letters
        **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)},
    }
)
_LAST_ATTACHING = 0x2012  # beyond the hyphens come dashes, quotes and the punctuation of other scripts
_CLASSES = np.zeros(sys.maxunicode + 1, np.uint8)

_WINDOW = 1 << 16  # characters a step: the arrays stay in the processor's cache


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
    attached: np.ndarray
    """Whether one sign, and no space, ties the word to the one before, as in `os.path`."""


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
    numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
    starts, ends, forms, breaks, attached = map(np.concatenate, zip(*_windows(joined, numbers), strict=True))
    offsets = np.cumsum([1, *(len(text) + 1 for text in texts)])
    bounds = np.searchsorted(starts, offsets)
    shift = np.repeat(offsets[:-1], np.diff(bounds))
    return Tokens(bounds, starts - shift, ends - shift, forms, list(map(bytes.decode, numbers)), breaks, attached)


def first_words(text: str, wanted: int) -> tuple[np.ndarray, np.ndarray]:
    """Where the text's words start and end: at least the first `wanted`, and not many more."""
    found = []
    for start, end in pieces(text, min(max(8 * wanted, 1 << 12), _WINDOW)):
        codes = _codes(text[start:end])
        found.append(np.stack(_edges(codes, _classes(codes))) + start)
        if (wanted := wanted - found[-1].shape[1]) <= 0:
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


def _windows(text: str, numbers: defaultdict[bytes, int]) -> Iterator[tuple[np.ndarray, ...]]:
    """The arrays of `Tokens` for one piece of the text after another. `numbers` gives each spelling its index."""
    broken, last_end = True, 0
    for start, end in pieces(text, _WINDOW):
        codes = _codes(text[start:end])
        classes = _classes(codes)
        starts, ends = _edges(codes, classes)
        words = _spellings(codes, classes, starts, ends)
        forms = np.fromiter(map(numbers.__getitem__, words), np.intp, len(words))

        ended = np.concatenate(([last_end - start], ends))
        gaps, last_end = starts - ended[:-1], start + int(ended[-1])
        breaks = np.zeros(len(starts) + 1, bool)
        breaks[np.searchsorted(starts, np.flatnonzero(classes == _BREAK))] = True
        breaks[0] |= broken
        broken = bool(breaks[-1])
        before = codes[starts - 1]
        attached = (gaps == 1) & (before > ord(" ")) & (before < _LAST_ATTACHING) & (before != ord("\u00a0"))
        yield starts + start, ends + start, forms, breaks[:-1] | (gaps > 1), attached


def _spellings(codes: np.ndarray, classes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[bytes]:
    """The words in UTF-8, which is quicker to split and look up than strings are."""
    spaced = np.maximum(codes * (classes >= _LETTER), ord(" "))
    if len(touching := ends[:-1][ends[:-1] == starts[1:]]):
        spaced = np.insert(spaced, touching, ord(" "))
    return spaced.tobytes().decode("utf-32-le").encode().split()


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
        return _SINGLE if UNSPACED.match(character) else _LETTER
    return _SPACE if character in _JOINERS else _BREAK
