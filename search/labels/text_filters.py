"""Label filters that judge a candidate by its spelling.

Each gives a factor for the candidate's score, from 1 for no objection to 0 for a veto.
"""

import re
from math import prod

from search.labels.spelling import Spelling

MAX_CHARACTERS = 40

_PLAIN = re.compile(r"[A-Za-z]{4,}(?: [A-Za-z]{3,})*[.,;:]?")
_LONE_LETTER = re.compile(r"^[a-z] | [a-zA-BD-QS-WYZ]$")  # C, R and X are subjects
_PREFIX = re.compile(r"\W*[a-zA-Z]{2}[-_/.]\w")
_ADDRESS = re.compile(r"://|\w@\w|www\.|\w/[\w.-]+/\w")
_HOST = re.compile(r"\w\.(?:com|org|net|edu|gov)\b")
_MARKUP = re.compile(r"^\W*(?::[\w:-]+:`|\\[a-z]|</?\w+[>/]|&\w+;)|\w::$|\w=\S")
_SIGNS = re.compile(r"[(),:;=<>\[\]{}|\\*\"`$%^~!?\xa1-\xb6\xb8-\xbf\ufffd]")
_GARBLED = re.compile(r"[a-z][À-Þ]|[À-ÖØ-Þ]{2}(?![A-Z])|â€|[a-zA-Z]\d+[a-zA-Z]+\d")
_ADVERB_OR_PARTICIPLE = re.compile(
    r"(?:al|ive|ous|te|nt|ct|ed|ing|ful|ab|ib)ly$|\w{3}mente$|alment$|(?:^| )[a-z]{2,}[^e\W]ed$"
)
_HIRAGANA = re.compile(r"[\u3040-\u309f]")
_CRYPTIC = re.compile(r"[_./]|^[a-z]{2}$")
_VARIABLE_OR_PATH = re.compile(r"\b[a-z]\d\b|^[a-z]+/[a-z]+$")
_SYMBOL = re.compile(r"^[a-zA-Z]{2}$|^[A-BD-QS-WYZ] [a-z]|\b[a-z]+\d{2,}\b|^[b-df-hj-np-tv-xz]+$|\b[a-z]\.[a-z]")
_IDENTIFIER = re.compile(r"[a-z][._][a-z]")
_FILE_OR_CITATION = re.compile(r"\w\.(?:html?|txt|rst|pdf|png|jpg|php)\b|\w#\w|\bet al\b")
_JOINERS = dict.fromkeys((0x200C, 0x200D))  # invisible, yet part of Persian and Indic words


def readable_length(spelling: Spelling) -> float:
    """Against a single character, a phrase that is too long for a name, and a scrap such as "pg" of pg_dump."""
    if len(spelling.text) == 2 and _PREFIX.match(spelling.surroundings):
        return 0
    return 1 < len(spelling.text) <= MAX_CHARACTERS and not _LONE_LETTER.search(spelling.text)


def no_addresses(spelling: Spelling) -> float:
    """Against all or part of a URL, a mail address, a host or a path."""
    return not (_ADDRESS.search(spelling.surroundings) or _HOST.search(spelling.surroundings))


def no_markup(spelling: Spelling) -> float:
    """Against tags, directives, entities and expressions."""
    return not (_MARKUP.search(spelling.surroundings) or _SIGNS.search(spelling.text))


def no_references(spelling: Spelling) -> float:
    """Against the names of pages and pictures, and against citations."""
    return not _FILE_OR_CITATION.search(spelling.surroundings)


def not_garbled(spelling: Spelling) -> float:
    """Against text in the wrong encoding, hashes and encoded data."""
    return spelling.text.translate(_JOINERS).isprintable() and not _GARBLED.search(spelling.text)


def noun_endings(spelling: Spelling) -> float:
    """Against adverbs and participles, and against Japanese grammar, which is what hiragana spells."""
    text = spelling.text
    is_adverb_or_participle = text.endswith(("ly", "ed", "mente", "alment")) and _ADVERB_OR_PARTICIPLE.search(text)
    is_grammar = not text.isascii() and (_HIRAGANA.match(text) or _HIRAGANA.match(text[-1]))
    return 0.3 if is_adverb_or_participle or is_grammar else 1


def no_asides(spelling: Spelling) -> float:
    """Against several words that usually open a bracket, or that say one word twice."""
    words = spelling.text.casefold().split()
    return 0.2 if len(words) > 1 and (spelling.surroundings[0] in "([" or words[0] == words[-1]) else 1


def plain_words(spelling: Spelling) -> float:
    """Against variables, paths, identifiers and two-letter abbreviations, which tell a newcomer less than words do."""
    return 0.05 if _VARIABLE_OR_PATH.search(spelling.text) else 0.6 if _CRYPTIC.search(spelling.text) else 1


def is_identifier(text: str) -> bool:
    return bool(_IDENTIFIER.search(text))


def no_symbols(spelling: Spelling) -> float:
    """Against what is mostly a symbol of a formula or a program, if it is in no title: "KY", "K arms", "r70391"."""
    return 0.1 if _SYMBOL.search(spelling.text) else 0.3 if is_identifier(spelling.text) else 1


_PLAIN_FILTERS = (readable_length, noun_endings, no_asides)
_FILTERS = (*_PLAIN_FILTERS, plain_words, no_addresses, no_markup, no_references, not_garbled)


def text_factor(spelling: Spelling, is_titled: bool) -> float:
    """The product of all the filters. Most candidates are plain words, which most filters need not see."""
    is_plain = _PLAIN.fullmatch(spelling.surroundings)
    filters = _PLAIN_FILTERS if is_plain else _FILTERS if is_titled else (*_FILTERS, no_symbols)
    return prod([judge(spelling) for judge in filters])
