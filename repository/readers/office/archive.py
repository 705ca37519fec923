"""Opens the zip files of XML that office documents and EPUB books are, within the size limits."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

from repository.errors import UnreadableError
from repository.readers.dates import publication_date
from repository.readers.metadata import Metadata, stated
from repository.readers.raw import MAX_BYTES, RawDocument, read_limited, too_large
from repository.readers.web.markup import check_element_count

_ENDING_BYTES = 100_000


class Archive:
    def __init__(self, parts: zipfile.ZipFile) -> None:
        self._parts = parts
        self._unpacked = 0
        self.names = frozenset(parts.namelist())

    def read(self, name: str) -> bytes:
        """A part of markup. Those that are read count together against the size limit."""
        if name not in self.names:
            raise UnreadableError(f"damaged: it lacks {name}")
        entry = self._parts.getinfo(name)
        if entry.flag_bits & 1:
            raise UnreadableError("encrypted")
        self._unpacked += entry.file_size
        if self._unpacked > MAX_BYTES:
            raise UnreadableError(f"{too_large()} once unpacked")
        with self._parts.open(entry) as part:
            markup = read_limited(part)
        check_element_count(markup.count(b"<") - markup.count(b"</"))
        return markup

    def ending(self, name: str) -> bytes:
        """The last of a part that may be too large to hold."""
        with self._parts.open(name) as part:
            part.seek(-_ENDING_BYTES, io.SEEK_END)
            return part.read()

    def xml(self, name: str) -> ElementTree.Element:
        """A part's tree, with the namespaces taken off its tags and attributes."""
        root = ElementTree.fromstring(self.read(name))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if element.attrib:
                element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        return root

    def metadata(self, name: str) -> Metadata:
        """From a part with Dublin Core metadata, if it is there."""
        if name not in self.names:
            return Metadata()
        root = self.xml(name)

        def values(*tags: str) -> list[str]:
            """Those of the first of the tags that has any."""
            found = ([element.text for element in root.iter(tag) if element.text] for tag in tags)
            return next(filter(None, found), [""])

        date = publication_date(values("modified", "date", "created", "creation-date")[0])
        authors, keywords = values("initial-creator", "creator"), values("keyword", "keywords", "subject")
        return stated(values("title")[0], date, authors, keywords, values("description")[0])


@contextmanager
def unpacked(raw: RawDocument) -> Iterator[Archive]:
    try:
        with zipfile.ZipFile(raw.stream) as parts:
            yield Archive(parts)
    except (zipfile.BadZipFile, ElementTree.ParseError, NotImplementedError, ValueError, LookupError) as error:
        raise UnreadableError(f"damaged: {error}") from error
