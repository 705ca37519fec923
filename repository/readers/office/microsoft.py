"""Reads Word and PowerPoint files, old or new, by what they are and not by their suffix."""

from collections.abc import Iterator

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.office import legacy_office, ooxml
from repository.readers.office.embedded import read_embedded
from repository.readers.office.office_document import read_misnamed, slides_document, text_document, type_of
from repository.readers.raw import RawDocument


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    if (type := type_of(raw)) not in ("doc", "docx", "ppt", "pptx"):
        yield from read_misnamed(raw)
        return
    file = ooxml.convert(raw, type) if type.endswith("x") else legacy_office.convert(raw, type)
    try:
        yield text_document(raw, type, file) if type.startswith("doc") else slides_document(raw, type, file)
    except UnreadableError:  # it may have no text but that of its objects
        if not (embedded := list(read_embedded(raw))):
            raise
        yield from embedded
    else:
        yield from read_embedded(raw)
