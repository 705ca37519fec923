"""The file or page that a reader is given: its bytes within the size limit, its text, and its document."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import IO, Any

from repository.documents import Document
from repository.errors import UnreadableError

MAX_BYTES = 50_000_000
"""Of a document's text or markup, once unpacked. Files of records, and pictures in a file, do not count."""
MAX_LINE = 3 * MAX_BYTES
"""An exported record holds its document twice, as text and as markup."""
_TITLE_CHARACTERS = 300
_SAMPLE_BYTES = 1 << 16
_SURROGATES = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class RawDocument:
    stream: IO[bytes]
    location: str
    name: str
    """The title of a document that states none."""
    charset: str | None = None
    text_column: str | None = None

    def text(self, is_html: bool = False) -> str:
        self.stream.seek(0)
        return decode(read_limited(self.stream), self.charset, is_html)

    def lines(self) -> Iterator[str]:
        """Streams the lines, with their ends as written. One that is over the size limit ends the file."""
        # The bytes that tell the encoding may come long after the start.
        self.stream.seek(0)
        sample = self.stream.read(_SAMPLE_BYTES)
        while sample.isascii() and b"\0" not in sample and (block := self.stream.read(_SAMPLE_BYTES)):
            sample = block
        sample += self.stream.read(_SAMPLE_BYTES)
        encoding = "utf-8" if _as_utf8(sample) is not None else _detect(sample)
        self.stream.seek(0)
        text = io.TextIOWrapper(self.stream, encoding, "replace", newline="")
        try:
            while line := text.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    raise UnreadableError(f"a line is {too_large(MAX_LINE)}")
                if line := line.removeprefix("\ufeff"):
                    yield line
        finally:
            if not text.closed:
                text.detach()  # or it would close the stream

    def document(self, type: str, title: str, text: str, date: str = "", html: str = "") -> Document:
        """The document of a file that holds one."""
        if not text or text.isspace():
            raise UnreadableError("no text")
        if len(text) > MAX_BYTES:
            raise too_large()
        title = as_title(title) or as_title(self.name)
        return Document(self.location, title, text, self.location, type=type, date=date, html=html)


def too_large(limit: int = MAX_BYTES) -> UnreadableError:
    return UnreadableError(f"over the size limit of {limit // 1_000_000} MB")


def read_limited(stream: IO[bytes], limit: int = MAX_BYTES) -> bytes:
    data = stream.read(_SAMPLE_BYTES)  # most files end here, and are spared a buffer as large as the limit
    if len(data) == _SAMPLE_BYTES:
        data += stream.read(limit + 1 - len(data))
    if len(data) > limit:
        raise too_large(limit)
    return data


def decode(data: bytes, charset: str | None = None, is_html: bool = False) -> str:
    """Text with line feeds for line ends."""
    if (text := _as_utf8(data)) is None:
        stated = [charset.lower()] if charset else []
        text = _decoder()(data, user_encodings=stated, is_html=is_html).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _as_utf8(data: bytes) -> str | None:
    """None unless the bytes are UTF-8, as nearly all are. A detector is slow, and one stray byte misleads it."""
    if (b"\0" in data and data.count(0) > len(data) / 50) or (b"\x1b" in data and b"\x1b$" in data):
        return None  # UTF-16 and ISO-2022 can pass for UTF-8
    text = data.decode("utf-8-sig", "replace")
    strays = text.count("\ufffd")
    return text if not strays or 4 * strays <= len(text) - len(text.encode("ascii", "ignore")) else None


def _detect(sample: bytes) -> str:
    import chardet

    return chardet.detect(sample, prefer_superset=True)["encoding"] or "utf-8"


@cache
def _decoder() -> Any:
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True
    # What is labelled Latin-1 is Windows-1252 in practice, and browsers read it so.
    aliases = UnicodeDammit.CHARSET_ALIASES | {"iso-8859-1": "windows-1252"}
    return type("Decoder", (UnicodeDammit,), {"CHARSET_ALIASES": aliases})


def storable(text: str) -> str:
    """Without the halves of surrogate pairs that JSON and file names can hold, and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)


def as_title(text: str) -> str:
    return storable(" ".join(text[: 4 * _TITLE_CHARACTERS].split())[:_TITLE_CHARACTERS])
