"""Mends the text of a PDF's pages, and tells a text layer that is garbled."""

import re
from collections.abc import Callable

from repository.readers.charsets import storable

_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
_MARKED_HYPHEN = re.compile(r"\x02\s*")
_LINE_END_HYPHEN = re.compile(r"-(?<=[^\W\d_]{2}-) ?\n(?=[^\W\d_A-Z])")
_BROKEN_WORD = re.compile(rf"{_HYPHEN}\s*(\w*)")
_LAST_WORD = re.compile(r"\w*\Z")
# TeX's fonts, in its two encodings, have their ligatures where Unicode has control characters.
_LIGATURES = dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", ["ff", "fi", "fl", "ffi", "ffl"] * 2, strict=True))
_LIGATURE = re.compile(rf"[{''.join(_LIGATURES)}](?:(?=[a-z]{{2}})|(?<=[A-Za-z].)(?=[a-z])|(?<=[a-z]{{2}}[\x0b\x1b]))")
_SMALL_CAPITAL = re.compile("[\uf730-\uf739\uf761-\uf77a]")  # Adobe's private codes, which end in those of ASCII
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\uffff]")

_NOISE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf72f\ufffd]")
_NOISE_OR_ACCENTED = re.compile(f"{_NOISE.pattern}|[À-ÿ]")
_WORD = re.compile(r"(?<!\S)(?:[A-Za-z][a-zß-ÿ]*[a-z]{2}[a-zß-ÿ]*|[A-Z]{4,}|[\d.,]{3,})(?=[.,:;]?(?!\S))|[Ā-\ud7ff]+")
_MIN_JUDGED = 40  # characters
# Pages of formulas have much noise too, but they keep some words.
_SOME_NOISE, _NO_WORDS = 0.02, 0.05
_MUCH_NOISE, _FEW_WORDS = 0.2, 0.15


def is_garbled(text: str) -> bool:
    """Whether a page's fonts do not say which letters they draw, so that its text is a jumble of codes."""
    size = len(text) - text.count(" ") - 2 * text.count("\n")
    if size < _MIN_JUDGED:
        return False
    odd = "".join(_NOISE_OR_ACCENTED.findall(text))
    noise = len(_NOISE.findall(odd)) / size
    accented = len(odd) / size - noise
    if noise < _SOME_NOISE and noise + accented < 2 * _MUCH_NOISE:
        return False
    words = sum(map(len, _WORD.findall(text))) / size
    return words < (_FEW_WORDS if noise + accented > _MUCH_NOISE else _NO_WORDS)


def is_noisy(text: str) -> bool:
    """Whether a page may be garbled in part, as where only its figures have sound fonts."""
    return len(_NOISE.findall(text)) > _SOME_NOISE * len(text)


def mend(pages: list[str]) -> list[str]:
    """The pages with their ligatures spelled out, their broken words joined, and no control characters."""
    pages = [_with_plain_letters(page) for page in pages]
    if not any(_HYPHEN in page for page in pages):
        return pages
    vocabulary = {word.strip(".,;:()") for word in set(" ".join(pages).lower().split())}
    return [_BROKEN_WORD.sub(_joiner(vocabulary), page) for page in pages]


def _with_plain_letters(text: str) -> str:
    text = text.replace("\r\n", "\n")
    if text.count("\r") > text.count("c"):  # old versions of Ghostscript took the c of a bitmap font for a return
        text = text.replace("\r", "c")
    is_plain = text.replace("\n", "").replace(_HYPHEN, "").isprintable()  # most pages are
    if not is_plain:
        text = _LIGATURE.sub(lambda found: _LIGATURES[found[0]], text)
        text = _SMALL_CAPITAL.sub(lambda found: chr(ord(found[0]) & 0xFF).upper(), text)
        text = _MARKED_HYPHEN.sub(_HYPHEN, text)
    text = _LINE_END_HYPHEN.sub(_HYPHEN, text).replace("\xad\n", "").replace("\xad", "").replace("\xa0", " ")
    return (text if is_plain else storable(_CONTROL.sub(" ", text))).replace(" \n", "\n")


def _joiner(vocabulary: set[str]) -> Callable[[re.Match[str]], str]:
    """Keeps the hyphen of a compound, going by how the document spells the word and its halves elsewhere."""

    def join(found: re.Match[str]) -> str:
        end = found[1]
        start = _LAST_WORD.findall(found.string[max(found.start() - 30, 0) : found.start()])[0]
        first, second = start.lower(), end.lower()
        if first + second in vocabulary:
            return end
        are_words = min(len(first), len(second)) > 3 and first in vocabulary and second in vocabulary
        changes_kind = not (start + end).isalpha() or (end[:1].isupper() and not start.isupper())
        return f"-{end}" if are_words or changes_kind or f"{first}-{second}" in vocabulary else end

    return join
