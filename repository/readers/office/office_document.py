"""Makes the document of an office file from its converted parts, whichever reader converted them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from repository.documents import PAGE_BREAK, Document, Skipped
from repository.errors import UnreadableError
from repository.readers import formats
from repository.readers.metadata import Metadata
from repository.readers.office_types import COMPOUND_FILE, ENCRYPTED, ZIP, office_type
from repository.readers.raw import RawDocument
from repository.readers.web.markup import Content, joined

MAX_FILE_BYTES = 1_000_000_000
"""Of a file that a library takes whole, with its pictures and recordings."""
_NAMES_OF_PLAIN_TEXT = ("doc", "xls", "rtf", "msg")


@dataclass(frozen=True)
class Converted:
    parts: list[Content] = field(default_factory=list)
    """Its sections, slides or sheets."""
    running_text: str = ""
    """What its headers, footers and master slides repeat on every page."""
    metadata: Metadata = field(default_factory=Metadata)


def text_document(raw: RawDocument, type: str, file: Converted) -> Document:
    content = joined([part for part in file.parts if part.text])
    return office_document(raw, type, file.metadata.title or content.opening_heading(), content, file)


def slides_document(raw: RawDocument, type: str, file: Converted) -> Document:
    """A presentation's document, titled by its first slide: the stated title is often that of a template."""
    slides = [
        replace(slide, html=f"<hr><p><em>Slide {n}</em></p>{slide.html}") for n, slide in enumerate(file.parts, 1)
    ]
    content = joined(slides, PAGE_BREAK)
    return office_document(raw, type, content.opening_heading() or file.metadata.title, content, file)


def office_document(raw: RawDocument, type: str, title: str, content: Content, file: Converted) -> Document:
    content, metadata = content.with_boilerplate(file.running_text), file.metadata
    return raw.document(
        type, title, content.text, metadata.date, content.html, fields=metadata.fields, zones=content.zones
    )


def type_of(raw: RawDocument) -> str:
    """Its format by its bytes, or by its name if it is damaged. Empty if it is no office file at all."""
    raw.stream.seek(0)
    is_packed = raw.stream.read(4) in (ZIP, COMPOUND_FILE)
    if (type := office_type(raw.stream)) == ENCRYPTED:
        raise UnreadableError("encrypted")
    return type or (raw.reader.partition(" ")[0] if is_packed else "")


def read_misnamed(raw: RawDocument) -> Iterator[Document | Skipped]:
    """Reads by its first bytes a file that only has an office suffix, as web exports and old notes do."""
    with formats.identified(replace(raw, name=f"{raw.name}.")) as (reader, identified):
        claimed = raw.reader.partition(" ")[0]
        if reader == "text" and (claimed not in _NAMES_OF_PLAIN_TEXT or "\n" not in identified.text().strip()):
            raise UnreadableError(f"damaged: not a valid {claimed} file")
        identified.stream.seek(0)
        yield from formats.read(reader, replace(identified, name=raw.name))
