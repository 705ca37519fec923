"""Finds the typing slips in a query, and rewrites it with their corrections."""

import re
from dataclasses import replace

from repository.analysis.stop_words import stop_words
from repository.analysis.tokens import folded_words
from repository.collection import Collection
from repository.queries import Phrase
from search.query.clauses import Clauses, wanted_phrases
from search.query.filters import TITLE_FIELDS
from search.query.lexer import Lexeme
from search.query.parser import ParsedQuery

_MAX_SUGGESTIONS = 8
_MAX_RARE = 2  # a word in so few documents may be their own slip
_MIN_TIMES_COMMONER = 30  # than such a word, for another to be what was meant
_MIN_RARE_LENGTH = 5
_SHORT, _LONG = 4, 8  # letters: a short word has many neighbours, and a long one may have two slips


def corrections(collection: Collection, parsed: ParsedQuery, clauses: Clauses) -> dict[str, str]:
    """The words that are surely slips, folded, each with its correction. `clauses` are the query's, as searched."""
    phrases = wanted_phrases(clauses.query)
    wanted = {phrase.words[0] for phrase in phrases if len(phrase.words) == 1 and not phrase.prefix}
    growing = {phrase.words[0]: phrase for phrase in phrases if len(phrase.words) == 1 and phrase.prefix}
    plain = {term.phrase.words[0] for term in clauses.terms}
    typed = (word for lexeme in _respellable(parsed, quotes=False) for word in folded_words(lexeme.value))
    words = [
        word for word in dict.fromkeys(typed) if word in wanted and word.isalpha() and word not in stop_words("en")
    ]
    frequency = dict(zip(words, collection.document_frequencies(words), strict=True))
    rare = [word for word in words if frequency[word] <= _MAX_RARE * (word in plain and len(word) >= _MIN_RARE_LENGTH)]

    found = {}
    for word in sorted(rare, key=frequency.__getitem__)[:_MAX_SUGGESTIONS]:
        if word in growing and collection.count(growing[word]):
            continue
        meant = collection.suggest(word)
        if meant and _is_slip(word, meant):
            found[word] = meant
    commonness = collection.document_frequencies(list(found.values())) if found else []
    return {
        word: meant
        for (word, meant), count in zip(found.items(), commonness, strict=True)
        if count >= _MIN_TIMES_COMMONER * frequency[word]
    }


def keeping_typed_words(clauses: Clauses, corrections: dict[str, str]) -> Clauses:
    """A corrected query's clauses, which also find the few documents that do have a word as it was typed."""
    typed: dict[tuple[str, ...], tuple[Phrase, ...]]
    typed = {(meant,): (Phrase((word,)),) for word, meant in corrections.items()}
    terms = (replace(term, alternatives=term.alternatives + typed.get(term.phrase.words, ())) for term in clauses.terms)
    return replace(clauses, terms=tuple(terms))


def suggestions(collection: Collection, clauses: Clauses) -> dict[str, str]:
    """The closest word for each that the collection lacks, however doubtful."""
    words = list(dict.fromkeys(word for phrase in wanted_phrases(clauses.query) for word in phrase.words))
    lacking = [word for word, count in zip(words, collection.document_frequencies(words), strict=True) if not count]
    return {word: meant for word in lacking[:_MAX_SUGGESTIONS] if (meant := collection.suggest(word))}


def respelled(parsed: ParsedQuery, spellings: dict[str, str], *, quotes: bool) -> str:
    """The query's text with some folded words replaced. Operators, filters and exclusions stay as they were."""

    def word(found: re.Match[str]) -> str:
        return spellings.get("".join(folded_words(found[0])), found[0])

    text = parsed.text
    for lexeme in reversed(_respellable(parsed, quotes)):
        text = text[: lexeme.start] + re.sub(r"[^\W_]+", word, text[lexeme.start : lexeme.end]) + text[lexeme.end :]
    return text


def _respellable(parsed: ParsedQuery, quotes: bool) -> list[Lexeme]:
    """Without `quotes`, only the single words: `os.pth` and a quoted phrase are taken as meant."""
    return [
        lexeme
        for lexeme in parsed.lexemes
        if lexeme.field in ("", *TITLE_FIELDS) and not lexeme.excluded and lexeme.kind in ("word", "quoted")
        if quotes or (lexeme.kind == "word" and len(re.findall(r"[^\W_]+", lexeme.value)) == 1)
    ]


def _is_slip(typed: str, meant: str) -> bool:
    from rapidfuzz.distance import OSA

    if len(typed) <= _SHORT and len(typed) >= len(meant) and set(typed) != set(meant):
        return False  # "slow" is no slip for "show" or "low", but "slwo", "slw" and "loww" are slips
    return OSA.distance(typed, meant) <= (2 if len(typed) >= _LONG else 1)
