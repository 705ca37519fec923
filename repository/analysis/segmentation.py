"""Finds where words begin in Chinese, Japanese, Thai and other scripts without spaces, by ICU's dictionaries."""

from itertools import filterfalse

import numpy as np

from repository.analysis.tokens import UNSPACED, Tokens


def continuing(tokens: Tokens) -> np.ndarray:
    """Whether each token is a character that belongs to one word with the character before it."""
    found = np.zeros(len(tokens.starts), bool)
    if not UNSPACED.search("".join(filterfalse(str.isascii, tokens.spellings))):
        return found
    from icu4py.breakers import WordBreaker

    # Each such character is a token. ICU gets them all at once, with a line feed before each run.
    codes = np.array([ord(s) if len(s) == 1 and UNSPACED.match(s) else 0 for s in tokens.spellings], "<u4")[
        tokens.forms
    ]
    places = np.flatnonzero(codes)
    opens_run = (
        (np.diff(places, prepend=-2) > 1) | (tokens.starts[places] != tokens.ends[places - 1]) | tokens.breaks[places]
    )
    runs = np.insert(codes[places], np.flatnonzero(opens_run), ord("\n"))
    is_inside = np.ones(len(runs), bool)
    is_inside[[start for start, _ in WordBreaker(runs.tobytes().decode("utf-32-le"), "und").segments()]] = False
    found[places] = is_inside[runs != ord("\n")]
    return found
