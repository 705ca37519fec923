"""Finds the words inside a word: the parts of a camelCase name, and of a German or Dutch compound."""

import re
from functools import cache, lru_cache

import numpy as np

from repository.analysis.unpacked import unpacked

COMPOUNDING = ("de", "nl")
_MAX_LETTERS = 60
_MIN_MEAN_PART = 3  # encoded data has a capital at every other letter
_CAMEL_JOINT = re.compile(r"(?<=[a-zß-ÿ\d])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_MIN_PART, _MIN_GERMAN_NOUN = 4, 3
_MAX_PART_BYTES = 20
_LINKS = ("s", "es", "n", "en")
_SUFFIXES = ("bar", "gen", "haft", "innen", "los", "schaft", "schaften", "baar", "lijk", "loos", "schap")
"""Endings that are spelt like nouns."""


def subwords(spelling: str, language: str) -> list[str]:
    """The parts of a word, which most have none of."""
    if len(spelling) > _MAX_LETTERS:
        return []
    if not spelling[1:].islower():
        parts = [] if spelling.isupper() else _CAMEL_JOINT.split(spelling)
        if 1 < len(parts) <= len(spelling) / _MIN_MEAN_PART:
            return parts
    return _compound_parts(spelling.lower(), language) if language in COMPOUNDING else []


@lru_cache(100_000)
def _compound_parts(word: str, language: str) -> list[str]:
    """The longest known word that ends it after a known start, that start, and the parts of each."""
    if not word.isalpha():
        return []
    min_end = _MIN_GERMAN_NOUN if language == "de" else _MIN_PART
    for joint in range(_MIN_GERMAN_NOUN, len(word) - min_end + 1):
        start, end = word[:joint], word[joint:]
        if end in _SUFFIXES or not _is_noun(end, language):
            continue
        for first in (start, *(start.removesuffix(link) for link in _LINKS if start.endswith(link))):
            inner = _compound_parts(first, language)
            if _is_start(first, language) or min(map(len, inner), default=0) >= _MIN_PART:
                return [first, *inner, end, *_compound_parts(end, language)]
    return []


def _is_start(word: str, language: str) -> bool:
    """A known word. Of three letters it must be a German noun, for most others are prefixes such as "ver"."""
    if len(word) < _MIN_PART:
        return language == "de" and _is_noun(word, language)
    return _is_known(word, language) or _is_noun(word, language)


def _is_noun(word: str, language: str) -> bool:
    """German shows its nouns by their capitals. In Dutch any known word passes."""
    return _is_known(word.title() if language == "de" else word, language)


def _is_known(word: str, language: str) -> bool:
    words, wanted = _lexicon(language), word.encode()
    return len(wanted) <= _MAX_PART_BYTES and words.item(words.searchsorted(wanted) % len(words)) == wanted


@cache
def _lexicon(language: str) -> np.ndarray:
    """simplemma's word forms, sorted. Of the shortest, only the lemmas: their inflections are mostly accidents."""
    from importlib.metadata import version

    def unpack() -> list[np.ndarray]:
        from simplemma.strategies.dictionaries import StreamDictionaryFactory

        lemmas = StreamDictionaryFactory().get_dictionary(language)
        forms = (
            form
            for form in lemmas
            if len(form) >= _MIN_PART or (len(form) == _MIN_GERMAN_NOUN and lemmas[form] == form)
        )
        fitting = (form for form in map(str.encode, forms) if len(form) <= _MAX_PART_BYTES)
        return [np.sort(np.fromiter(fitting, f"S{_MAX_PART_BYTES}"))]

    return unpacked([f"simplemma-{version('simplemma')}-{language}"], unpack)[0]
