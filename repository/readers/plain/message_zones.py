"""Finds what a message's writer did not say in it: quotes, attributions, copied headers, endings and subject tags.

It runs on every post, so it searches for the few lines that matter, and does not go through them all.
"""

import re
from collections.abc import Iterator

from repository.documents import Zone
from repository.readers.clues import Clues
from repository.readers.plain.message_endings import ending_start, name_words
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

_DIVIDER = (
    r"(?i:-{2,} ?(?:original|ursprüngliche|message d'origine|mensaje original|missatge original|messaggio originale"
    r"|oorspronkelijk|(?P<forward>(?:begin |end )?forwarded|weitergeleitete|message transféré|mensaje reenviado))"
    r".{0,80}-)|(?P<apple>Begin forwarded message:)"
)
_SENDER = r"\*?(?:From|Von|De|Da|Van) ?:.*"
_HEADER = (
    r"[> \t]*+\*?(?:From|Von|De|Da|Van|Sent|To|Cc|CC|Bcc|Date|Subject|Reply-To|Importance|Newsgroups|Organization"
    r"|Message-I[Dd]|X-[\w-]+|Gesendet|An|Betreff|Datum|Envoyé|À|Objet|Enviado(?: el)?|Para|Asunto|Fecha) ?:.*"
)
_NEXT_HEADER = rf"(?:(?:\n.+){{0,2}}?\n{_HEADER})"  # a value may be wrapped
_COPIED_HEADER = re.compile(
    rf"\n(?P<marks>[> \t]*+)(?=[-*BFVD])"
    rf"(?:(?:{_DIVIDER})[ \t]*(?=\n)(?:[> \t\n]*\n{_HEADER}{_NEXT_HEADER}*+)?|{_SENDER}{_NEXT_HEADER}{{2,}}+)"
)
_REMOVED_PART = re.compile(
    r"\n[> \t]*+(?:-{14} next part -{14}|\[\[alternative [\w/ ]{1,40} deleted\]\]"
    r"|An? [\w -]{1,60} was scrubbed\.\.\. *+(?:\n[> ]*+(?:Name|Type|Size|Desc|U[Rr][Ll] ?|From|Subject|Date):.*)*+)"
)
"""What Mailman and its archives leave in place of an attachment."""
_REMOVED_PART_WORDS = Clues("was scrubbed...", "- next part -", "[[alternative ")
_OPENING = re.compile(
    r"(?:\s*+(?:(?:From|Date|URL|Source): .{0,200}"
    r"|(?i:hi|hello|hey|dear|good (?:day|morning|afternoon)|hola|hallo|bonjour)\b,?"
    r"(?: (?:[A-Z][\w.'-]*|all|everyone|folks|guys|list|there|team)){0,3} ?[,:!.]? *)(?=\n))+"
)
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
    return ">" in text and ("writes:" in text or "wrote:" in text or text.count("\n>") > 2 * text.count(">>> "))


def message_zones(text: str, author: str = "", subject: str = "") -> list[Zone]:
    """The author's name shows where a message is signed, and the subject whether it forwards another."""
    lined = f"\n{text}\n"  # so that the first and the last line are as any other
    quotes = [found.span() for found in _QUOTE.finditer(lined)] if ">" in text else []
    quoted, spans = list(quotes), list(_attributions(lined, quotes))
    for header in _COPIED_HEADER.finditer(lined):
        spans.append(header.span())
        forwards = header["forward"] or header["apple"] or _FORWARD.search(subject[:40])
        if header.start() and not (forwards or ">" in header["marks"]):
            quoted.append((header.start(), len(lined)))
    if _REMOVED_PART_WORDS.occur_in(text):
        spans += [found.span() for found in _REMOVED_PART.finditer(lined)]
    spans += _endings(lined, quotes, spans, name_words(author))
    if quotes and "--" in text:
        spans += [found.span() for found in _QUOTED_SIGNATURE.finditer(lined)]
    if opening := _OPENING.match(lined):
        spans.append(opening.span())
    # Each span starts at the line feed before its first line, which is that line's own offset in `text`.
    zones = [Zone(start, min(end - 1, len(text)), "quoted") for start, end in quoted]
    return zones + boilerplate((start, min(end - 1, len(text))) for start, end in spans)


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


def _endings(lined: str, quotes: list[Span], headers: list[Span], names: set[str]) -> list[Span]:
    """A writer signs at the end, above what is quoted at the end, or above the header of an earlier message."""
    passages, start = [], 0
    for begin, end in sorted([*quotes, *headers, (len(lined), len(lined))]):
        if begin > start and not lined[start:begin].isspace():
            passages.append((start, begin))
        start = max(start, end)
    above_header = {begin for begin, _ in headers}
    signed = [passage for passage in passages[:-2] if passage[1] in above_header] + passages[-2:]
    found = [(ending_start(lined, start, end, names), end) for start, end in signed]
    if quotes and any(end <= quotes[-1][0] for _, end in signed):  # a whole message, quoted under the reply
        found.append((ending_start(lined, *quotes[-1], set()), quotes[-1][1]))
    return [(start - 1, end) for start, end in found if start < end]
