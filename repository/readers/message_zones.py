"""Finds what a message's writer did not say in it: quotes, attributions, signatures, list footers and subject tags."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from repository.documents import Zone
from repository.readers.zones import Span, boilerplate

_SIGNATURE_LINES = 12
_FOOTER_LINES = 25
_SIGN_OFF_LINES = 7
_SIGN_OFF_WORDS = 8
_NAME_WORDS = 4

_QUOTE_MARKS = re.compile(r"[ \t]{0,8}(?:[A-Z][A-Za-z]{0,11}(?=> |>$))?>[> \t]*")
_SAID = (
    r"wrote|writes|said|says|a écrit|schrieb|escribió|escriure|escreveu|scritto|schreef|skrev|napisał|написала?|写道"
)
_ATTRIBUTION = re.compile(rf"(?:\b(?:{_SAID})\b(?:\(.\))?.{{0,80}}[:\uff1a]|\b(?:wrote|writes)\.*)$|^Quoting .*:$")
_ATTRIBUTION_START = re.compile(r"(?:On|At|Le|Am|El|Em|Il|Op|Den|In (?:article|message|a message)|Once upon)\b.*[\d<]")
_DATE_OR_ADDRESS = re.compile(r"@|\d:\d\d|\b(?:19|20)\d\d\b")
_DIVIDER = re.compile(
    r"(?i)-{2,} ?(?:original|ursprüngliche|message d'origine|mensaje original|missatge original|messaggio originale"
    r"|oorspronkelijk|(?P<forward>(?:begin |end )?forwarded|weitergeleitete|message transféré|mensaje reenviado))"
    r".{0,80}-$|(?P<apple>begin forwarded message:)"
)
_HEADER = re.compile(
    r"\*?(?:(?P<sender>From|Von|De|Da|Van)|Sent|To|Cc|CC|Bcc|Date|Subject|Reply-To|Importance|Newsgroups|Organization"
    r"|Message-I[Dd]|X-[\w-]+|Gesendet|An|Betreff|Datum|Envoyé|À|Objet|Enviado(?: el)?|Para|Asunto|Fecha) ?:"
)
_STAMP = re.compile(r"(?:From|Date|URL|Source): .{0,200}$")
_RULE = re.compile(r"[-_=*~+#]{8,}|-{4,} ?Yahoo")
_FOOTER = re.compile(
    r"unsubscri|\(un\)subscri|/listinfo\b|^\S+ mailing list$|is sponsored by|groups sponsor|do you yahoo"
    r"|your use of yahoo|you (?:have )?received? this (?:\w+ )?(?:because|in error)|you are (?:currently )?subscribed"
    r"|intended (?:solely |only )?(?:recipient|for the (?:use|addressee|person|individual))|before printing"
    r"|(?:e-?mail|message|communication).{0,60}(?:confidential|privileged)(?: and| or| information)"
    r"|scanned for viruses|^sent (?:from|via) my |^get outlook for|non-text portions"
)
_FOOTER_HINT = re.compile(r"subscri|listinfo|sponsor|yahoo|intended|confidential|privileged|sent |this |outlook|list$")
_SIGN_OFF = re.compile(
    r"(?i)(?:(?:best|kind|kindest|warm|many|with) )?(?:regards|rgds|wishes|thanks|thank you|thanks (?:again|in advance)"
    r"|cheers|sincerely|yours(?: \w+)?|(?:all the )?best|tia|hth|cordialement|saludos|salutacions|\w+ grüße"
    r"|mit freundlichen grüßen)[,.! ]*"
)
_BARE_NAME = re.compile(r"[-~/]{1,2} ?\w+(?: [A-Z]\w*)?\.?|[A-Z][a-zß-ÿ]*(?: [A-Z][a-zß-ÿ]*\.?)?")
_POSTSCRIPT = re.compile(r"(?i)p\.? ?s\b")
_GREETING = re.compile(
    r"(?i:hi|hello|hey|dear|good (?:day|morning|afternoon)|hola|hallo|bonjour)\b,?"
    r"(?: (?:[A-Z][\w.'-]*|all|everyone|folks|guys|list|there|team)){0,3} ?[,:!.]?"
)
_SUBJECT_PREFIXES = re.compile(
    r"(?i)(?:\s*(?:(?:re|fwd?|aw|wg|sv|vs|tr|rv|antw)(?:\[\d+\])? ?:|\[[^\]\[:]{1,40}\]|\[fwd:))+"
)
_FORWARD = re.compile(r"(?i)\b(?:fwd?|wg|tr|rv) ?:")
_WORD = re.compile(r"[^\W\d_]+")


class _Line(NamedTuple):
    start: int
    end: int
    depth: int
    """How many times it is quoted."""
    words: str
    """The line without its quote marks."""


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
    lines = _lines(text)
    names = set(_WORD.findall(author.partition("@")[0].lower()))
    spans = list(_attributions(lines))
    zones = []
    is_forward = bool(_FORWARD.search(subject[:40]))
    cuts = {0, len(lines)}
    for first, last, forwards in _header_blocks(lines):
        spans.append((lines[first].start, lines[last].end))
        cuts |= {first, last + 1}
        if not (forwards or is_forward or lines[first].depth) and first:
            zones.append(Zone(lines[first].start, len(text), "quoted"))
    runs = groupby(range(len(lines)), lambda at: lines[at].depth)
    bounds = sorted(cuts.union(next(run) for _, run in runs))
    for first, end in pairwise(bounds):
        passage = lines[first:end]
        if passage[0].depth:
            zones.append(Zone(passage[0].start, passage[-1].end, "quoted"))
        spans += _closing(passage, names)
    opening = takewhile(lambda line: _GREETING.fullmatch(line.words) or _STAMP.match(line.words), lines)
    spans += [(line.start, line.end) for line in opening]
    return zones + boilerplate(spans)


def _lines(text: str) -> list[_Line]:
    """The lines that are not blank."""
    lines, start = [], 0
    for line in text.split("\n"):
        if line:
            marks = _QUOTE_MARKS.match(line) if ">" in line else None
            if words := (line[marks.end() :] if marks else line).strip():
                lines.append(_Line(start, start + len(line), marks[0].count(">") if marks else 0, words[:1000]))
        start += len(line) + 1
    return lines


def _attributions(lines: list[_Line]) -> Iterator[Span]:
    """Lines such as "On Monday, Ann wrote:", which may be wrapped."""
    for at, line in enumerate(lines):
        opens_quote = at + 1 < len(lines) and lines[at + 1].depth > line.depth
        if len(line.words) > 250 or not (opens_quote or line.words[-1] == ":"):
            continue
        said = _ATTRIBUTION.search(line.words)
        dated = line.words[-1] in ":>" and _DATE_OR_ADDRESS.search(line.words)
        if (opens_quote and (said or dated)) or (said and (dated or line.words.endswith(("wrote:", "writes:")))):
            above = lines[at - 1] if at else line
            is_wrapped = above.end + 1 == line.start and _ATTRIBUTION_START.match(above.words)
            yield above.start if is_wrapped else line.start, line.end


def _header_blocks(lines: list[_Line]) -> Iterator[tuple[int, int, bool]]:
    """The first and last line of each copied header, and whether it says that the message is forwarded."""
    last = -1
    for first, line in enumerate(lines):
        if first <= last or line.words[0] not in "-*BFVD":
            continue
        divider, header = _DIVIDER.match(line.words), _HEADER.match(line.words)
        if not (divider or (header and header["sender"])):
            continue
        last = first
        for at in range(first + 1, len(lines)):
            if _HEADER.match(lines[at].words):
                last = at
            elif at - last > 3 or lines[at].start > lines[at - 1].end + 1 or last == first:  # not a wrapped value
                break
        if divider or last > first + 1:
            yield first, last, bool(divider and (divider["forward"] or divider["apple"]))


def _closing(passage: list[_Line], names: set[str]) -> Iterator[Span]:
    """The footer, signature and sign-off at the end of lines that one person wrote."""
    end = _footer_start(passage)
    for at in range(max(end - _SIGNATURE_LINES - 1, 0), end):
        if passage[at].words in ("--", "- --", "__", "=====") and (at or len(passage) > 1):
            end = at
            break
    end = _sign_off_start(passage[:end], names)
    if end < len(passage):
        yield passage[end].start, passage[-1].end


def _sign_off_start(passage: list[_Line], names: set[str]) -> int:
    """Where "Regards" or the author's name stands, with no more of the message under it."""
    start, is_terse = len(passage), True
    for at in range(len(passage) - 1, max(len(passage) - _SIGN_OFF_LINES - 1, 0), -1):
        line = passage[at].words
        words = _WORD.findall(line.lower())
        if line.endswith("?") or _POSTSCRIPT.match(line):
            break
        is_author = 0 < len(words) <= _NAME_WORDS and names.issuperset(words)
        is_bare_name = (
            at == len(passage) - 1 and _BARE_NAME.fullmatch(line) and _ends_paragraph(passage[at - 1], passage[at])
        )
        if is_author or is_bare_name or (is_terse and _SIGN_OFF.fullmatch(line)):
            start = at
        elif len(words) > (3 if line[-1] in ".!" else _SIGN_OFF_WORDS) and "@" not in line and "://" not in line:
            is_terse = False
    return start


def _ends_paragraph(line: _Line, following: _Line) -> bool:
    return line.words[-1] != ":" and (line.end + 1 < following.start or line.words[-1] in ".,!?)")


def _footer_start(passage: list[_Line]) -> int:
    """Takes paragraphs off the end for as long as they read as a footer, or a rule ties them to one."""
    start, found, prose = len(passage), False, 0
    for at in range(len(passage) - 1, max(len(passage) - _FOOTER_LINES, 0) - 1, -1):
        line = passage[at]
        lowered = line.words.lower()
        found = found or bool(_FOOTER_HINT.search(lowered) and _FOOTER.search(lowered))
        is_rule = bool(_RULE.match(line.words)) or line.words == "--"
        opens_paragraph = at and passage[at - 1].end + 1 < line.start
        if found and (is_rule or opens_paragraph or lowered.startswith(("sent ", "get outlook"))):
            start, found, prose = at, False, 0
        elif (prose := prose + 1) > _SIGN_OFF_LINES and not found:
            break
    return start
