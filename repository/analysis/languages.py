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
_SAMPLED_WORDS, _RUN, _RUN_CHARACTERS = 400, 50, 1000
_NOTE_WORDS = 30
_HEAD_START = 5.0
_OUTNUMBERED = 0.6  # another language's stop words, to each English one
_ACCENTED_PER_STOP_WORD, _ACCENTED_SHARE = 4, 0.1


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
    doc_ids, sampled = _sample(tokens)
    forms = tokens.forms[sampled]
    votes = _stop_word_votes(doc_ids, forms, folded, len(texts))
    english, other = votes[:, 0], votes[:, 1:].max(axis=1)
    is_accented = ~np.fromiter(map(str.isascii, tokens.spellings), bool, len(folded))
    accented, lengths = np.bincount(doc_ids, is_accented[forms], len(texts)), np.bincount(doc_ids, minlength=len(texts))
    in_doubt = other > np.maximum(english * _OUTNUMBERED, 1)
    in_doubt |= accented > np.maximum(_ACCENTED_PER_STOP_WORD * english, _ACCENTED_SHARE * lengths)

    found = ["en"] * len(texts)
    for index in np.flatnonzero(in_doubt).tolist():
        own = sampled[np.searchsorted(doc_ids, index) :][: lengths[index]]
        runs = (own[start : start + _RUN] for start in range(0, len(own), _RUN))
        passages = (texts[index][tokens.starts[run[0]] : tokens.ends[run[-1]]][:_RUN_CHARACTERS] for run in runs)
        language = _classify(" ".join(passages))
        note = [tokens.spellings[form] for form in tokens.forms[own]] if len(own) <= _NOTE_WORDS else []
        found[index] = "en" if note and _is_english_note(note, language) else language
    return found


def _sample(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Runs of tokens from all over each text, since its opening may be a notice in another language.

    Returns each sampled token's text, and its index.
    """
    counts = np.diff(tokens.bounds)
    lengths = np.minimum(counts, _SAMPLED_WORDS)
    doc_ids = np.repeat(np.arange(len(counts)), lengths)
    offsets = np.arange(len(doc_ids)) - (np.cumsum(lengths) - lengths)[doc_ids]
    gaps = (counts - lengths) * _RUN // _SAMPLED_WORDS
    return doc_ids, tokens.bounds[doc_ids] + offsets + offsets // _RUN * gaps[doc_ids]


def _stop_word_votes(doc_ids: np.ndarray, forms: np.ndarray, folded: list[str], count: int) -> np.ndarray:
    """Texts × LISTED: how many different stop words of each language some tokens show."""
    numbers, listed = _stop_word_table()
    words = np.fromiter(map(numbers.get, folded, repeat(0)), np.intp, len(folded))[forms]
    seen = np.sort((doc_ids * len(listed) + words).compress(words > 0))
    texts, words = np.divmod(seen.compress(np.diff(seen, prepend=-1) > 0), len(listed))
    pairs, languages = np.divmod(np.flatnonzero(listed.take(words, axis=0)), len(LISTED))
    votes = np.bincount(texts[pairs] * len(LISTED) + languages, minlength=count * len(LISTED))
    return votes.reshape(count, len(LISTED))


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
