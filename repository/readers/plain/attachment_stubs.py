"""Finds what mail programs and list archives leave in a message in place of a file or a picture."""

import re

from repository.readers.clues import Clues
from repository.readers.zones import Span

_REMOVED_PART = re.compile(
    r"\n[> \t]*+(?:-{14} next part -{14}|\[\[alternative [\w/ ]{1,40} deleted\]\]"
    r"|An? [\w -]{1,60} was scrubbed\.\.\. *+(?:\n[> ]*+(?:Name|Type|Size|Desc|U[Rr][Ll] ?|From|Subject|Date):.*)*+)"
)
"""What Mailman and its archives leave in place of an attachment."""
_REMOVED_PART_WORDS = Clues("was scrubbed...", "- next part -", "[[alternative ")
_SUFFIX = (
    r"\.(?i:docx?|xlsx?|pptx?|pps|pdf|rtf|txt|csv|wpd|html?|zip|vcf|ics|gif|jpe?g|png|bmp|tiff?|mpe?g|dat|eml|msg)"
)
_ATTACHMENT_LINE = re.compile(
    rf"\n[> \t]*+(?:- \S.{{0,100}}{_SUFFIX}"
    r"|(?:(?:<<[^<>]{1,150}\.\w{2,4} ?>>|\(See attached file:[^)]{1,150}\)) *+)++)"
    r"[ \t]*+(?=\n)"
)
_ATTACHMENT_LINE_WORDS = Clues("\n - ", "\n- ", "  - ", "> - ", "<<", "(See attached")
_PLACEHOLDER = re.compile(
    r"<< ?(?:(?:File|OLE Object|Message):[^<>]{1,150}+|[^<>]{1,150}\.[A-Za-z]{3,4} ?)>>|\[IMAGE\]"
    r"|\[(?:image|cid):[^\[\]]{1,150}+\]|\((?:See attached|Embedded image moved to)\sfile:[^()]{1,150}+\)"
)
"""What Notes, Outlook and Gmail leave in a line in place of a file or a picture."""
_PLACEHOLDER_WORDS = Clues("<<", "[IMAGE]", "[image:", "[cid:", "(See attached", "(Embedded image")


def removed_parts(lined: str) -> list[Span]:
    """The notices of a list's archive, each from the line feed before it."""
    return [found.span() for found in _REMOVED_PART.finditer(lined)] if _REMOVED_PART_WORDS.occur_in(lined) else []


def attachment_lines(lined: str) -> list[Span]:
    """The stubs that fill their lines, each from the line feed before it."""
    return (
        [found.span() for found in _ATTACHMENT_LINE.finditer(lined)] if _ATTACHMENT_LINE_WORDS.occur_in(lined) else []
    )


def placeholders(text: str) -> list[Span]:
    """The stubs that may stand among other words."""
    return [found.span() for found in _PLACEHOLDER.finditer(text)] if _PLACEHOLDER_WORDS.occur_in(text) else []
