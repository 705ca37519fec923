"""Reads what a container holds, within one budget for the whole file. Every container's reader calls `read_member`."""

import errno
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from tempfile import SpooledTemporaryFile, gettempdir
from typing import IO, Any, NamedTuple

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
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
_BLOCK_BYTES = 1 << 20
_NAME_CHARACTERS = 1000
_HIDDEN = re.compile(r"(^|[/\\])((\.(?!\.?[/\\])|~\$)[^/\\]*|(__MACOSX|__pycache__|node_modules)(?=[/\\]))")
_FINDER = re.compile(r"__MACOSX|\.DS_Store|(^|/)\._")  # what macOS adds to an archive, and nobody misses

Content = bytes | Callable[[], AbstractContextManager[Any]]
"""A member's bytes, or a function that opens it. The function is not called for a member that is not read."""


class OverBudget(UnreadableError):
    """Ends the reading of the whole file, from any depth."""


class Extracted(BaseException):
    """Ends the reading once the wanted member is saved. It passes the readers' handlers of errors."""


class Member(NamedTuple):
    name: str
    content: Content
    date: str = ""


def read_archive(archive: RawDocument, members: Iterable[Member]) -> Iterator[Document | Skipped]:
    """Reads an archive's files as those of a folder are read: without the hidden ones, which are listed by folder."""
    is_empty, told = True, set()
    for name, content, date in members:
        is_empty = False
        if not (hidden := _HIDDEN.search(name)):
            yield from read_member(archive, name, content, date)
        elif not _FINDER.search(name) and (root := name[: hidden.end()]) not in told:
            told.add(root)
            yield Skipped(_new_id(archive, _clean(root)), "hidden files are not read", "hidden member")
    if is_empty:
        raise UnreadableError("no files in it")


def read_member(
    container: RawDocument, name: str, content: Content, date: str = "", charset: str | None = None
) -> Iterator[Document | Skipped]:
    """The documents of one member, or why it gives none. `date` serves for those that state none.

    Its id is the container's, a slash and its name. Only OverBudget, or a failure of the disk, is raised.
    """
    name = _clean(name)
    member = _new_id(container, name)
    wanted = container.unpacking.wanted
    if wanted and not wanted.lies_in(member):
        return
    if (kind := unread_kind(name)) and not wanted and not container.reads_picture(name):
        yield Skipped(member, f"{kind}s are not read", kind)
        return
    try:
        if container.depth >= MAX_DEPTH:
            raise UnreadableError(f"nested in more than {MAX_DEPTH} containers")
        with _unpacked(content, container.unpacking) as stream:
            if wanted and wanted.matches(member):
                wanted.take(name.rpartition("/")[2], stream)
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
    except Exception as error:  # a parser may raise anything at a damaged file
        cause = error.__cause__ or error
        if isinstance(cause, OSError) and cause.errno in _DISK_FAULTS:  # so that the file is tried again
            raise UnreadableError(f"{str(cause.strerror).lower()}, while unpacking into {gettempdir()}") from cause
        yield Skipped(member, str(error) if isinstance(error, UnreadableError) else damage(error))


def damage(error: Exception) -> str:
    """The reason to list for an error that a parser raised."""
    return (
        "nested too deeply"
        if isinstance(error, RecursionError)
        else f"damaged: {str(error) or type(error).__name__}"[:200]
    )


def _documents(raw: RawDocument) -> Iterator[Document | Skipped]:
    """A member that is itself compressed gives more text than it has bytes, and the excess counts too."""
    paid = raw.stream.seek(0, io.SEEK_END)
    for found in _documents_or_text(raw):
        if isinstance(found, Document) and found.parent == raw.parent:
            charge(raw.unpacking, max(len(found.text) - paid, 0))
            paid = max(paid - len(found.text), 0)
        yield found


def _documents_or_text(raw: RawDocument) -> Iterator[Document | Skipped]:
    try:
        yield from formats.read_stream(raw)
    except NoRecords:  # the user cannot name the text column of each attachment, and still wants to find it
        with formats.identified(raw) as (_, unpacked):
            yield from formats.read("text", unpacked)


def _clean(name: str) -> str:
    steps = storable(" ".join(name[-_NAME_CHARACTERS:].replace("\0", " ").split())).replace("\\", "/").split("/")
    return "/".join(step for step in steps if step not in ("", ".", "..")) or "unnamed"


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
    check_room(unpacking, size)
    unpacking.size += size


def check_room(unpacking: Unpacking, size: int) -> None:
    """Refuses at once what an archive says will not fit."""
    limit = max(MAX_UNPACKED_BYTES, MAX_EXPANSION * unpacking.packed)
    if unpacking.size + size > limit:
        raise OverBudget(f"over the limit of {limit // 1_000_000:,} MB once unpacked: the rest is not read")
