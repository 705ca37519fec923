"""Opens the zip files of XML that DOCX, ODT and EPUB are, within the size limit."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

from repository.errors import UnreadableError
from repository.readers.dates import iso_date
from repository.readers.raw import MAX_BYTES, RawDocument, read_limited, too_large

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Archive:
    def __init__(self, parts: zipfile.ZipFile) -> None:
        self._parts = parts
        self._unpacked = 0
        self.names = frozenset(parts.namelist())

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise UnreadableError(f"damaged: it lacks {name}")
        entry = self._parts.getinfo(name)
        if entry.flag_bits & 1:
            raise UnreadableError("encrypted")
        self._unpacked += entry.file_size
        if self._unpacked > MAX_BYTES:
            raise UnreadableError(f"{too_large()} once unpacked")
        with self._parts.open(entry) as part:
            return read_limited(part)

    def xml(self, name: str) -> ElementTree.Element:
        """A part's tree, with the namespaces taken off its tags and attributes."""
        root = ElementTree.fromstring(self.read(name))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if element.attrib:
                element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        return root

    def title_and_date(self, name: str) -> tuple[str, str]:
        """From a part with Dublin Core metadata, if it is there."""
        if name not in self.names:
            return "", ""
        root = self.xml(name)
        dates = (iso_date(root.findtext(f".//{tag}", "")) for tag in ("modified", "date", "created", "creation-date"))
        return root.findtext(".//title", "").strip(), next(filter(None, dates), "")


@contextmanager
def unpacked(raw: RawDocument) -> Iterator[Archive]:
    if raw.stream.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
        raise UnreadableError("encrypted, or in the old Word format")
    try:
        with zipfile.ZipFile(raw.stream) as parts:
            yield Archive(parts)
    except (zipfile.BadZipFile, ElementTree.ParseError, NotImplementedError, ValueError, LookupError) as error:
        raise UnreadableError(f"damaged: {error}") from error
