"""Rewrites an Outlook item, from a .msg or .pst file, as an Internet message, which the mail reader then reads."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.header import Header
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import HeaderParser
from email.utils import format_datetime, formataddr

import compressed_rtf

from repository.readers.charsets import decode
from repository.readers.office.rtf import rtf_content

# The ids and types of properties, from Microsoft's [MS-OXPROPS].
_SUBJECT, _HEADERS, _BODY, _RTF_BODY, _HTML_BODY = 0x0037, 0x007D, 0x1000, 0x1009, 0x1013
_MESSAGE_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_TIMES = (0x0039, 0x0E06, 0x3007)  # sent, delivered, created
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_RECIPIENT_KIND, _DISPLAY_NAME, _RECIPIENT_ADDRESSES = 0x0C15, 0x3001, (0x39FE, 0x3003)
_RECIPIENTS = {"To": (1, 0x0E04), "Cc": (2, 0x0E03)}  # their kind, and the property that lists their names
_THREAD_HEADERS = {"Message-ID": 0x1035, "In-Reply-To": 0x1042, "References": 0x1039}
_FILE_NAMES = (0x3707, 0x3704, _DISPLAY_NAME)
ATTACHED_DATA = 0x3701
_UNICODE = 0x001F
_CHARSETS = {932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 20866: "koi8-r", 65001: "utf-8"}
_CHARSETS |= {page: f"windows-{page}" for page in (874, *range(1250, 1259))}
_CHARSETS |= {28590 + part: f"iso-8859-{part}" for part in range(1, 16)}

Properties = Mapping[int, tuple[int, bytes]]
"""The type and the bytes of each property, by its id."""


@dataclass(frozen=True)
class OutlookItem:
    """A message, appointment, contact or task."""

    properties: Properties
    recipients: list[Properties] = field(default_factory=list)
    attachments: list[tuple[Properties, "bytes | OutlookItem"]] = field(default_factory=list)


def as_message(item: OutlookItem) -> Message:
    reader = _Reader(item.properties)
    message = MIMEMultipart()
    for name, value in _headers(item, reader).items():
        if value := " ".join(value.replace("\0", " ").split()):
            message[name] = value if value.isascii() else Header(value, "utf-8")  # type: ignore[assignment]
    message.attach(_body(reader))
    for properties, content in item.attachments:
        part = MIMEMessage(as_message(content)) if isinstance(content, OutlookItem) else MIMEApplication(content)
        name = "" if isinstance(content, OutlookItem) else _Reader(properties, reader.charset).text(*_FILE_NAMES)
        part.add_header("Content-Disposition", "attachment", **({"filename": " ".join(name.split())} if name else {}))
        message.attach(part)
    return message


class _Reader:
    def __init__(self, properties: Properties, charset: str | None = None) -> None:
        self._properties = properties
        self.charset = charset or _CHARSETS.get(self.number(_MESSAGE_CODE_PAGE) or self.number(_INTERNET_CODE_PAGE))

    def data(self, id: int) -> bytes:
        return self._properties.get(id, (0, b""))[1]

    def number(self, id: int, size: int = 4) -> int:
        return int.from_bytes(self.data(id)[:size], "little")

    def text(self, *ids: int) -> str:
        """The first of the properties that has any."""
        for type, data in (self._properties[id] for id in ids if self.data(id).strip(b"\0")):
            if type == _UNICODE:
                return data.decode("utf-16-le", "replace").rstrip("\0")
            return decode(data.rstrip(b"\0"), self.charset)
        return ""

    def person(self, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
        """`Name <address>`. Exchange's own addresses, which are paths in its directory, are left out."""
        address = next((found for id in addresses if "@" in (found := self.text(id))), "")
        name = self.text(*names).strip("'\"")
        return address if name in ("", address) else _mailbox(name, address)


def _mailbox(name: str, address: str = "") -> str:
    return formataddr((" ".join(name.split()), address if address.isascii() else "")).removesuffix(" <>")


def _headers(item: OutlookItem, reader: _Reader) -> dict[str, str]:
    sent_with = HeaderParser().parsestr(re.sub(r"\AMicrosoft Mail Internet Headers.*\s*", "", reader.text(_HEADERS)))
    headers = {name: reader.text(id) or str(sent_with.get(name, "")) for name, id in _THREAD_HEADERS.items()}
    headers["List-Id"] = str(sent_with.get("List-Id", ""))
    headers["Subject"] = re.sub(r"(?s)\A\x01.", "", reader.text(_SUBJECT))  # a .pst notes the length of "Re: " there
    headers["From"] = reader.person(_SENDER_NAMES, _SENDER_ADDRESSES)
    recipients = [_Reader(properties, reader.charset) for properties in item.recipients]
    for name, (kind, listed) in _RECIPIENTS.items():
        people = [
            each.person((_DISPLAY_NAME,), _RECIPIENT_ADDRESSES)
            for each in recipients
            if each.number(_RECIPIENT_KIND, 1) == kind
        ]
        people = people or [_mailbox(each) for each in reader.text(listed).split(";") if each.strip()]
        headers[name] = ", ".join(people)
    if ticks := next(filter(None, (reader.number(id, 8) for id in _TIMES)), 0):  # tenths of a microsecond
        with suppress(OverflowError):
            headers["Date"] = format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10))
    headers["Date"] = str(sent_with.get("Date") or headers.get("Date", ""))  # it is in the sender's time zone
    return headers


def _body(reader: _Reader) -> MIMEText:
    """Outlook derives the plain text from the HTML or RTF, so where there is one it has all the words."""
    if (text := reader.text(_BODY)).strip():
        return MIMEText(text, "plain", "utf-8")
    html = reader.text(_HTML_BODY)
    if not html and (packed := reader.data(_RTF_BODY)):
        with suppress(Exception):  # the library raises nothing more particular
            html = rtf_content(compressed_rtf.decompress(packed)).html
    return MIMEText(html, "html", "utf-8")
