"""Writes a member of a container, or one message of a mailbox, to a file that another program can open."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.guard.workers import Worker
from repository.readers.ocr import PICTURE_SUFFIXES
from repository.readers.registry import BY_SUFFIX, COMPRESSIONS, FORMATS

_SECONDS = 300
_NAME_CHARACTERS = 60


def is_member(document: Document) -> bool:
    """Whether it lies inside the file at its location. A record does only if its own file is in a container."""
    is_file = document.location and "://" not in document.location
    return bool(is_file) and document.id.startswith((f"{document.location}/", f"{document.location}#"))


def extract(document: Document, folder: Path) -> Path | None:
    """The new file, in a folder of its own under `folder`, which only the user can read.

    None for a document that opens at its location. Raises UnreadableError with the reason. It may take seconds.
    """
    if not is_member(document):
        return None
    with Worker() as worker:
        (path,) = worker.results(_extracted, (replace(document, text="", html=""), folder), _SECONDS)
    return path


def _extracted(document: Document, folder: Path) -> Iterator[Path]:
    """Runs in the worker. The readers go their usual way, and `members` hands over the wanted stream."""
    from repository.readers import formats
    from repository.readers.members import Extracted
    from repository.readers.raw import Wanted

    def save(name: str, stream: IO[bytes]) -> None:
        path = Path(tempfile.mkdtemp(dir=folder)) / _safe_name(name, document)
        path.touch(0o600)
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        raise Extracted(path)

    try:
        with formats.open_file(Path(document.location), named=True) as raw:
            raw.unpacking.wanted = Wanted(document.id, document.type in ("record", "reference"), save)
            for _ in formats.read_stream(raw):
                pass
    except Extracted as done:
        yield done.args[0]
    else:
        raise UnreadableError("it is no longer in its file: run `alphacut update`")


def _safe_name(name: str, document: Document) -> str:
    """A suffix that no reader declares, such as .bat or .desktop, could make the system run the file."""
    stem, _, suffix = name.rpartition(".")
    if not stem or suffix.lower() not in (*BY_SUFFIX, *PICTURE_SUFFIXES.split(), *COMPRESSIONS):
        format = FORMATS.get(document.reader.partition(" ")[0])
        stem, suffix = name, format.suffixes.split()[0] if format and format.suffixes else "txt"
    stem = re.sub(r"[^\w .,()+-]+", "_", stem)[:_NAME_CHARACTERS].strip(" .-")
    return f"{stem or 'member'}.{suffix}"
