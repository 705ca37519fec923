"""Reads what a container holds, within one budget for the whole file. Every container's reader calls `read_member`."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from tempfile import SpooledTemporaryFile
from typing import IO

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers import formats
from repository.readers.charsets import storable
from repository.readers.raw import WHOLE, NoRecords, RawDocument, Unpacking
from repository.readers.registry import unread_kind

MAX_DEPTH = 8
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_MEMBERS = 200_000
# A file so large that these give more, such as a mailbox of many years, gets that much.
MAX_EXPANSION = 20
MIN_BYTES_PER_MEMBER = 1000

_IN_MEMORY_BYTES = 20_000_000
_BLOCK_BYTES = 1 << 20
_NAME_CHARACTERS = 1000

Content = bytes | Callable[[], IO[bytes]]
"""A member's bytes, or a function that opens it. The function is not called for a member that is not read."""


class OverBudget(UnreadableError):
    """Ends the reading of the whole file, from any depth."""


class Extracted(BaseException):
    """Carries the wanted member out through the readers, past their handlers of errors."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream


def read_member(
    container: RawDocument, name: str, content: Content, date: str = "", charset: str | None = None
) -> Iterator[Document | Skipped]:
    """The documents of one member, or why it gives none. `date` serves for those that state none.

    Its id is the container's, a slash and its name. Only OverBudget, or a failure of the disk, is raised.
    """
    name = storable(" ".join(name[-_NAME_CHARACTERS:].replace("\\", "/").split())).strip("/") or "unnamed"
    member = _new_id(container, name)
    wanted = container.unpacking.wanted
    if wanted and not wanted.startswith(member):
        return
    if (kind := unread_kind(name)) and member != wanted and not container.reads_picture(name):
        yield Skipped(member, f"{kind}s are not read", kind)
        return
    try:
        if container.depth >= MAX_DEPTH:
            raise UnreadableError(f"nested in more than {MAX_DEPTH} containers")
        with _unpacked(content, container.unpacking) as stream:
            if member == wanted:
                raise Extracted(stream)
            raw = replace(
                container,
                stream=stream,
                name=name.rpartition("/")[2],
                charset=charset,
                named=False,
                share=WHOLE,
                member=member,
                parent=container.id,
                depth=container.depth + 1,
            )
            for found in _documents(raw):
                yield replace(found, date=date) if isinstance(found, Document) and not found.date else found
    except OverBudget:
        raise
    except UnreadableError as error:
        if getattr(error.__cause__, "errno", None):  # no fault of the member, so the file is to be tried again
            raise
        yield Skipped(member, str(error))
    except Exception as error:  # a parser may raise anything at a damaged file
        yield Skipped(member, f"damaged: {error!r}"[:200])


def _documents(raw: RawDocument) -> Iterator[Document | Skipped]:
    try:
        yield from formats.read_stream(raw)
    except NoRecords:  # the user cannot name the text column of each attachment, and still wants to find it
        with formats.identified(raw) as (_, unpacked):
            yield from formats.read("text", unpacked)


def _new_id(container: RawDocument, name: str) -> str:
    unpacking = container.unpacking
    limit = max(MAX_MEMBERS, unpacking.packed // MIN_BYTES_PER_MEMBER)
    if unpacking.ids.count >= limit:
        raise OverBudget(f"over the limit of {limit:,} members: the rest is not read")
    return unpacking.ids.unique(f"{container.id}/{name}")


@contextmanager
def _unpacked(content: Content, unpacking: Unpacking) -> Iterator[IO[bytes]]:
    """A stream that can seek. A large member goes to a temporary file that has no name."""
    if isinstance(content, bytes):
        charge(unpacking, len(content))
        yield io.BytesIO(content)
        return
    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as copy:
        with content() as packed:
            while block := packed.read(_BLOCK_BYTES):
                charge(unpacking, len(block))
                copy.write(block)
        copy.seek(0)
        yield copy


def charge(unpacking: Unpacking, size: int) -> None:
    """Counts bytes against the file's budget. A reader calls it for what it must unpack only to pass over."""
    unpacking.size += size
    limit = max(MAX_UNPACKED_BYTES, MAX_EXPANSION * unpacking.packed)
    if unpacking.size > limit:
        raise OverBudget(f"over the limit of {limit // 1_000_000:,} MB once unpacked: the rest is not read")
