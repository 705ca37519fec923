"""Finds where words begin in Chinese, Japanese, Thai and other scripts without spaces, by ICU's dictionaries."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from repository.analysis.tokens import UNSPACED, Tokens

_RUN = re.compile(f"{UNSPACED.pattern}{{2,}}")


def continuing(texts: Sequence[str], tokens: Tokens) -> np.ndarray:
    """Whether each token is a character that belongs to one word with the character before it."""
    found = np.zeros(len(tokens.starts), bool)
    if not UNSPACED.search("".join(tokens.spellings)):
        return found
    from icu4py.breakers import WordBreaker

    for text, (first, last) in zip(texts, pairwise(tokens.bounds.tolist()), strict=True):
        inside = [
            run.start() + offset
            for run in _RUN.finditer(text)
            for start, end in WordBreaker(run[0], "und").segments()
            for offset in range(start + 1, end)
        ]
        if inside:
            found[first:last] = np.isin(tokens.starts[first:last], inside)
    return found
