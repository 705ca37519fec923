"""Finds the whole sentences of a text, as opposed to headings, cells, code and scraps."""

import re
from collections.abc import Iterator

MAX_CHARACTERS = 220
_MIN_WRAPPED_LINE, _MAX_WRAPPED_LINE = 40, 130  # characters

_GAP = re.compile(
    r"""
    (?<=[.!?]) (?<!\b[^\W\d]\.) (?<!\b[A-Z][a-z]\.) (?<!\b(?:al|vs|cf)\.) (?<!\b(?:Mrs|Fig|Sra|Sen|Rep|Gov)\.)
    \s+ (?![a-z\s])                             # after a full stop that ends no initial or abbreviation
    | (?<=[\u3002\uff01\uff1f]) \s*             # after a Chinese or Japanese one
    | [ \t]? (?:\n\s*\n|\f) \s* | (?<=[:;])\n\s*  # between paragraphs or pages, or before a list
    | \n                                        # which may only wrap a line
    """,
    re.VERBOSE,
)
_WHOLE = re.compile(r"[¿¡]?[^\W\d_].*[^.!?\s][.!?\u3002\uff01\uff1f]", re.DOTALL)
_NOT_PROSE = re.compile(
    r"""
    [{}<>=|\\@\#*~^`\[\]\t§¶•\ufffd] | :: | --\w | \w\( | \);  # code and markup
    | :// | www\.
    | \.\. | \w-\s | [a-z]{3}\)?[.?]\ [a-z]                   # cut short, or run together
    | \n[-:%] | \ {4}\S+\ {3}                                 # a list, a quotation or a table
    """,
    re.VERBOSE,
)


def whole_sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans in `text[start:end]` that look like whole sentences, and are short enough to show."""
    end = min(end, len(text))
    gaps = [gap.span() for gap in _GAP.finditer(text, start, end) if gap[0] != "\n" or not _wraps(text, gap.start())]
    for stop, following in (*gaps, (end, end)):
        sentence = text[start:stop].strip()
        is_whole = len(sentence) <= MAX_CHARACTERS and _WHOLE.fullmatch(sentence) and not sentence[0].islower()
        if is_whole and not _NOT_PROSE.search(sentence) and is_balanced(sentence):
            first = text.index(sentence, start)
            yield first, first + len(sentence)
        start = following


def _wraps(text: str, newline: int) -> bool:
    """Whether a line end only wraps a sentence. After a heading, a cell or a whole paragraph it ends a block."""
    length = newline - text.rfind("\n", 0, newline) - 1
    following = text[newline + 1 : newline + 2 + _MAX_WRAPPED_LINE].partition("\n")[0]
    if _MIN_WRAPPED_LINE <= length <= _MAX_WRAPPED_LINE and len(following) <= _MAX_WRAPPED_LINE:
        return text[newline - 1] not in ".!?\u3002\uff01\uff1f"
    return following[:1].islower()


def is_balanced(sentence: str) -> bool:
    """Whether it closes as many brackets and quotation marks as it opens."""
    paired = all(sentence.count(opening) == sentence.count(closing) for opening, closing in ("()", "“”", "«»"))
    return paired and sentence.count('"') % 2 == 0
