"""Finds where a message stops saying anything: its sign-off, its signature, and the footers of lists and firms."""

import re
import unicodedata
from dataclasses import dataclass

from repository.readers.clues import Clues

_SIGNATURE_LINES = 12
_FOOTER_LINES = 25
_SIGN_OFF_LINES = 7
_SIGN_OFF_WORDS = 8
_NAME_WORDS = 4
_TAIL_CHARACTERS = 3000

_DASHES = ("--", "- --", "__", "=====")
_RULE = re.compile(r"[-_=*~+#]{8,}|-{4,} ?Yahoo")
_FOOTER_START = re.compile(r"--|sent |get outlook|\W*(?:confidentiality not|disclaimer)")
_FOOTER = re.compile(
    r"unsubscri|\(un\)subscri|/listinfo\b|^\S+ mailing list$|is sponsored by|groups sponsor|do you yahoo"
    r"|your use of yahoo|you (?:have )?received? this (?:\w+ )?(?:because|in error)|you are (?:currently )?subscribed"
    r"|intended (?:solely |only )?(?:recipient|for the (?:use|addressee|person|individual))|before printing"
    r"|(?:e-?mail|message|communication).{0,60}(?:confidential|privileged)(?: and| or| information)"
    r"|scanned for viruses|^sent (?:from|via) my |^get outlook for|non-text portions"
    r"|message par erreur|irrtümlich erhalten|mensaje por error"
)
_FOOTER_WORDS = Clues(
    *("subscri", "listinfo", "mailing list", "sponsor", "yahoo", "received this", "receive this", "intended"),
    *("printing", "confidential", "privileged", "viruses", "sent from", "sent via", "outlook", "non-text"),
    *("par erreur", "irrtümlich", "por error"),
)
"""Each match of `_FOOTER` holds one, and they are far quicker to look for."""
_SIGN_OFF = re.compile(
    r"(?i)(?:(?:best|kind|kindest|warm|many|with) )?(?:regards|rgds|wishes|thanks|thank you|thanks (?:again|in advance)"
    r"|cheers|sincerely|yours(?: \w+)?|(?:all the )?best|tia|hth|cordialement|saludos|salutacions|\w+ grüße"
    r"|mit freundlichen grüßen)[,.! ]*"
)
_BARE_NAME = re.compile(
    r"(?:Thanks|Regards|Cheers|Best), +[A-Z][a-zß-ÿ]+\.?"
    r"|[-~/]{1,2} ?\w+(?: [A-Z]\w*)?\.?|[A-Z][a-zß-ÿ]*(?: [A-Z][a-zß-ÿ]*\.?)?"
)
_SIGNED_LINE = re.compile(
    r"(?:^|(?<=[.!?] )|(?<=[.!?]  ))(?:(?i:thanks|thank you|regards|best|cheers)[,.! -]{1,4})?(?P<name>[A-Z]\w+)\.?$"
)
"""A first name that follows the last sentence on its line, or "Thanks, Sue"."""
_SIGNED_CHARACTERS = 40
_PHONE = re.compile(r"\d\d\d[-. ]\d{4}\b")
_CARD_LINES, _CARD_CHARACTERS = 15, 200
_POSTSCRIPT = re.compile(r"(?i)p\.? ?s\b")
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(slots=True)
class _Line:
    start: int
    words: str
    """The line without its quote marks."""
    opens_paragraph: bool


def name_words(author: str) -> set[str]:
    """The words with which someone may sign."""
    return set(_folded_words(author.partition("@")[0]))


def _folded_words(text: str) -> list[str]:
    """A header often spells a name without the accents that its signature has."""
    return _WORD.findall(
        text.lower() if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text.lower()))
    )


def ending_start(text: str, start: int, end: int, names: set[str]) -> int:
    """Where the ending of `text[start:end]` begins, which is `end` if it has none."""
    start = max(start, end - _TAIL_CHARACTERS)
    tail = text[start:end]
    may_have_footer = _FOOTER_WORDS.occur_in(tail.lower())
    count = (
        _SIGN_OFF_LINES
        + 1
        + (_SIGNATURE_LINES + _FOOTER_LINES if may_have_footer else _SIGNATURE_LINES * ("--" in tail))
    )
    lines = _last_lines(tail, start, count)
    first = _footer_start(lines) if may_have_footer else len(lines)
    first = next((at for at in range(max(first - _SIGNATURE_LINES - 1, 0), first) if lines[at].words in _DASHES), first)
    first = _sign_off_start(lines[:first], names)
    end = lines[first].start if first < len(lines) else end
    if not names or not first:
        return end
    if first == len(lines) and (card := _card_start(tail, start, names)):
        return card
    last = lines[first - 1].words
    signed = _SIGNED_LINE.search(last, max(len(last) - _SIGNED_CHARACTERS, 0))
    return text.rindex(signed[0], start, end) if signed and _is_name(signed["name"], names) else end


def _card_start(passage: str, offset: int, names: set[str]) -> int | None:
    """A signature with a post, an address and telephone numbers is longer than a sign-off, and opens with the name."""
    if _PHONE.search(passage[-_CARD_CHARACTERS:]):
        for line in reversed(_last_lines(passage, offset, _CARD_LINES)[1:]):
            if len(line.words.split()) > _SIGN_OFF_WORDS or line.words[-1] == "?":
                break
            if " " in line.words and _is_name(line.words, names):
                return line.start
    return None


def _last_lines(passage: str, offset: int, count: int) -> list[_Line]:
    """Up to `count` lines that are not blank."""
    lines: list[_Line] = []
    written = passage.split("\n")
    start = offset + len(passage) + 1
    for at in range(len(written) - 1, -1, -1):
        start -= len(written[at]) + 1
        if words := written[at].lstrip("> \t").rstrip():
            lines.append(_Line(start, words, not written[at - 1].strip("> \t")))
            if len(lines) == count:
                break
    return lines[::-1]


def _footer_start(lines: list[_Line]) -> int:
    """Takes paragraphs off the end for as long as they read as a footer, or a rule ties them to one."""
    start, found, others = len(lines), False, 0
    for at in range(len(lines) - 1, max(len(lines) - _FOOTER_LINES, 0) - 1, -1):
        lowered = lines[at].words.lower()
        found = found or bool(_FOOTER_WORDS.occur_in(lowered) and _FOOTER.search(lowered))
        opens = (at and lines[at].opens_paragraph) or _FOOTER_START.match(lowered)
        if found and (opens or _RULE.match(lowered)):
            start, found, others = at, False, 0
        elif (others := others + 1) > _SIGN_OFF_LINES and not found:
            break
    return start


def _sign_off_start(lines: list[_Line], names: set[str]) -> int:
    """Where "Regards" or the author's name stands, with no more of the message under it."""
    start, is_terse = len(lines), True
    for at in range(len(lines) - 1, max(len(lines) - _SIGN_OFF_LINES - 1, 0), -1):
        line = lines[at].words
        if line[-1] == "?" or _POSTSCRIPT.match(line):
            break
        count = len(line.split())
        # Under a full name stands a signature, but under a first name a sentence is a postscript.
        is_author = names and (is_terse or count > 1) and count <= _NAME_WORDS + 1 and _is_name(line, names)
        is_bare_name = at == len(lines) - 1 and _BARE_NAME.fullmatch(line) and _stands_apart(lines[at], lines[at - 1])
        if is_author or is_bare_name or (is_terse and count <= _NAME_WORDS and _SIGN_OFF.fullmatch(line)):
            start = at
        elif count > (3 if line[-1] in ".!" else _SIGN_OFF_WORDS) and "@" not in line and "://" not in line:
            is_terse = False
            if not names:
                break
    return start


def _is_name(line: str, names: set[str]) -> bool:
    """One other word, such as a nickname, may stand beside two of the name."""
    words = _folded_words(line)
    own = sum(word in names for word in words)
    return own > 0 and len(words) - own <= (own > 1)


def _stands_apart(line: _Line, above: _Line) -> bool:
    return above.words[-1] != ":" and (line.opens_paragraph or above.words[-1] in ".,!?)")
