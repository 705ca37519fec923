"""Reads an EPUB book: its chapters in reading order, as one document."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.charsets import decode
from repository.readers.office.archive import unpacked
from repository.readers.raw import RawDocument
from repository.readers.web.markup import joined, read_markup

_ENCRYPTION = "META-INF/encryption.xml"


def read(raw: RawDocument) -> Iterator[Document]:
    with unpacked(raw) as archive:
        package_name = archive.xml("META-INF/container.xml").findall(".//rootfile")[0].get("full-path", "")
        package = archive.xml(package_name)
        paths = {
            item.get("id"): posixpath.normpath(posixpath.join(package_name, "..", unquote(item.get("href", ""))))
            for item in package.iter("item")
            if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
        }
        order = (paths.get(item.get("idref"), "") for item in package.iter("itemref"))
        names = [name for name in order if name in archive.names]
        # Books without DRM list their fonts here too.
        locked = archive.xml(_ENCRYPTION).iter("CipherReference") if _ENCRYPTION in archive.names else ()
        if any(unquote(part.get("URI", "")) in names for part in locked):
            raise UnreadableError("encrypted")
        chapters = [read_markup(decode(archive.read(name), is_html=True), is_xml=True) for name in names]
        metadata = archive.metadata(package_name)
    book = joined([chapter for chapter in chapters if chapter.text])
    yield raw.document(
        "epub", metadata.title, book.text, metadata.date, book.html, fields=metadata.fields, zones=book.zones
    )
