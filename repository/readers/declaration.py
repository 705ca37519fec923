"""What a format declares about itself, so that it can be chosen without importing its reader."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import IO

HEAD_BYTES = 8192


def rough_text(head: bytes) -> str:
    """Decodes a file's start well enough to match ASCII in it, be it UTF-8, UTF-16 or a code page."""
    text = head.lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"").decode(errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Sample:
    """A file whose format is in question. A test may move the stream."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        stream.seek(0)
        self.head = stream.read(HEAD_BYTES)

    @cached_property
    def text(self) -> str:
        return rough_text(self.head)


@dataclass(frozen=True, eq=False)
class Format:
    """A file format. A new one takes this declaration and its reader's module."""

    name: str
    module: str
    """Its reader, under this package. The module's `read(raw)` yields documents."""
    type: str
    """The `Document.type` that it gives, or empty if it gives only members."""
    suffixes: str
    """In lower case, parted by spaces."""
    version: int = 1
    """Raise it when the reader gives better documents, and `update` reads its files again."""
    aliases: str = ""
    """Other words for its type in a `type:` filter, besides its suffixes."""
    media_types: tuple[str, ...] = ()
    """The Content-Types under which a crawl reads it."""
    sniff: Callable[[Sample], object] | None = None
    """True for a file of this format. It is asked where the suffix says nothing, and must be cheap."""
    sniffed_in: str = ""
    """Other formats' suffixes that this one is often saved under. `sniff` is asked about those files too."""
    container: bool = False
    """Whether it passes members to `members.read_member`."""
    divisible: bool = False
    """Whether its reader heeds `RawDocument.share`, so that several workers can read one file."""
