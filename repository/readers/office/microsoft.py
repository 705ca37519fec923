"""Reads Word and PowerPoint files, old or new, by what they are and not by their suffix."""

from collections.abc import Iterator

from repository.documents import Document, Skipped
from repository.readers.office import legacy_office, ooxml
from repository.readers.office.embedded import with_embedded
from repository.readers.office.office_document import read_misnamed, slides_document, text_document, type_of
from repository.readers.raw import RawDocument


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    if (type := type_of(raw)) not in ("doc", "docx", "ppt", "pptx"):
        yield from read_misnamed(raw)
        return
    file = ooxml.convert(raw, type) if type.endswith("x") else legacy_office.convert(raw, type)
    as_document = text_document if type.startswith("doc") else slides_document
    yield from with_embedded(raw, lambda: as_document(raw, type, file))
