"""The file or page that a reader is given: its bytes within the size limit, its text, and its document."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from repository.documents import Document, Zone
from repository.errors import UnreadableError
from repository.fields import make_fields
from repository.readers.charsets import decode, encoding_of, storable
from repository.readers.ids import Ids
from repository.readers.ocr import PICTURE_SUFFIXES, Ocr
from repository.readers.zones import address_zones, common_zones, merged

MAX_BYTES = 50_000_000
"""Of a document's text or markup, once unpacked. Files of records, and pictures in a file, do not count."""
MAX_LINE = 3 * MAX_BYTES
"""An exported record holds its document twice, as text and as markup."""
_TITLE_CHARACTERS = 300
_SAMPLE_BYTES = 1 << 16
_RUN = 64


class NoRecords(UnreadableError):
    """A sheet or a JSON file holds no records with text."""


class Share(NamedTuple):
    """One worker's part of a file's records or messages. They are dealt out in runs of `_RUN`."""

    worker: int = 0
    workers: int = 1

    @property
    def is_first(self) -> bool:
        """The first share has all that cannot be divided."""
        return self.worker == 0

    def holds(self, number: int) -> bool:
        return number // _RUN % self.workers == self.worker


WHOLE = Share()


class Wanted(NamedTuple):
    """The one member to extract, in place of reading them all."""

    id: str
    is_record: bool
    """Whether the id is a record's, so that the file that holds it is wanted."""
    take: Callable[[str, IO[bytes]], None]
    """Is given the member's name and content."""

    def lies_in(self, member: str) -> bool:
        return f"{self.id}/".startswith((f"{member}/", f"{member}#"))

    def matches(self, member: str) -> bool:
        return self.id == member or (
            self.is_record and self.id.startswith(f"{member}#") and "/" not in self.id[len(member) :]
        )


@dataclass
class Unpacking:
    """What the containers in one file have given so far, at any depth."""

    packed: int = 0
    """The size of the file itself."""
    size: int = 0
    ids: Ids = field(default_factory=Ids)
    wanted: Wanted | None = None


@dataclass(slots=True)
class RawDocument:
    stream: IO[bytes]
    location: str
    """The path or URL of the file, or of the outermost container."""
    name: str
    """The title of a document that states none."""
    charset: str | None = None
    text_column: str | None = None
    reader: str = ""
    named: bool = False
    """Whether the user named this very file, so that it is read even if it holds passwords."""
    share: Share = WHOLE
    ocr: Ocr | None = None
    member: str = ""
    """Its id, if it lies inside the file at `location`."""
    parent: str = ""
    numbered: bool = False
    """Whether its id holds a position in a file, as that of a message in a mailbox does."""
    depth: int = 0
    unpacking: Unpacking = field(default_factory=Unpacking)

    @property
    def id(self) -> str:
        return self.member or self.location

    def reads_picture(self, name: str) -> bool:
        """Whether the name is a picture's, and the user asked for the text in pictures."""
        return bool(self.ocr and self.ocr.pictures) and name.lower().rpartition(".")[2] in PICTURE_SUFFIXES.split()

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
        encoding = encoding_of(sample, self.charset)
        self.stream.seek(0)
        text = io.TextIOWrapper(self.stream, encoding, "replace", newline="")
        try:
            while line := text.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    raise UnreadableError(f"a line is {too_large(MAX_LINE)}: the rest is not read")
                if line := line.removeprefix("\ufeff"):
                    yield line
        finally:
            if not text.closed:
                text.detach()  # or it would close the stream

    def document(
        self,
        type: str,
        title: str,
        text: str,
        date: str = "",
        html: str = "",
        *,
        fields: Mapping[str, str | Iterable[str]] | None = None,
        zones: Iterable[Zone] = (),
        may_be_empty: bool = False,
    ) -> Document:
        """The document of a file that holds one. `fields` are as the file spells them.

        The zones that any text can have, such as its URLs, are added to `zones`.
        """
        if not may_be_empty and (not text or text.isspace()):
            raise UnreadableError("no text")
        if len(text) > MAX_BYTES:
            raise too_large()
        title = as_title(title) or as_title(self.name)
        return Document(
            self.id,
            title,
            text,
            self.location,
            type=type,
            date=date,
            html=html,
            fields=make_fields(fields) if fields else {},
            zones=merged((*zones, *common_zones(text))),
            title_zones=merged(address_zones(title)) if "." in title else (),
            parent=self.parent,
            numbered=self.numbered,
            reader=self.reader,
        )


def too_large(limit: int = MAX_BYTES) -> UnreadableError:
    return UnreadableError(f"over the size limit of {limit // 1_000_000} MB")


def read_limited(stream: IO[bytes], limit: int = MAX_BYTES) -> bytes:
    data = io.BytesIO()  # it grows with the file, and gives up its bytes without a copy
    while block := stream.read(_SAMPLE_BYTES):
        data.write(block)
        if data.tell() > limit:
            raise too_large(limit)
    return data.getvalue()


def as_title(text: str) -> str:
    return storable(" ".join(text[: 4 * _TITLE_CHARACTERS].split())[:_TITLE_CHARACTERS])
