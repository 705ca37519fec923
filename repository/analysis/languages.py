"""Tells each text's language, and stems words in it."""

import re
import tempfile
from collections.abc import Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import Stemmer

from repository.analysis.korean import without_particles
from repository.analysis.stop_words import LISTED, stop_words
from repository.analysis.tokens import Tokens, fold
from repository.analysis.unpacked import unpacked
from repository.errors import AlphacutError

# Words lose their accents before they are stemmed, so that a query finds them however it is typed.
# These stemmers know some common endings only with the accent.
_ENDINGS = {
    "ca": {"io": "ió"},
    "fr": {"ee": "ée", "ees": "ées", "ite": "ité", "ites": "ités", "iere": "ière", "ieres": "ières"},
    "pt": {"cao": "ção", "coes": "ções", "encia": "ência", "encias": "ências"},
}
_UNINFLECTED = ("zh", "ja", "ko", "th")  # nothing stems these, but their texts hold English words
_SAMPLED_WORDS, _RUN = 400, 50
_NOTE_WORDS = 30
_HEAD_START = 5.0
_OUTNUMBERED = 0.6


def stems(words: list[str], language: str) -> list[str]:
    """The stems of folded words: the words themselves in a language that has no stemmer."""
    if not "".join(words).isascii():
        words = [without_particles(word) if "가" <= word[-1:] <= "힣" else word for word in words]
    try:
        stemmer = Stemmer.Stemmer("en" if language in _UNINFLECTED else language, 0)
    except KeyError:
        return words
    if endings := _ENDINGS.get(language):
        ending = re.compile(rf"(?<=\w\w\w)(?:{'|'.join(endings)})$")
        words = [ending.sub(lambda found: endings[found[0]], word) for word in words]
    return stemmer.stemWords(words)


def detect(texts: Sequence[str], tokens: Tokens, folded: list[str]) -> list[str]:
    """The language of each text. `folded` holds the folded `tokens.spellings`.

    py3langid is slow beside the rest, and guesses wildly on code and short notes, so it is asked only about texts
    that show signs of not being English: another language's stop words, or letters outside ASCII.
    """
    counts = np.diff(tokens.bounds)
    lengths = np.minimum(counts, _SAMPLED_WORDS)
    owner = np.repeat(np.arange(len(texts)), lengths)
    # The sample is runs of words from all over the text, whose opening may be a notice in another language.
    offsets = np.arange(len(owner)) - (np.cumsum(lengths) - lengths)[owner]
    sampled = tokens.bounds[owner] + offsets + offsets // _RUN * ((counts - lengths) * _RUN // _SAMPLED_WORDS)[owner]
    forms = tokens.forms[sampled]

    numbers, listed = _stop_word_table()
    number = np.fromiter(map(numbers.get, folded, repeat(0)), np.intp, len(folded))[forms]
    seen = np.zeros((len(texts), len(listed)), bool)
    seen[owner, number] = True
    rows, columns = np.divmod(np.flatnonzero(seen), len(listed))
    pairs, languages = np.divmod(np.flatnonzero(listed[columns]), len(LISTED))
    votes = np.bincount(rows[pairs] * len(LISTED) + languages, minlength=len(texts) * len(LISTED))
    votes = votes.reshape(len(texts), len(LISTED))
    english, other = votes[:, 0], votes[:, 1:].max(axis=1)
    accented = ~np.fromiter(map(str.isascii, tokens.spellings), bool, len(folded))
    unusual = np.bincount(owner, accented[forms], len(texts))
    doubted = (other > np.maximum(english * _OUTNUMBERED, 1)) | (unusual > np.maximum(4 * english, lengths / 10))

    found = ["en"] * len(texts)
    for index in np.flatnonzero(doubted).tolist():
        own = sampled[np.searchsorted(owner, index) :][: lengths[index]]
        runs = (own[start : start + _RUN] for start in range(0, len(own), _RUN))
        found[index] = _classify(
            " ".join(texts[index][tokens.starts[r[0]] : tokens.ends[r[-1]]][: 20 * _RUN] for r in runs)
        )
        if len(own) <= _NOTE_WORDS and _is_english_note(
            [tokens.spellings[form] for form in tokens.forms[own]], found[index]
        ):
            found[index] = "en"
    return found


def _is_english_note(words: list[str], language: str) -> bool:
    """Whether a few words only seemed to be in a language for the accents of their loanwords or names."""
    plain = [word for word in words if word.isascii()]
    if 3 * len(plain) < len(words) or stop_words(language).difference(stop_words("en")) & set(map(fold, words)):
        return False
    return _classify(" ".join(plain)) == "en"


def _classify(text: str) -> str:
    """On a few words, py3langid often prefers a rare neighbour of a language, so those have to win clearly."""

    def standing(ranked: tuple[str, float]) -> float:
        language, log_likelihood = ranked
        return log_likelihood + _HEAD_START * (language in LISTED or language in _UNINFLECTED)

    ranking = _identifier().rank(text)
    if ranking[0][0] == "zxx":  # no language at all, such as encoded data
        return "en"
    return max((ranked for ranked in ranking if len(ranked[0]) == 2), key=standing)[0]


@cache
def _identifier() -> Any:
    import py3langid
    from py3langid import langid, modelio

    def unpack() -> list[np.ndarray]:
        try:
            return list(map(np.asarray, modelio.load_model(langid.MODEL_DIR / langid.MODEL_FILE)))
        except OSError as error:
            raise AlphacutError(
                f"Telling languages apart needs 70 MB in {tempfile.gettempdir()}: {error.strerror}. "
                "Make room there, or name another folder in TMPDIR."
            ) from error

    parts = "likelihoods", "priors", "languages", "moves", "rows", "features"
    names = [f"py3langid-{py3langid.__version__}-{part}" for part in parts]
    likelihoods, priors, languages, moves, rows, features = unpacked(names, unpack)
    return langid.LanguageIdentifier(
        likelihoods, priors, languages.tolist(), moves.data, features.data, tk_row=rows.data
    )


@cache
def _stop_word_table() -> tuple[dict[str, int], np.ndarray]:
    """Numbers the stop words from 1, and says which languages each is a sign of.

    A single letter is a sign of none, and an English word of no other.
    """
    words = sorted({word for language in LISTED for word in stop_words(language) if len(word) > 1})
    numbers = {word: number for number, word in enumerate(words, 1)}
    listed = np.zeros((len(words) + 1, len(LISTED)), bool)
    for column, language in enumerate(LISTED):
        listed[[numbers[word] for word in stop_words(language) if len(word) > 1], column] = True
    listed[listed[:, 0], 1:] = False
    return numbers, listed
