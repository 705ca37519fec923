"""Reads a file, a member or a fetched page with the reader that its name, or else its first bytes, call for."""

import gzip
import importlib
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import IO, Any
from urllib.parse import unquote, urlsplit

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.charsets import decode
from repository.readers.compression import decompressed
from repository.readers.declaration import Format, Sample
from repository.readers.ocr import PICTURE_SUFFIXES, Ocr
from repository.readers.office_types import COMPOUND_FILE, RTF, ZIP
from repository.readers.page import Page
from repository.readers.raw import WHOLE, RawDocument, Share, Unpacking, read_limited
from repository.readers.registry import (
    BY_MEDIA_TYPE,
    BY_SUFFIX,
    COMPRESSIONS,
    CONVERSIONS,
    FORMATS,
    candidates,
    suffix_of,
)
from repository.readers.secrets import as_secret
from repository.readers.text_formats import TEXT

_CONTROLS = re.compile("[\x00-\x07\x0e-\x19\x1c-\x1f\ufffd]")
_MAX_CONTROLS, _MAX_CONTROLS_IN_TXT = 0.01, 0.05
"""The share of a file's first characters that may be control codes, if it is to pass for text."""
_SIGNATURES = (b"%PDF-", RTF, COMPOUND_FILE, ZIP)
_PLAIN_FORMATS = ("text", "markdown", "html", "mail", "delimited")
"""Their readers take any bytes, so a signature overrules their suffixes."""


def reads_media_type(media_type: str) -> bool:
    return media_type.lower() in BY_MEDIA_TYPE


def read_file(
    path: Path, text_column: str | None = None, *, named: bool = False, share: Share = WHOLE, ocr: Ocr | None = None
) -> Iterator[Document | Skipped]:
    """The file's documents, and the parts of it that give none. Raises UnreadableError with the reason."""
    with open_file(path, text_column=text_column, named=named, share=share, ocr=ocr) as raw:
        yield from read_stream(raw)


def read_stream(raw: RawDocument) -> Iterator[Document | Skipped]:
    """Reads a file or a member whose `name` still has its suffix. One that holds secrets is left out."""
    with _sampled(raw.stream) as sample:
        if not raw.named and (secret := as_secret(raw.id, raw.name, sample.head)):
            if raw.share.is_first:
                yield secret
            return
        reader, raw = _identify(raw, sample)
        if FORMATS[reader].divisible or raw.share == WHOLE:
            yield from _module(FORMATS[reader]).read(raw)
        elif raw.share.is_first:
            yield from read(reader, replace(raw, share=WHOLE))


def read_page(data: bytes, url: str, media_type: str, charset: str | None = None) -> Page:
    """Reads a page's body. Raises UnreadableError with the reason."""
    if not (format := BY_MEDIA_TYPE.get(media_type.lower())):
        raise UnreadableError(f"the type {media_type} is not read")
    name = unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2]) or url
    raw = RawDocument(io.BytesIO(data), url, _stem(name), charset, reader=_label(format))
    with _reasons():
        if format.name == "html":
            return _module(format).read_with_links(raw)
        for found in read(format.name, raw):
            if isinstance(found, Document):
                return Page(found)
    raise UnreadableError("no text")


def read(reader: str, raw: RawDocument) -> Iterator[Document | Skipped]:
    """Reads with the format of that name."""
    format = FORMATS[reader]
    return _module(format).read(replace(raw, reader=_label(format)))


@contextmanager
def open_file(path: Path, data: bytes | None = None, **options: Any) -> Iterator[RawDocument]:
    """`data` stands for the content of a pipe that another process has read. The options are RawDocument's."""
    with _reasons(), path.open("rb") if data is None else io.BytesIO(data) as file:
        stream: IO[bytes] = file if file.seekable() else io.BytesIO(read_limited(file))  # a pipe
        yield RawDocument(
            stream, str(path), path.name, unpacking=Unpacking(packed=stream.seek(0, io.SEEK_END)), **options
        )


@contextmanager
def opened(
    path: Path, text_column: str | None = None, *, named: bool = False, data: bytes | None = None
) -> Iterator[tuple[str, RawDocument]]:
    """The name of the file's format, and the file, decompressed. A failure inside becomes an UnreadableError."""
    with open_file(path, data, text_column=text_column, named=named) as raw, identified(raw) as found:
        yield found


@contextmanager
def identified(raw: RawDocument) -> Iterator[tuple[str, RawDocument]]:
    """As `opened`, for a stream whose `name` still has its suffix."""
    with _sampled(raw.stream) as sample:
        yield _identify(raw, sample)


@contextmanager
def _sampled(stream: IO[bytes]) -> Iterator[Sample]:
    with _reasons(), decompressed(stream) as unpacked:
        yield Sample(unpacked)


def _identify(raw: RawDocument, sample: Sample) -> tuple[str, RawDocument]:
    suffix = suffix_of(raw.name)
    if suffix in CONVERSIONS:
        raise UnreadableError(f".{suffix} files are not read: save it as {CONVERSIONS[suffix]}")
    format = FORMATS["picture"] if raw.reads_picture(raw.name) else _format_of(suffix, sample)
    sample.stream.seek(0)
    return format.name, replace(raw, stream=sample.stream, name=_stem(raw.name), reader=_label(format))


def _format_of(suffix: str, sample: Sample) -> Format:
    named = BY_SUFFIX.get(suffix)
    if named and named.name in _PLAIN_FORMATS and sample.head.startswith(_SIGNATURES):
        named = None
    for format in candidates(suffix if named else ""):
        if format.sniff and format.sniff(sample):
            return format
    if named and (named is not TEXT or b"\0" not in sample.head):
        return named
    text = decode(sample.head).replace("\0", "") if named else decode(sample.head)
    if len(_CONTROLS.findall(text)) > len(text) * (_MAX_CONTROLS_IN_TXT if named else _MAX_CONTROLS) + 1:
        raise UnreadableError("not text, nor a format that is read")
    return TEXT


@cache
def _module(format: Format) -> ModuleType:
    return importlib.import_module(f"{__package__}.{format.module}")


def _label(format: Format) -> str:
    return f"{format.name} {format.version}"


def _stem(name: str) -> str:
    """A file's name without the suffixes of known formats."""
    stem, _, suffix = name.rpartition(".")
    is_known = suffix.lower() in BY_SUFFIX or suffix.lower() in (*COMPRESSIONS, *PICTURE_SUFFIXES.split())
    return _stem(stem) if stem and is_known else name


@contextmanager
def _reasons() -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
        raise UnreadableError(f"damaged: {error}") from error
    except OSError as error:
        raise UnreadableError((error.strerror or str(error)).lower()) from error
    except RecursionError as error:
        raise UnreadableError("nested too deeply") from error
