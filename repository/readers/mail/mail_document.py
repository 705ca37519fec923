"""Makes the document of a message from its headers and its body, whichever format stored it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from typing import NamedTuple

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.mail.mail_headers import Headers, header_fields, header_text, sent
from repository.readers.plain.message_zones import message_zones, subject_zones
from repository.readers.raw import RawDocument, as_title

_BLOCKQUOTE = re.compile(r"(<blockquote\b[^<>]*>)|</blockquote>", re.IGNORECASE)
_QUOTE_OPENS, _QUOTE_CLOSES = "\ufdd0", "\ufdd1"  # noncharacters, so no text has them
_MARKS = re.compile(f"<br>[{_QUOTE_OPENS}{_QUOTE_CLOSES}]<br>")
_MAX_QUOTE_DEPTH = 20


class Body(NamedTuple):
    text: str
    html: str = ""

    def as_html(self) -> str:
        return self.html or f"<p>{'<br>'.join(escape(self.text).splitlines())}</p>"


def html_body(markup: str) -> Body:
    """Its text has > before each quoted line, as plain mail does."""
    from repository.readers.web.markup import read_markup

    def mark(tag: re.Match[str]) -> str:
        return f"{tag[0]}<br>{_QUOTE_OPENS}<br>" if tag[1] else f"<br>{_QUOTE_CLOSES}<br>{tag[0]}"

    content = read_markup(_BLOCKQUOTE.sub(mark, markup))
    lines, depth = [], 0
    for line in content.text.split("\n"):
        if line in (_QUOTE_OPENS, _QUOTE_CLOSES):
            depth = depth + 1 if line == _QUOTE_OPENS else max(depth - 1, 0)
        else:
            lines.append(f"{'>' * min(depth, _MAX_QUOTE_DEPTH)} {line}" if depth else line)
    return Body("\n".join(lines), _MARKS.sub("", content.html))


def message_document(
    raw: RawDocument, headers: Headers, text: str, html: str = "", attachments: Iterable[str] = ()
) -> Document:
    """A message with no body is still a document: its subject, people and attachments find it.

    One with no subject is titled with its opening words, or else its attachments' names.
    """
    headers = {name.lower(): value for name, value in headers.items()}
    subject, (day, time) = header_text(headers.get("subject", "")), sent(headers)
    fields = header_fields(headers) | {"attachment": list(attachments), "time": [time]}
    if not (text.strip() or subject or any(fields["author"]) or fields["attachment"]):
        raise UnreadableError("no text")
    zones = message_zones(text, " ".join(fields["author"]), subject, " ".join(fields.get("to", ())))
    document = raw.document("email", subject, text, day, html, fields=fields, zones=zones, may_be_empty=True)
    if not subject and (title := as_title(_opening(document) or ", ".join(fields["attachment"]))):
        return replace(document, title=title, title_zones=())
    return replace(document, title_zones=document.title_zones + subject_zones(document.title))


def _opening(document: Document) -> str:
    """The first words that are neither quoted nor boilerplate."""
    from repository.readers.records.record_documents import opening_words

    pieces, start = [], 0
    for zone in document.zones:
        pieces.append(document.text[start : zone.start])
        start = max(start, zone.end)
    body = " ".join([*pieces, document.text[start:]])
    first_word = re.search(r"\w", body)
    return opening_words(as_title(body[first_word.start() :])) if first_word else ""
