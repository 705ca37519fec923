"""Sorts the MIME parts of a message into what a mail program shows as its body, and its attachments."""

import base64
import io
import mimetypes
import re
from collections.abc import Iterator
from email.errors import MissingHeaderBodySeparatorDefect
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from typing import NamedTuple

from repository.readers.mail.mail_document import Body, html_body
from repository.readers.mail.mail_headers import MAX_HEADER_CHARACTERS, decode_part, header_text, unfolded
from repository.readers.members import Content
from repository.readers.registry import BY_MEDIA_TYPE

_MESSAGES = ("message/rfc822", "message/global", "message/news")
_BOUNCE = ("final-recipient", "diagnostic-code")
_FILE_TYPES = ("rtf", "vcard", "/css", "/javascript")  # text that is never a body
_SEALS = re.compile(r"application/(x-)?((pgp|pkcs7)-signature|pgp-encrypted|applefile)")
_EVENT_TEXT = re.compile(r"(?m)^(?:SUMMARY|LOCATION|DESCRIPTION)(?:;[^:\n]*)?:(.+)")
_WORD = re.compile(r"[^\W\d_]+")
_URL = re.compile(r"://\S+")
_STUB = re.compile(r"(?i)\b(html|browser|mime|(mail|e-?mail) (client|reader|program))\b")
_STUB_WORDS = 60


class _Verbatim(Compat32):
    """The older policy: the newer is several times slower, and raises on headers that real mail has."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value  # with its raw bytes, for `unfolded`

    def fold_binary(self, name: str, value: str) -> bytes:
        return f"{name}: {value}\n".encode(errors="surrogateescape")


_POLICY = _Verbatim(mangle_from_=False)


class Attachment(NamedTuple):
    name: str
    content: Content
    charset: str | None = None


def parse(data: bytes) -> Message:
    """The standard parser ends the header at its first malformed line, which would leave the body undecoded."""
    parser = BytesParser(policy=_POLICY)
    message = parser.parsebytes(data)
    if any(isinstance(defect, MissingHeaderBodySeparatorDefect) for defect in message.defects):
        header, *rest = re.split(rb"(\r?\n\r?\n)", data, maxsplit=1)
        header = re.sub(rb"(?m)^([\w-]++)[ \t]++:", rb"\1:", header)
        mended = parser.parsebytes(b"".join([re.sub(rb"\n(?![!-9;-~]++:|[ \t])", b"\n ", header), *rest]))
        if rest and any(name in mended and name not in message for name in ("from", "subject", "content-type")):
            return mended
    return message


def headers_of(message: Message) -> dict[str, str]:
    """Of a repeated header, the first counts, but for recipients, who are joined."""
    headers: dict[str, str] = {}
    charset = (
        None if all(value.isascii() for value in message.values()) else next(filter(None, message.get_charsets()), None)
    )
    for spelling, value in message.items():
        if (name := spelling.lower()) not in headers:
            headers[name] = unfolded(value, charset)
        elif name in ("to", "cc") and len(headers[name]) < MAX_HEADER_CHARACTERS:
            headers[name] += f", {unfolded(value, charset)}"
    return headers


def parts_of(part: Message) -> Iterator[Body | Attachment]:
    media_type = part.get_content_type()
    if media_type in _MESSAGES and part.is_multipart():
        yield _attached_message(part)
    elif media_type == "message/delivery-status" and part.is_multipart():  # why a message came back, and from whom
        yield Body("\n".join(_bounce_lines(part)))
    elif part.is_multipart():
        children = [list(parts_of(child)) for child in part.get_payload() if isinstance(child, Message)]
        if media_type == "multipart/alternative":
            yield from _richest([body_of(child) for child in children])
            yield from (each for child in children for each in child if isinstance(each, Attachment))
        else:
            yield from (each for child in children for each in child)
    elif not _SEALS.fullmatch(media_type):
        yield from _leaf(part, media_type)


def body_of(parts: list[Body | Attachment]) -> Body:
    bodies = [part for part in parts if isinstance(part, Body) and part.text]
    html = "".join(body.as_html() for body in bodies) if any(body.html for body in bodies) else ""
    return Body("\n\n".join(body.text for body in bodies), html)


def _richest(alternatives: list[Body]) -> list[Body]:
    """The plainest that lacks no word of the richest, then any that says something else and is no mere stub."""
    worded = [(body, set(_WORD.findall(_URL.sub("", body.text).lower()))) for body in alternatives if body.text]
    if not worded:
        return []
    richest = next((words for body, words in reversed(worded) if body.html), worded[0][1])
    chosen, known = next((body, words) for body, words in worded if richest <= words)
    return [chosen] + [
        body
        for body, words in worded
        if 2 * len(words - known) > len(words) and not (len(words) < _STUB_WORDS and _STUB.search(body.text))
    ]


def _leaf(part: Message, media_type: str) -> Iterator[Body | Attachment]:
    name, charset = _file_name(part), part.get_content_charset()
    # Stray spaces after the name of the encoding would make the standard library leave the part encoded.
    if (encoding := part.get("content-transfer-encoding", "")) != encoding.strip(" \t\r\n;\"'"):
        part.replace_header("content-transfer-encoding", encoding.strip(" \t\r\n;\"'"))
    data = part.get_payload(decode=True)
    data = data if isinstance(data, bytes) else b""
    if media_type == "text/calendar":
        lines = _EVENT_TEXT.findall(re.sub(r"\n[ \t]", "", decode_part(data, charset)))
        yield Body(re.sub(r"\\([,;\\])", r"\1", "\n".join(lines).replace("\\n", "\n")).strip())
    elif name or not media_type.startswith(("text/", "multipart/")) or media_type.endswith(_FILE_TYPES):
        yield Attachment(_with_suffix(name or "attachment", media_type), data, charset)
    elif media_type == "text/html":
        yield html_body(decode_part(data, charset, is_html=True))
    else:
        text = decode_part(data, charset)
        if str(part.get_param("format")).lower() == "flowed":
            text = _unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
        elif media_type in ("text/enriched", "text/richtext"):
            text = re.sub(r"(?is)<(<)|<param>[^<]*</param>|</?[\w-]{1,60}>", r"\1", text)
        yield Body(text.strip("\n").rstrip())


def _unflowed(text: str, *, delete_space: bool) -> str:
    """Joins the lines that the sender's program wrapped (RFC 3676)."""
    pieces, open_depth = [], None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        is_signature = words == "-- "
        if depth != open_depth or is_signature:
            pieces.append(f"\n{'>' * depth} " if depth else "\n")
        # Some programs also stuff or wrap what they quote without knowing it, so a line of bare marks never flows.
        flows = words.endswith(" ") and bool(words.strip("> ")) and not is_signature
        pieces.append(words[:-1] if flows and delete_space else words)
        open_depth = depth if flows else None
    return "".join(pieces)


def _bounce_lines(status: Message) -> Iterator[str]:
    """The parser makes a message of each paragraph, and leaves any prose in its body."""
    for block in status.get_payload():
        if isinstance(block, Message):
            lines = [*(block.get(name, "") for name in _BOUNCE), str(block.get_payload() or "")]
            yield from filter(None, (unfolded(line, None) for line in lines))


def _attached_message(part: Message) -> Attachment:
    inner = part.get_payload(0)
    assert isinstance(inner, Message)

    def content() -> io.BytesIO:
        for each in inner.walk():  # the standard library cannot write a multipart that has no parts and is not ASCII
            if each.get_content_maintype() == "multipart" and not each.is_multipart():
                each.replace_header("content-type", "text/plain")
        data = inner.as_bytes()
        is_encoded = "base64" in part.get("content-transfer-encoding", "").lower() and not inner.keys()
        return io.BytesIO(base64.b64decode(data + b"==") if is_encoded else data)

    name = _file_name(part) or header_text(unfolded(inner.get("subject", ""), None))[:100].replace("/", " ")
    return Attachment(f"{name.removesuffix('.eml') or 'message'}.eml", content)


def _file_name(part: Message) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name") or ""
    if isinstance(name, tuple):  # RFC 2231, with a character for each byte
        return " ".join(decode_part(name[2].encode("latin-1", "surrogateescape") + b" ", name[0]).split())
    return header_text(unfolded(name, part.get_content_charset()))


def _with_suffix(name: str, media_type: str) -> str:
    says_nothing = name.lower().endswith(".bin") or not re.search(r"\.\w{1,8}$", name)
    if not says_nothing or media_type == "application/octet-stream":
        return name
    if format := BY_MEDIA_TYPE.get(media_type):
        return f"{name}.{format.suffixes.split()[0]}"
    return name + (mimetypes.guess_extension(media_type.replace("x-zip-compressed", "zip")) or "")
