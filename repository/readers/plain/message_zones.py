"""Finds what a message's writer did not say in it: quotes, attributions, copied headers, endings and subject tags.

It runs on every post, so it searches for the few lines that matter, and does not go through them all.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from repository.documents import Zone
from repository.readers.clues import Clues
from repository.readers.plain.attachment_stubs import attachment_lines, placeholders, removed_parts
from repository.readers.plain.copied_headers import CopiedHeader, copied_headers
from repository.readers.plain.message_endings import ending_start, name_words
from repository.readers.plain.message_people import greetings, notes_addresses
from repository.readers.zones import Span, boilerplate

_MARKS = r"[ \t]{0,8}+(?:[A-Z][A-Za-z]{0,11}+(?=>\s))?>"
_QUOTE = re.compile(rf"\n{_MARKS}.*(?:\n{_MARKS}.*)*+")
_QUOTED_SIGNATURE = re.compile(
    r"\n(?P<marks>[> ]*>) ?-- ?(?=\n)(?:\n(?P=marks)(?! ?>).*){1,12}+(?!\n(?P=marks)(?! ?>))"
)
_NEXT_MARKS = re.compile(rf"(?:[> \t]*\n){{1,4}}({_MARKS}[> ]*)")
_COLON_AT_END = re.compile(r":(?=[ \t]*\n)")
_LINE_CHARACTERS = 250
_BLANK_CHARACTERS = 9
_SAID = (
    r"wrote|writes|said|says|a écrit|schrieb|escribió|escriure|escreveu|scritto|schreef|skrev|napisał|написала?|写道"
)
_ATTRIBUTION = re.compile(rf"(?:\b(?:{_SAID})\b(?:\(.\))?.{{0,80}}[:\uff1a]|\b(?:wrote|writes)\.*)$|^Quoting .*:$")
_ATTRIBUTION_START = re.compile(r"(?:On|At|Le|Am|El|Em|Il|Op|Den|In (?:article|message|a message)|Once upon)\b.*[\d<]")
_DATE_OR_ADDRESS = re.compile(r"@|\d:\d\d|\b(?:19|20)\d\d\b")

_OFFICE_HEADER_WORDS = Clues("\ncc:", " cc:", "\nSent:", "- Forwarded by ", "- Forwarded message -")
_SUBJECT_PREFIXES = re.compile(
    r"(?i)(?:\s*(?:(?:re|fwd?|aw|wg|sv|vs|tr|rv|antw)(?:\[\d+\])? ?:|\[[^\]\[:]{1,40}\]|\[fwd:))+"
)
_FORWARD = re.compile(r"(?i)\b(?:fwd?|wg|tr|rv) ?:")


def subject_zones(subject: str) -> tuple[Zone, ...]:
    """Re:, Fwd: and the tags of mailing lists."""
    spans = [found.span()] if (found := _SUBJECT_PREFIXES.match(subject)) else []
    if subject.endswith("(fwd)"):
        spans.append((len(subject) - len("(fwd)"), len(subject)))
    return tuple(boilerplate(spans))


def looks_like_message(text: str) -> bool:
    """Whether a plain text or a record may be a post or a saved mail."""
    if "\n--" in text and ("\n-- \n" in text or "\n--\n" in text or "Original Message" in text):
        return True
    if "Subject:" in text and _OFFICE_HEADER_WORDS.occur_in(text):
        return True
    return ">" in text and ("writes:" in text or "wrote:" in text or text.count("\n>") > 2 * text.count(">>> "))


def message_zones(text: str, author: str = "", subject: str = "", recipients: str = "") -> list[Zone]:
    """The people's names show where a message greets and is signed, and the subject whether it forwards another."""
    lined = f"\n{text}\n"  # so that the first and the last line are as any other
    quotes = [found.span() for found in _QUOTE.finditer(lined)] if ">" in text else []
    headers = list(copied_headers(lined))
    quoted = [*quotes, *_answered(lined, headers, subject)]
    spans = [*_attributions(lined, quotes), *((header.start, header.end) for header in headers)]
    spans += removed_parts(lined)
    if is_mail := bool(author or headers):  # in a bare post, " - notes.txt" is an item of a list
        spans += attachment_lines(lined)
    spans += _endings(lined, quotes, spans, author, headers)
    if quotes and "--" in text:
        spans += [found.span() for found in _QUOTED_SIGNATURE.finditer(lined)]
    spans += greetings(lined, 0, recipients)
    for header in headers:
        spans += greetings(lined, header.end, header.recipients)
    # Each span starts at the line feed before its first line, which is that line's own offset in `text`.
    zones = [Zone(start, min(end - 1, len(text)), "quoted") for start, end in quoted]
    if is_mail:
        zones += boilerplate(placeholders(text))
    if headers:
        zones += boilerplate(notes_addresses(text))
    return zones + boilerplate((start, min(end - 1, len(text))) for start, end in spans)


def _answered(lined: str, headers: list[CopiedHeader], subject: str) -> list[Span]:
    """The first header under the writer's own words opens what is answered, or else a forward with all its history."""
    if not headers or _FORWARD.search(subject[:40]):
        return []
    for header in headers:
        if header.forwards and not _is_marked(lined, header):
            break
        if header.start and not _is_marked(lined, header):
            return [(header.start, len(lined))]
    return []


def _is_marked(lined: str, header: CopiedHeader) -> bool:
    """Whether it stands in lines quoted with >, which show by themselves where the quote ends."""
    return bool(_QUOTE.match(lined, header.start, header.end)) and not lined.endswith(">>>", 0, header.end)


def _attributions(lined: str, quotes: list[Span]) -> Iterator[Span]:
    """Lines such as "On Monday, Ann wrote:", which may be wrapped."""
    ends = {found.end() for found in _COLON_AT_END.finditer(lined)}
    for start, _ in quotes:  # the line above a quote may lack the colon, and blank lines may follow it
        before = lined[max(start - _BLANK_CHARACTERS, 0) : start]
        ends.add(start - len(before) + len(before.rstrip()))
    for end in ends:
        start = lined.rfind("\n", max(end - _LINE_CHARACTERS, 0), end)
        if start < 0 or not (line := lined[start + 1 : end].lstrip("> \t")):
            continue
        below = _NEXT_MARKS.match(lined, end)
        opens_quote = below and below[1].count(">") > lined.count(">", start, end - len(line))
        dated = line[-1] in ":>" and _DATE_OR_ADDRESS.search(line)
        said = line.endswith(("wrote:", "writes:"))
        if said or (opens_quote and dated) or ((opens_quote or dated) and _ATTRIBUTION.search(line)):
            above = lined.rfind("\n", max(start - _LINE_CHARACTERS, 0), start)
            is_wrapped = above >= 0 and _ATTRIBUTION_START.match(lined[above + 1 : start].lstrip("> \t"))
            yield above if is_wrapped else start, end


def _endings(
    lined: str, quotes: list[Span], breaks: list[Span], author: str, headers: list[CopiedHeader]
) -> list[Span]:
    """A writer signs at the end, or above a break: a quote at the end, an attachment, an earlier message's header."""
    passages, start = [], 0
    for begin, end in sorted([*quotes, *breaks, (len(lined), len(lined))]):
        if begin > start and not lined[start:begin].isspace():
            passages.append((start, begin))
        start = max(start, end)
    above_break = {begin for begin, _ in breaks}
    signed = [passage for passage in passages[:-2] if passage[1] in above_break] + passages[-2:]
    # Under a copied header the writer is its sender, or else the author, who may answer below it.
    writers = [name_words(author), *(name_words(author) | name_words(header.sender) for header in headers)]
    starts = [header.start for header in headers]
    found = [(ending_start(lined, start, end, writers[bisect_right(starts, start - 1)]), end) for start, end in signed]
    if quotes and any(end <= quotes[-1][0] for _, end in signed):  # a whole message, quoted under the reply
        found.append((ending_start(lined, *quotes[-1], set()), quotes[-1][1]))
    return [(start - 1, end) for start, end in found if start < end]
