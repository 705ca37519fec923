"""Finds the boilerplate that a text of any format can have: addresses, armour, licence notices and credits.

It runs on every document, so each pattern starts with a literal, which the regex engine finds fast,
or has `Clues` of which each of its matches holds one.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from repository.documents import Zone
from repository.readers.clues import Clues

Span = tuple[int, int]

_URL_REST = r"[^\s<>\"`|\\]*[^\s<>\"`|\\.,;:!?')\]]"
# Each has a pattern for the part from the literal on, and one for the part before it, which is matched backwards.
_ADDRESSES = (
    ("://", re.compile(rf"://{_URL_REST}"), re.compile(r"[A-Za-z]+")),
    ("www.", re.compile(rf"www\.(?<![\w/]www\.){_URL_REST}"), re.compile("")),
    ("@", re.compile(r"@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[A-Za-z]{2,24}\b"), re.compile(r"[\w.+=%-]+(?::otliam)?")),
)
_LOCAL_PART_CHARACTERS = 80
_ARMOUR = re.compile(
    r"-----BEGIN (?:PGP SIGNED MESSAGE-----(?:\n[> ]*Hash: .*)?"
    r"|[A-Z0-9 ]{3,40}-----(?:[^-]++|-(?!----))*+(?:-----END [A-Z0-9 ]{3,40}-----))"
)
_ENCODED_LINES = re.compile(r"\n(?:[A-Za-z0-9+/]{60,100}+=*\n|M[!-`]{60}\n){3,}+(?:[A-Za-z0-9+/]++=*(?=\n))?")

_NOTICE_REACH = 3000
"""A licence notice stands within so many characters of the start or the end."""
_NOTICE_CHARACTERS = 1200
_NOTICE_WORDS = Clues(
    "opyright",
    "COPYRIGHT",
    "©",
    "(c) ",
    "(C) ",
    "icense",
    "icence",
    "ights reserved",
    "ights Reserved",
    "WARRANT",
)
_COPYRIGHT = re.compile(
    r"(?:Copyright|COPYRIGHT|:copyright):? *(?:\([cC]\)|©|\|copy\||(?:19|20)\d\d).{0,100}"
    r"|(?:©|\([cC]\)) ?(?:19|20)\d\d.{0,100}"
    r"|SPDX-[\w-]+:.{0,100}|All [rR]ights [rR]eserved"
)
_LICENCE = re.compile(
    r"This \w+ is free software|This \w+ is distributed in the hope|You should have received a copy of the"
    r"|Permission is (?:hereby )?granted,? (?:free of charge|to copy)|Permission to use, copy, modify"
    r"|The above copyright notice|TH(?:E|IS) SOFTWARE IS PROVIDED"
    r"|Redistributions? (?:and use )?(?:in|of) (?:source|binary)"
    r"|Licensed (?:under the|to the Apache)|Unless required by applicable law|Use of this source code is governed"
    r"|This (?:work|file|document|article|Source Code Form) is (?:licen[sc]ed under|subject to the terms)"
)
_LICENCE_WORDS = Clues(
    *("free software", "distributed in", "received a copy", "Permission", "copyright notice", "SOFTWARE"),
    *("Redistribution", "Licensed", "applicable law", "governed", "licensed under", "licenced under", "subject to"),
)
_PARAGRAPH_END = re.compile(r"\n[^\w\n]*\n|\Z")

_NAME = r"(?:[^\W\d_a-zß-ÿ][\w.'’-]*+|(?:van|von|de|der|da|di|la|and|&)\b)"
_VERBS = "ontributed ritten eported uggested mplemented aintained ranslated dited atch atches osted ubmitted".split()  # noqa: SIM905
_CREDIT = re.compile(rf" by(?:{'|'.join(f'(?<={verb} by)' for verb in _VERBS)}):?(?:,?\s{{1,12}}{_NAME}){{1,20}}")
_CREDIT_LINE = re.compile(
    r"\n[ \t>*#:]*+(?:(?:Authors?|Maintainers?|Translators?|Contributors?|Credits):|[A-Z][a-z-]{3,20}-by:)"
    r"(?: .{1,200}|\n?(?:\n[ \t*-].{1,200}){1,20})"  # on its line, or in a list under it
)
_CREDIT_LINE_WORDS = Clues("Author", "Maintainer", "Translator", "Contributor", "Credits:", "-by:")
_BRACKETED_NAMES = re.compile(rf"\({_NAME}(?:,?\s{_NAME}){{0,20}}\)(?=[ §.]*(?:\n|\Z))")
_MIN_BRACKETED_CREDITS = 4
_UNDERLINE = re.compile(r"""\n([=\-~^"'`#*+])\1{2,}+(?=[ \t]*(?:\n|\Z))""")
_WORD_BACKWARDS = re.compile(r"\w+")


def common_zones(text: str) -> list[Zone]:
    """The boilerplate that needs no knowledge of the format."""
    return boilerplate((*_addresses(text), *_armour(text), *_notices(text), *_credits(text)))


def address_zones(title: str) -> list[Zone]:
    return boilerplate(_addresses(title))


def underlined_headings(text: str) -> Iterator[Zone]:
    """Lines that stand over a rule of about their own length, as in reStructuredText and much plain text."""
    for rule in _UNDERLINE.finditer(text):
        start = text.rfind("\n", 0, rule.start()) + 1
        if 0 <= len(rule[0]) + 2 - (rule.start() - start) <= rule.start() - start + 3:
            yield Zone(start, rule.start(), "heading")


def boilerplate(spans: Iterable[Span]) -> list[Zone]:
    return [Zone(start, end, "boilerplate") for start, end in spans]


def merged(zones: Iterable[Zone]) -> tuple[Zone, ...]:
    """The zones in order, with those of a kind that touch made one, and none empty."""
    result: list[Zone] = []
    latest: dict[str, int] = {}
    for zone in sorted(zones):
        at = latest.get(zone.kind)
        if at is not None and zone.start <= result[at].end + 1:
            result[at] = Zone(result[at].start, max(zone.end, result[at].end), zone.kind)
        elif zone.start < zone.end:
            latest[zone.kind] = len(result)
            result.append(zone)
    return tuple(result)


def line_spans(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    """The matches of a pattern that starts with a line feed, which is faster than ^. The first line counts too."""
    return ((found.start(), found.end() - 1) for found in pattern.finditer(f"\n{text}"))


def _length_before(backwards: re.Pattern[str], text: str, position: int) -> int | None:
    found = backwards.match(text[max(position - _LOCAL_PART_CHARACTERS, 0) : position][::-1])
    return found.end() if found else None


def _addresses(text: str) -> Iterator[Span]:
    for literal, rest, start in _ADDRESSES:
        for found in rest.finditer(text) if literal in text else ():
            if (length := _length_before(start, text, found.start())) is not None:
                yield found.start() - length, found.end()


def _armour(text: str) -> Iterator[Span]:
    found = [*_ENCODED_LINES.finditer(text), *(_ARMOUR.finditer(text) if "-----BEGIN" in text else ())]
    return (each.span() for each in found)


def _notices(text: str) -> Iterator[Span]:
    windows = [(0, _NOTICE_REACH), (max(len(text) - _NOTICE_REACH, _NOTICE_REACH), len(text))]
    for start, end in windows:
        if start < end and _NOTICE_WORDS.occur_in(window := text[start:end]):
            yield from (found.span() for found in _COPYRIGHT.finditer(text, start, end))
            for found in _LICENCE.finditer(text, start, end) if _LICENCE_WORDS.occur_in(window) else ():
                stop = _PARAGRAPH_END.search(text, found.end(), found.start() + _NOTICE_CHARACTERS)
                assert stop
                # In a text with no blank lines, the notice's end is known only to its line.
                is_cut = stop.start() == found.start() + _NOTICE_CHARACTERS
                yield (
                    found.start(),
                    max(text.find("\n", found.end(), stop.start()), found.end()) if is_cut else stop.start(),
                )


def _credits(text: str) -> Iterator[Span]:
    """A credit opens a sentence or a bracket. In "the play was written by Marlowe", the name is subject matter."""
    for found in _CREDIT.finditer(text):
        start = found.start() - (_length_before(_WORD_BACKWARDS, text, found.start()) or 0)
        if text[start].isupper() or text[start - 1 : start] == "(":
            yield start, found.end()
    if _CREDIT_LINE_WORDS.occur_in(text):
        yield from line_spans(_CREDIT_LINE, text)
    # Release notes end item after item with its authors. Elsewhere such a bracket is a remark or an abbreviation.
    if text.count(")") < _MIN_BRACKETED_CREDITS:
        return
    bracketed = [found for found in _BRACKETED_NAMES.finditer(text) if not found[0].isupper()]
    repeats = Counter(found[0] for found in bracketed if " " in found[0])
    if repeats.total() >= _MIN_BRACKETED_CREDITS and len(repeats) < repeats.total():
        yield from (found.span() for found in bracketed)
