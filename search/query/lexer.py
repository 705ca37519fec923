"""Splits a typed query into lexemes. What only looks like syntax, as in a pasted command or error, stays text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from repository.fields import field_name

QUOTES = '"“”„'
OPERATORS = ("AND", "OR", "NOT", "ANDNOT")
_MAX_EXCLUSIONS_CHECKED = 8

_FIELD = re.compile(r"([^\W\d_][\w-]*):(?!:|//)")
_MINUS = re.compile(rf"(?<![^\s(])-(?=[\w({QUOTES}])")
# Such as -i, -O2, -9, -bash:, -Dname=value and -rw-r--r--
_OPTION = re.compile(r"-(?:[a-zA-Z]\d*|\d|[\w-]+(?::|=\S*)|[\w-]+?--\S*)(?![\w+#:-]|\.\w)")
_QUOTED = re.compile(rf"(?!(?<=\w)[{QUOTES}]\s)[{QUOTES}]([^{QUOTES}]*)([{QUOTES}]\*?)?")
_QUOTED_VALUE = re.compile(rf"[{QUOTES}]((?:[^{QUOTES}]|[{QUOTES}]{{2}})*+)([{QUOTES}]\*?)?")
_WORD = re.compile(rf"[{QUOTES}]?((?:[^\s(){QUOTES}]|\(\))*)")
_NEXT = re.compile(r"\S")


@dataclass(frozen=True)
class Lexeme:
    kind: Literal["word", "quoted", "operator", "(", ")"]
    value: str
    start: int
    """Of the value in the query, as is `end`."""
    end: int
    field: str = ""
    """The name before its colon, as the collection knows it."""
    exact: bool = False
    """Whether `:=` follows the field."""
    excluded: bool = False
    closing: str = ""
    """A quote's closing mark, with any star after it."""


def lexemes(text: str, is_field: Callable[[str], bool], typing: bool) -> list[Lexeme]:
    """Quotes and brackets that lack their partner are dropped. While `typing`, open ones run to the end."""
    found, at = [], 0
    while start := _NEXT.search(text, at):
        lexeme, at = _lexeme(text, start.start(), is_field, typing)
        found.append(lexeme)
    return _balanced(found, typing)


def unknown_fields(found: list[Lexeme]) -> list[str]:
    """The names in text of the shape `name:value` that were not taken for filters."""
    shaped = (re.fullmatch(r"([^\W\d_]\w+):(?:=?\w.*)?", lexeme.value) for lexeme in found)
    after = [*found[1:], None]
    return [
        name[1]
        for name, lexeme, following in zip(shaped, found, after, strict=False)
        if name and lexeme.kind == "word" and not lexeme.field
        if not lexeme.value.endswith(":") or (following and following.start == lexeme.end + 1 and following.closing)
    ]


def with_literal_exclusions(
    text: str, found: list[Lexeme], is_written: Callable[[str], bool]
) -> tuple[list[Lexeme], list[str]]:
    """Turns into text the exclusions that documents write just so, such as `rm -rf` and `NOT NULL`, and lists them."""
    found, literals = list(found), []
    is_word = [each.kind == "word" and not each.field and any(map(str.isalnum, each.value)) for each in found]
    doubtful = [
        (at - (not found[at].excluded), at)
        for at in range(len(found))
        if is_word[at] and (found[at].excluded or (at and found[at - 1].value == "NOT"))
    ]
    for first, last in doubtful[:_MAX_EXCLUSIONS_CHECKED]:
        before = [at for at in range(first) if is_word[at]][-1:]
        after = [at for at in range(last + 1, len(found)) if is_word[at]][:1]
        span = sorted((first, last, *(before or after)))
        literal = text[found[span[0]].start - found[span[0]].excluded : found[span[-1]].end]
        if len(span) > 2 and is_written(literal):
            sign = found[first]
            value, start = "-" * sign.excluded + sign.value, sign.start - sign.excluded
            found[first] = replace(sign, kind="word", value=value, start=start, excluded=False)
            literals.append(literal)
    return found, literals


def _lexeme(text: str, at: int, is_field: Callable[[str], bool], typing: bool) -> tuple[Lexeme, int]:
    """The lexeme that starts at an offset, and the offset after it."""
    excluded = bool(_MINUS.match(text, at)) and not _is_option(text, at, is_field)
    at += excluded
    field, exact = "", False
    if named := _FIELD.match(text, at):
        has_value = _NEXT.match(text, named.end()) and text[named.end()] != ")"
        if (has_value or (typing and named.end() == len(text))) and is_field(field_name(named[1])):
            field, exact = field_name(named[1]), text.startswith("=", named.end())
            at = named.end() + exact

    if text.startswith(("(", ")"), at) and not text.startswith("()", at):
        return Lexeme("(" if text[at] == "(" else ")", text[at], at, at + 1, field, exact, excluded), at + 1
    quoted = (_QUOTED_VALUE if field else _QUOTED).match(text, at)
    if quoted and (quoted[2] or typing):
        value = re.sub(rf"([{QUOTES}])\1", r"\1", quoted[1])
        return Lexeme("quoted", value, *quoted.span(1), field, exact, excluded, quoted[2] or ""), quoted.end()
    word = _WORD.match(text, at)
    assert word is not None
    is_operator = word[0] in OPERATORS and not (field or excluded)
    return Lexeme("operator" if is_operator else "word", word[1], *word.span(1), field, exact, excluded), word.end()


def _is_option(text: str, at: int, is_field: Callable[[str], bool]) -> bool:
    named = _FIELD.match(text, at + 1)
    return bool(_OPTION.match(text, at)) and not (named and is_field(field_name(named[1])))


def _balanced(found: list[Lexeme], typing: bool) -> list[Lexeme]:
    opened, stray = [], set()
    for at, lexeme in enumerate(found):
        if lexeme.kind == "(":
            opened.append(at)
        elif lexeme.kind == ")" and opened:
            opened.pop()
        elif lexeme.kind == ")":
            stray.add(at)
    stray.update(() if typing else opened)
    return [lexeme for at, lexeme in enumerate(found) if at not in stray]
