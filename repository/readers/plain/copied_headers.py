"""Finds the headers of earlier messages that mail programs copy into a reply or a forward.

Outlook, Gmail and phones write labelled lines from "From:" on. Lotus Notes writes the sender and the time with no
label, above "To:", and GroupWise puts them between >>> marks. A gateway may wrap any of these lines.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from repository.readers.clues import Clues

_SENDER_LABELS = "From|Von|De|Da|Van"
_RECIPIENT_LABELS = "To|An|À|Para|Pour|Aan|A"
_SUBJECT_LABELS = "Subject|Subj|Betreff|Thema|Objet|Asunto|Assunto|Oggetto|Onderwerp"
_OTHER_LABELS = (
    r"[Bb]?[Cc][Cc]|BCC|Kopie|Sent(?: by)?|Date|Importance|Sensitivity|Priority|Attachments|When|Where|Newsgroups"
    r"|Organization|Gesendet|Datum|Envoyé|Enviado(?: el)?|Fecha|Inviato|Verzonden|Received|Sender|References"
    r"|Distribution|Lines|Path|(?i:Nntp-Posting-Host|Followup-To)"
    r"|(?i:(?:In-)?Reply-To|Return-Path|Delivered-To|Errors-To|Message-Id|MIME-Version|User-Agent|Precedence)"
    r"|(?:[Xx]|Content|List|Thread)-[\w-]{1,60}+"
)
_LABEL = re.compile(
    rf"[> \t]*+\*?(?:(?P<sender>{_SENDER_LABELS})|(?P<recipient>{_RECIPIENT_LABELS})|(?P<subject>{_SUBJECT_LABELS})"
    rf"|(?P<other>{_OTHER_LABELS})) ?:"
)
_TIME = r"\d{1,4}[/.-]\d\d?[/.-]\d{2,4},?\s{1,9}\d\d?:\d\d(?::\d\d)?(?:\s{0,3}[AP]M)?(?:\s[A-Z][A-Z\d]{1,3}\b)?"
_DIVIDER = (
    r"-{2,}+ ?(?i:original|ursprüngliche|message d'origine|mensaje original|missatge original|messaggio originale"
    r"|oorspronkelijk|reply separator|(?P<forward>(?:begin |end )?forwarded|weitergeleitet|inline attachment"
    r"|(?:message )?transféré|(?:mensaje )?reenviado))(?:.{0,160}-|.{0,160}(?:\n.{0,30})??\n.{0,60}--)"
    r"|(?P<apple>Begin forwarded message:)"
    rf"|(?P<groupwise>>>> .{{1,160}}?\s{_TIME}\s{{1,3}}>>>)"
)
_START = re.compile(
    rf"\n[> \t]*?(?=>>> |[^> \t])(?:(?:{_DIVIDER})[ \t]*+(?=\n)"
    rf"|\*?(?:{_SENDER_LABELS}|{_RECIPIENT_LABELS}|{_SUBJECT_LABELS}|Sent|Date|Received|Return-[Pp]ath|Message-I[Dd]"
    rf"|Content-[\w-]{{1,60}}+) ?:(?P<label>))"
)
_START_WORDS = Clues(
    *(f"{label}{colon}" for label in f"{_SENDER_LABELS}|{_SUBJECT_LABELS}".split("|") for colon in (":", " :")),
    *("Received:", "riginal", "RIGINAL", "orwarded", "ORWARDED", "rsprüng", "origine", "orspronk", "eitergeleitet"),
    *("ransféré", "eenviado", "Separator", "Inline Attachment", " >>>"),
)
"""Each header or divider holds one."""
_NOTES_SENDER = re.compile(
    rf"\n(?:(?:[> \t]*+(?P<name>\S.{{0,100}}+)\n(?:[> \t]*+<.{{1,100}}+\n)?(?:[> \t]*+Sent by:.*+\n(?:\S++ *+\n)?)?)?"
    rf"[> \t]*+{_TIME}"
    rf"|[> \t]*+(?P<dated>(?:.{{1,100}}\n(?=<))?\S.{{0,160}}?)\s(?:on|-|am|le)\s{{1,3}}{_TIME})[ \t]*+"
    r"(?:\n[> \t\n]*+(?:Please respond to|Sent by:).*+(?:\n.{1,80}+){0,2}?)?[> \t\n]*+\Z"
)
_NOTES_SENDER_CHARACTERS = 400
_NOTES_LETTERHEAD = re.compile(
    rf"(?:\n\t\w.{{0,60}}+\n\t)?\n\tFrom: (?P<name>.{{1,100}}?)\s{_TIME} *+(?:\n\t\w.{{0,40}}:.*+)?(?=\n)"
)
"""A letterhead has the sender's firm above "From:" and a telephone number below, and may have no other label."""
_NOTES_COLUMNS = re.compile(r"To:(?<=[ \t]{2}To:)\s")
"""Notes may set the sender and the time to the left of the labels, in a column or all on one line."""
_COLUMNS_ABOVE = re.compile(r"(?:\n {8}.*+){0,4}\n[> \t]*+[^>\s].*+\Z")
_COLUMNS_BELOW = re.compile(r"(?:.++\n){0,60}?.*? Subject:.{0,150}+(?:\n {8}.*+){0,6}+")
_LIST_SIGNS = re.compile(r"[@;<]|\w/\w|,.*,|, *$")
_NAME_END = re.compile(r"[/@\[(\d]| on\s")
_MAX_BLANK_LINES = 3
_MAX_WRAPPED_LINES = 2
"""Of a value that is no list of people."""
_FULL_LINE = 65
"""A line of so many characters may have been wrapped."""
_MIN_LABELS = 3
_JOURNEY_LABELS = {"sender", "recipient", "Date", "When", "Where"}
"""A ticket has these too."""


@dataclass(slots=True)
class CopiedHeader:
    start: int
    """The line feed before its first line."""
    end: int
    forwards: bool = False
    sender: str = ""
    recipients: str = ""


def copied_headers(lined: str) -> Iterator[CopiedHeader]:
    """In order, each with its divider. The text starts and ends with a line feed."""
    if not _START_WORDS.occur_in(lined):
        return
    headers = list(_labelled_headers(lined))
    if " Subject:" in lined:
        headers += _column_headers(lined)
    if "\tFrom:" in lined:
        headers += (
            CopiedHeader(*each.span(), sender=_name(each["name"])) for each in _NOTES_LETTERHEAD.finditer(lined)
        )
    previous = None
    for header in sorted(headers, key=lambda each: each.start):
        if previous and _continues(lined, previous, header):
            previous.end = max(previous.end, header.end)
            previous.sender, previous.recipients = header.sender or previous.sender, header.recipients
            continue
        if previous:
            yield previous
        previous = header
    if previous:
        yield previous


def _continues(lined: str, above: CopiedHeader, header: CopiedHeader) -> bool:
    """Whether the two overlap, or the first is only the divider or the letterhead of the second."""
    return header.start < above.end or not (above.recipients or lined[above.end : header.start].strip())


def _labelled_headers(lined: str) -> Iterator[CopiedHeader]:
    position, divider_end = 0, -1
    while found := _START.search(lined, position):
        if found["label"] is None:
            sender = _name(found["groupwise"] or "")
            yield CopiedHeader(*found.span(), bool(found["forward"] or found["apple"]), sender)
            position = divider_end = found.end()
            continue
        start = found.start()
        end, values, count = _labelled_lines(lined, start)
        under_divider = position == divider_end and not lined[position:start].strip("> \t\n")
        sender = values.get("sender", "")
        addressed = "recipient" in values and "subject" in values
        if addressed and not sender:
            window = max(position, start - _NOTES_SENDER_CHARACTERS)
            if above := _NOTES_SENDER.search(lined, window, start):
                start, sender, count = above.start(), above["name"] or above["dated"] or "", count + 1
        has_people = "sender" in values or addressed or "Received" in values
        is_mail = values.keys() - _JOURNEY_LABELS or "@" in lined[start:end]
        if under_divider or (count >= _MIN_LABELS and has_people and is_mail):
            yield CopiedHeader(start, end, False, _name(sender), values.get("recipient", ""))
        position = end


def _labelled_lines(lined: str, start: int) -> tuple[int, dict[str, str], int]:
    """Where the run of labelled lines ends, the first line of each kind of value, and the number of labels."""
    values: dict[str, str] = {}
    end = position = start
    count = blanks = wrapped = 0
    kind, is_full = "", False
    while (line_end := lined.find("\n", position + 1)) > 0:
        line = lined[position + 1 : line_end]
        if label := _LABEL.match(line):
            kind = label["other"] or label.lastgroup or ""
            if blanks and ("subject" in values or kind in values):
                break
            values.setdefault(kind, line[label.end() :])
            end, count, blanks, wrapped = line_end, count + 1, 0, 0
            is_full = len(line) >= _FULL_LINE
        elif not line.strip("> \t"):
            if not blanks and wrapped == 1 and is_full:  # the line above is the rest of a long value
                end = position
            if (blanks := blanks + 1) > _MAX_BLANK_LINES:
                break
        elif blanks or line.lstrip("> \t").startswith("--"):
            break
        elif kind != "subject" and _LIST_SIGNS.search(line):
            end, wrapped = (line_end if end == position and "@" in line else end), 0
        elif (wrapped := wrapped + 1) > _MAX_WRAPPED_LINES:
            break
        position = line_end
    return end, values, count


def _column_headers(lined: str) -> Iterator[CopiedHeader]:
    position = 0
    while found := _NOTES_COLUMNS.search(lined, position):
        window, position = max(found.start() - _NOTES_SENDER_CHARACTERS, position), lined.index("\n", found.start())
        above = _COLUMNS_ABOVE.search(lined, window, found.start())
        if above and (below := _COLUMNS_BELOW.match(lined, found.end())):
            yield CopiedHeader(above.start(), below.end(), False, _name(above[0]), lined[found.end() : position])
            position = below.end()


def _name(sender: str) -> str:
    """Without the unit, the host or the time that may follow it."""
    return _NAME_END.split(sender, maxsplit=1)[0]
