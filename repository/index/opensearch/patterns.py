"""Writes Lucene regular expressions that ignore accents, for an index that has kept them."""

import re
from functools import cache

from repository.analysis.tokens import fold

MAX_PATTERN = 1000
"""The cluster's limit on the length of a regular expression or a prefix."""
_WILDCARDS = {"*": ".*", "?": ".", " ": " "}


def literal(text: str) -> str:
    return re.sub(r"(\W)", r"\\\1", text)


def any_accents(word: str, capitals: bool = False) -> str:
    """Matches the spellings that fold to a word. The cluster can ignore case by itself only in ASCII."""

    def letter(found: re.Match[str]) -> str:
        if found[0] == "ss":
            return "(ss|ß)"
        letters = found[0] + _accented().get(found[0], "")
        if capitals:
            letters += "".join(each.upper() for each in letters if len(each.upper()) == 1 and not each.isascii())
        return f"[{letters}]" if len(set(letters)) > 1 else literal(found[0])

    return re.sub("ss|.", letter, word)


def containing(value: str) -> str:
    """Matches the texts that hold a filter's value, which may have wildcards."""
    parts = re.findall(r"[*? ]|[^*? ]+", f"*{value}*")
    return "".join(_WILDCARDS.get(part) or any_accents(fold(part), capitals=True) for part in parts)


@cache
def _accented() -> dict[str, str]:
    """For each plain Latin or Greek letter, the small letters that fold to it."""
    letters: dict[str, str] = {}
    for letter in map(chr, [*range(0xC0, 0x220), *range(0x3AC, 0x3CF), *range(0x1EA0, 0x1EFA)]):
        if letter.islower() and (plain := fold(letter)) != letter:
            letters[plain] = letters.get(plain, "") + letter
    return letters
