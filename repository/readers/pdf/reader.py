"""Reads a PDF: its pages, its metadata, its form values and comments, and the files attached to it."""

import logging
import re
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace

import pypdfium2
from pypdfium2 import raw as pdfium

from repository.documents import PAGE_BREAK, Document, Skipped
from repository.errors import UnreadableError
from repository.readers.dates import iso_date
from repository.readers.members import read_member
from repository.readers.metadata import stated
from repository.readers.ocr import Ocr
from repository.readers.pdf import pdf_extras, pdf_pages
from repository.readers.pdf.front_page import choose_title, printed_authors, printed_doi
from repository.readers.pdf.pdf_pages import Line
from repository.readers.pdf.pdf_text import is_garbled, is_noisy, mend
from repository.readers.pdf.pdf_zones import pdf_zones
from repository.readers.pdf.printed_date import printed_date
from repository.readers.raw import MAX_BYTES, RawDocument, too_large

logging.getLogger("pypdfium2").setLevel(logging.ERROR)  # it warns of each XFA form

_PDFIUM = threading.Lock()  # the library is not safe for threads, even on different files
_MAX_NAMED_PAGES = 5
_MAX_LOADED_BYTES = 8_000_000
_FRONT_PAGES = 2
_DATES = ("CreationDate", "ModDate")
_PROPERTIES = ("Title", "Author", "Keywords", "Subject", *_DATES)
_PAPER = re.compile(r"(?im)^(?:abstract\b|(?:\d+\.? )?references$)")
_SCANNED, _GARBLED = "needs OCR: no text layer", "needs OCR: a garbled text layer"


@dataclass
class _Page:
    text: str = ""
    fault: str = ""
    """Why its text is missing: `_SCANNED`, `_GARBLED`, or another reason."""
    attachments: list[tuple[str, bytes]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    """Only for the page on which a title is sought."""


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    with _opened(raw) as pdf:
        with _PDFIUM:
            pages = _pages(pdf)
            properties = {key: _property(pdf, key) for key in _PROPERTIES}
            attachments = [*pdf_extras.attached_to_file(pdf), *(file for page in pages for file in page.attachments)]
        if raw.ocr:
            _recognise(pdf, pages, raw.ocr)
    gap = _gap(raw, pages)
    if any(page.text.strip() or page.notes for page in pages):
        yield _document(raw, pages, properties)
    elif not attachments and not (gap and gap.kind == "scan"):
        raise UnreadableError(gap.reason if gap else "no text")
    if gap:
        yield gap
    for name, content in attachments:
        yield from read_member(raw, name, content)


@contextmanager
def _opened(raw: RawDocument) -> Iterator[pypdfium2.PdfDocument]:
    # From a stream, PDFium calls back into Python for every few kilobytes.
    raw.stream.seek(0)
    start = raw.stream.read(_MAX_LOADED_BYTES)
    source = start if len(start) < _MAX_LOADED_BYTES else raw.stream
    try:
        with _PDFIUM:
            pdf = pypdfium2.PdfDocument(source)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise UnreadableError("encrypted" if locked else "damaged: not a valid PDF") from error
    try:
        yield pdf
    finally:
        with _PDFIUM:
            pdf.close()


def _pages(pdf: pypdfium2.PdfDocument) -> list[_Page]:
    with suppress(pypdfium2.PdfiumError):
        pdf.init_forms()
    pages, size, has_front = [], 0, False
    for number in range(len(pdf)):
        try:
            with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
                found = _Page(pdf_pages.page_text(layer), notes=pdf_extras.notes_and_values(page))
                found.attachments = pdf_extras.attached_to_page(page)
                if is_garbled(found.text):
                    found.text, found.fault = "", _GARBLED
                elif pdf_pages.is_scan(page, found.text):
                    found.fault = _SCANNED
                if not has_front and number < _FRONT_PAGES and found.text.strip():
                    found.lines, has_front = pdf_pages.measured_lines(layer), True
        except pypdfium2.PdfiumError:
            found = _Page(fault="damaged: nothing to load")
        size += len(found.text)
        if size > MAX_BYTES:
            raise too_large()
        pages.append(found)
    if sum(page.fault == _GARBLED for page in pages) > len(pages) / 2:
        pages = [replace(page, text="", fault=_GARBLED, lines=[]) if is_noisy(page.text) else page for page in pages]
    if pages:
        pages[-1].notes += pdf_extras.xfa_values(pdf)
    return pages


def _recognise(pdf: pypdfium2.PdfDocument, pages: list[_Page], ocr: Ocr) -> None:
    """Fills in the text of the pages that need OCR."""
    waiting = [number for number, page in enumerate(pages) if page.fault in (_SCANNED, _GARBLED)]
    if not waiting:
        return
    from repository.readers.pdf.tesseract import Recogniser

    recogniser = Recogniser(ocr.cache, max((page.text for page in pages if not page.fault), key=len, default=""))

    def recognise(number: int) -> None:
        page = pages[number]
        try:
            with _PDFIUM, closing(pdf[number]) as loaded:
                picture = pdf_pages.page_picture(loaded)
            lines = recogniser.lines(picture) or []
        except (UnreadableError, pypdfium2.PdfiumError) as error:
            page.fault = str(error)
            return
        page.fault, text = "", "\n".join(line.text for line in lines)
        if len(text) > len(page.text):
            page.text, page.lines = text, lines if number < _FRONT_PAGES else []

    with ThreadPoolExecutor(ocr.processes) as threads:
        list(threads.map(recognise, waiting))


def _property(pdf: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return pdf.get_metadata_value(key).strip()
    except UnicodeDecodeError:
        return ""


def _gap(raw: RawDocument, pages: list[_Page]) -> Skipped | None:
    """Reports the pages whose text is missing."""
    faults = dict.fromkeys(page.fault for page in pages if page.fault)
    if faults:
        reason = "; ".join(f"{fault} on {_named(pages, fault)}" for fault in faults)
        return Skipped(raw.id, reason, "scan") if {_SCANNED, _GARBLED} & faults.keys() else Skipped(raw.id, reason)
    return None


def _named(pages: list[_Page], fault: str) -> str:
    numbers = [str(number) for number, page in enumerate(pages, 1) if page.fault == fault]
    if len(numbers) > _MAX_NAMED_PAGES:
        return f"{len(numbers)} of {len(pages)} pages"
    return f"page{'s' * (len(numbers) > 1)} {', '.join(numbers)}"


def _document(raw: RawDocument, pages: list[_Page], properties: dict[str, str]) -> Document:
    texts = mend(["\n".join([page.text, *page.notes]).strip() for page in pages])
    front = next((number for number, page in enumerate(pages) if page.lines), 0)
    created = next(filter(None, (iso_date(properties[key].removeprefix("D:")[:8]) for key in _DATES)), "")
    metadata = stated("", created, [properties["Author"]], [properties["Keywords"]], properties["Subject"])
    title = choose_title(properties["Title"], pages[front].lines, texts[front])
    fields = {**metadata.fields, "doi": [printed_doi(texts[front])]}
    if any(map(_PAPER.search, (texts[front], *texts[-3:]))):
        fields["author"] = printed_authors(fields["author"], "\n".join(texts[front : front + _FRONT_PAGES]))
    text = PAGE_BREAK.join(texts)
    date = printed_date(texts[front], "".join(texts[front + 1 : front + 2]), created) or created
    return raw.document("pdf", title, text, date, fields=fields, zones=pdf_zones(text, title))
