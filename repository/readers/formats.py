"""Picks the reader for a file or a fetched page, by its name or else by its first bytes."""

import gzip
import importlib
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.raw import RawDocument, decode, read_limited


def _by_suffix(**suffixes: str) -> dict[str, str]:
    return {suffix: name for name, listed in suffixes.items() for suffix in listed.split()}


# A reader is a module of this package with `read(raw)`, which yields documents.
_READERS = _by_suffix(
    text="txt text",
    markdown="md markdown mdown mkd mdx rmd qmd",
    rst="rst rest",
    html="html htm xhtml shtml",
    pdf="pdf",
    docx="docx docm dotx",
    odt="odt ott",
    epub="epub",
    mail="eml",
    mbox="mbox mbx",
    jsonl="jsonl ndjson",
    json="json",
    delimited="csv tsv tab",
    npy="npy",
)
_MEDIA_TYPES = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/plain": "text",
    "text/markdown": "markdown",
    "text/x-rst": "rst",
    "application/pdf": "pdf",
    "application/epub+zip": "epub",
    "application/vnd.oasis.opendocument.text": "odt",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
# People will miss these, so they are listed as skipped, with a way out.
_SAVE_AS = _by_suffix(DOCX="doc rtf pages wpd", PDF="ppt pptx odp djvu mobi ps xps", CSV="xls xlsx ods", EML="msg")
_NOT_DOCUMENTS = _by_suffix(
    pictures="png jpg jpeg gif bmp ico webp tif tiff heic avif svg svgz psd xcf eps raw cr2 nef",
    recordings="mp3 mp4 m4a m4v wav flac ogg opus aac avi mov mkv webm wmv mpg mpeg",
    archives="zip tar tgz bz2 xz zst 7z rar jar whl deb rpm dmg iso img apk",
    programs="exe dll so dylib o a lib class pyc pyo wasm bin mo",
    data="db sqlite sqlite3 npy npz pkl pickle parquet h5 pt onnx safetensors inv",
    page_assets="css js mjs map woff woff2 ttf otf eot",
)
_CONTROLS = re.compile("[\x00-\x07\x0e-\x19\x1c-\x1f\ufffd]")
_HEADERS = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_HEAD_BYTES = 8192


@dataclass(frozen=True)
class Link:
    href: str
    """As the page spells it."""
    nofollow: bool = False


@dataclass(frozen=True)
class Page:
    """What a fetched page holds. A page with no text can still have links."""

    document: Document | None
    reason: str = ""
    """Why there is no document."""
    links: tuple[Link, ...] = ()
    base: str = ""
    canonical: str = ""
    robots: frozenset[str] = frozenset()
    """The words of its robots meta tags, in lower case."""


def is_readable(path: str) -> bool:
    """Whether a file of this name may hold a document."""
    return _suffix(path) not in _NOT_DOCUMENTS


def reads_media_type(media_type: str) -> bool:
    return media_type.lower() in _MEDIA_TYPES


def read_file(path: Path, text_column: str | None = None) -> Iterator[Document | Skipped]:
    """The file's documents, and the records in it that give none. Raises UnreadableError with the reason."""
    with opened(path, text_column) as (reader, raw):
        yield from read(reader, raw)


def read_page(data: bytes, url: str, media_type: str, charset: str | None = None) -> Page:
    """Reads a page's body. Raises UnreadableError with the reason."""
    if not reads_media_type(media_type):
        raise UnreadableError(f"the type {media_type} is not read")
    reader = _MEDIA_TYPES[media_type.lower()]
    name = unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2]) or url
    raw = RawDocument(io.BytesIO(data), url, name, charset)
    with _reasons():
        if reader == "html":
            from repository.readers.html import read_with_links

            return read_with_links(raw)
        return Page(next(found for found in read(reader, raw) if isinstance(found, Document)))


def read(reader: str, raw: RawDocument) -> Iterator[Document | Skipped]:
    return importlib.import_module(f"{__package__}.{reader}").read(raw)


@contextmanager
def opened(path: Path, text_column: str | None = None) -> Iterator[tuple[str, RawDocument]]:
    """The name of the file's reader, and the file, unpacked. A failure inside becomes an UnreadableError."""
    suffix = _suffix(path.name)
    if suffix in _SAVE_AS:
        raise UnreadableError(f".{suffix} files are not read: save it as {_SAVE_AS[suffix]}")
    with _reasons(), ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(path.open("rb"))
        if not stream.seekable():  # a pipe
            stream = io.BytesIO(read_limited(stream))
        if _head(stream).startswith(b"\x1f\x8b"):
            stream = stack.enter_context(gzip.open(stream))  # type: ignore[arg-type]
        name = re.sub(rf"(?i)(\.{re.escape(suffix)})?(\.gz)?$" if suffix in _READERS else r"(?i)\.gz$", "", path.name)
        reader = _READERS.get(suffix) or _sniff(_head(stream))
        if reader == "jsonl" and re.match(rb"(\xef\xbb\xbf)?\s*\[\s*\{(?!.*\},?\r?\n)", _head(stream)):
            reader = "json"  # one array, whatever its name says
        yield reader, RawDocument(stream, str(path), name, text_column=text_column)


@contextmanager
def _reasons() -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UnreadableError(f"damaged: {error}") from error
    except OSError as error:
        raise UnreadableError((error.strerror or str(error)).lower()) from error
    except RecursionError as error:
        raise UnreadableError("nested too deeply") from error


def _suffix(path: str) -> str:
    _, dot, suffix = path.lower().removesuffix(".gz").rpartition(".")
    return suffix if dot else ""


def _head(stream: IO[bytes]) -> bytes:
    head = stream.read(_HEAD_BYTES)
    stream.seek(0)
    return head


def _sniff(head: bytes) -> str:
    if head.startswith(b"%PDF-"):
        return "pdf"
    text = decode(head)
    if len(_CONTROLS.findall(text)) > len(text) / 100 + 1:
        raise UnreadableError("not text, nor a format that is read")
    if re.match(r"(?is)\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html\b)", text):
        return "html"
    boxed = text.startswith("From ")
    if headers := _HEADERS.match(text, text.find("\n") + 1 if boxed else 0):
        names = set(re.findall(r"(?m)^[\w-]+", headers[0].lower()))
        if "received" in names or ("from" in names and names & {"date", "subject", "message-id"}):
            return "mbox" if boxed else "mail"
    return "jsonl" if re.match(r'\{".*\}\s*\n\{"', text) else "text"
