"""Reads an e-mail message: its subject, date and body, then who wrote to whom and what is attached."""

import email
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from html import escape

from repository.documents import Document
from repository.readers.dates import iso_date
from repository.readers.html import text_and_html
from repository.readers.raw import RawDocument, decode, read_limited

MAX_MESSAGE_BYTES = 150_000_000
"""Attachments count here, so it is above the limit for text."""


def read(raw: RawDocument) -> Iterator[Document]:
    yield message_document(raw, read_limited(raw.stream, MAX_MESSAGE_BYTES))


def message_document(raw: RawDocument, data: bytes) -> Document:
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # saved again by an editor
        data = decode(data).encode()
    # The older API: the newer one is several times slower, and raises on headers that real mail has.
    message = email.message_from_bytes(data.lstrip())
    bodies = [_body(part) for part in _shown(message)]
    envelope = [f"{name}: {value}" for name in ("From", "To", "Cc") if (value := _header(message[name]))]
    envelope += [f"Attached: {_header(name)}" for part in message.walk() if (name := part.get_filename())]
    bodies.append(("\n".join(envelope), ""))
    text = "\n\n".join(filter(None, (text for text, _ in bodies)))
    html = ""
    if any(markup for _, markup in bodies):
        html = "".join(markup or f"<p>{'<br>'.join(escape(text).splitlines())}</p>" for text, markup in bodies)
    return raw.document("email", _header(message["Subject"]), text, iso_date(_header(message["Date"])), html)


def _shown(part: Message) -> list[Message]:
    """The parts that hold text. Of alternatives, the first that has any: the plain one."""
    if part.is_multipart():
        inner = [shown for child in part.get_payload() if isinstance(child, Message) and (shown := _shown(child))]
        chosen = inner[:1] if part.get_content_subtype() == "alternative" else inner
        return [child for shown in chosen for child in shown]
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return [part] if is_text and _payload(part).strip() else []


def _payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _body(part: Message) -> tuple[str, str]:
    is_html = part.get_content_subtype() == "html"
    text = decode(_payload(part), part.get_content_charset(), is_html)
    return text_and_html(text) if is_html else (text.strip(), "")


def _header(value: str | None) -> str:
    try:
        parts = decode_header(value or "")
    except HeaderParseError:
        return str(value)
    joined = "".join(part if isinstance(part, str) else decode(part, charset) for part, charset in parts)
    return re.sub(r"\s+", " ", joined).strip()
