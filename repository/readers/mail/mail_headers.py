"""Decodes the headers of a message, and makes its fields of them."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import getaddresses, parsedate_to_datetime
from functools import lru_cache

from repository.readers.charsets import decode
from repository.readers.dates import iso_date

Headers = Mapping[str, str]
"""By their names in lower case. Encoded words are still encoded, since they may hide a comma or a quote."""

MAX_HEADER_CHARACTERS = 100_000
_ENCODED_WORD = r"=\?[^?\s]+\?[BbQq]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")
_BRACKETED = re.compile(r"<([^<>]+)>")
_ADDRESS = re.compile(r"[\w.+=-]{1,100}@[\w.-]+")
_YEARS = range(1960, 2100)  # any other comes from a broken clock
_NOBODY = re.compile(r"(?i)\W*undisclosed.recipient|[^@]*:\s*;$")
_SPELLED_AT = re.compile(r"^([\w.+=-]+) at (?=[\w-]+(?:\.[\w-]+)+(?: \(|$))")  # as in Mailman's archives
_LISTS = ("list-id", "x-mailing-list", "mailing-list", "list-post", "x-beenthere")


def decode_part(data: bytes, charset: str | None, is_html: bool = False) -> str:
    """Mail joins pieces of ISO-2022-JP, and a browser's decoder takes the two escapes at a joint for an error."""
    return decode(data.replace(b"\x1b(B\x1b", b"\x1b"), charset, is_html)


def unfolded(value: str, charset: str | None) -> str:
    """A header's value on one line. Bytes that should have been encoded are read in the body's charset."""
    value = value[:MAX_HEADER_CHARACTERS]
    if "\x1b$" in value or not value.isascii():
        charset = "iso-2022-jp" if "\x1b$" in value else charset
        value = decode_part(f"{value} ".encode(errors="surrogateescape"), charset)
    return " ".join(value.split())


def header_text(value: str) -> str:
    """With the encoded words of RFC 2047 decoded."""
    return " ".join(_ENCODED_WORDS.sub(_decoded_words, value).split()) if "=?" in value else value


def _decoded_words(found: re.Match[str]) -> str:
    try:
        parts = decode_header(found[0])
    except (HeaderParseError, ValueError):
        return found[0]
    # RFC 2231 lets a language follow the charset.
    return "".join(decode_part(part, (charset or "").partition("*")[0]) for part, charset in parts)


def sent(headers: Headers) -> tuple[str, str]:
    """The day as the sender wrote it, and the time in UTC. Without a Date, the last server's stamp serves."""
    for spelling in (headers.get("date", ""), headers.get("received", "").rpartition(";")[2]):
        with suppress(ValueError, OverflowError):
            moment = parsedate_to_datetime(spelling)
            if moment.year in _YEARS:
                utc = moment.astimezone(UTC) if moment.tzinfo else moment
                return moment.date().isoformat(), f"{utc:%Y-%m-%dT%H:%M:%SZ}"
        if (day := iso_date(spelling)) and int(day[:4]) in _YEARS:
            return day, ""
    return "", ""


def header_fields(headers: Headers) -> dict[str, Sequence[str]]:
    own = _message_ids(headers.get("message-id", ""))[:1] or headers.get("message-id", "").split()[:1]
    # Old programs put the sender's address in In-Reply-To too, before the id.
    ancestors = _message_ids(headers.get("references", "")) or _message_ids(headers.get("in-reply-to", ""))[-1:]
    ancestors = [ancestor for ancestor in ancestors if ancestor not in own]
    labels = f"{headers.get('keywords', '')},{headers.get('x-gmail-labels', '')}"
    return {
        "author": _people(headers.get("from") or headers.get("sender", "")),
        **{name: _people(headers[name]) for name in ("to", "cc", "bcc") if name in headers},
        "list": _lists(headers),
        "labels": header_text(labels).split(","),
        "message_id": own,
        "references": ancestors,
        "thread": (ancestors or own)[:1],
    }


def _message_ids(value: str) -> list[str]:
    return [found.replace(" ", "") for found in _BRACKETED.findall(value)]


@lru_cache(256)  # the standard parser is slow, and the same people write again
def _people(value: str) -> Sequence[str]:
    """Each as `Name <address>`, or as the one of the two that is given."""
    if _NOBODY.match(value):
        return []
    if " at " in value:
        value = _SPELLED_AT.sub(r"\1@", value)
    pairs = [pair for pair in getaddresses([value]) if any(pair)] if "@" in value else []
    if not pairs:  # names alone, as Outlook writes them, or a header that is malformed
        return [name.strip("\"' ") for name in header_text(value).split(";")]
    people, surname = [], ""
    for name, address in pairs:
        if not name and "@" not in address:  # Doe, Jane <j@example.org>, without the quotes that it needs
            people += [surname] if surname else []
            surname = header_text(address)
            continue
        name = ", ".join(filter(None, (surname, header_text(name).strip("\"' "))))
        people.append(f"{name} <{address}>" if name and address and name != address else address or name)
        surname = ""
    return [*people, surname] if surname else people


def _lists(headers: Headers) -> list[str]:
    if value := next((headers[name] for name in _LISTS if name in headers), ""):
        found = _ADDRESS.findall(value) or _BRACKETED.findall(value) or [header_text(value)]
        return [found[0].lower()]
    return headers.get("newsgroups", "").split(",")
