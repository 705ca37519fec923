"""Reads the text layer of a PDF, page by page."""

import re
import statistics
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import dropwhile, takewhile

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDFText_GetCharAngle, FPDFText_GetUnicode

from repository.documents import PAGE_BREAK, Document
from repository.errors import UnreadableError
from repository.readers.dates import iso_date
from repository.readers.raw import MAX_BYTES, RawDocument, storable, too_large

_TITLE_WITHIN = 600  # characters
_PDFIUM = threading.Lock()  # the library is not safe for threads, even on different files
_HYPHEN = re.compile(r"[\ufffe\x02]\s*|\u00ad\n|(?<=[^\W\d_]{2})-\n(?=[a-zà-ÿ])")
_PLACEHOLDER = re.compile(r"(?i)^(untitled|microsoft (word|powerpoint)\b|slide 1$)|\.(docx?|dvi|tex|pdf|indd|qxd|odt)$")


def read(raw: RawDocument) -> Iterator[Document]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(raw.stream)) as pdf:
            title, created = (_metadata(pdf, key) for key in ("Title", "CreationDate"))
            if (not title or _PLACEHOLDER.search(title)) and len(pdf):
                title = _largest_print(pdf)
            text = PAGE_BREAK.join(_pages(pdf))
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY)
        raise UnreadableError("encrypted" if locked else "damaged: not a valid PDF") from error
    if not text.strip():
        raise UnreadableError("no text: a scan needs OCR first")
    yield raw.document("pdf", title, text, iso_date(created.removeprefix("D:")[:8]))


def _metadata(pdf: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return pdf.get_metadata_value(key).strip()
    except UnicodeDecodeError:
        return ""


def _largest_print(pdf: pypdfium2.PdfDocument) -> str:
    """The first run of the tallest upright letters on the first page, if they stand out."""
    with closing(pdf[0]) as page, closing(page.get_textpage()) as layer:
        heights = {}
        for index in range(min(layer.count_chars(), _TITLE_WITHIN)):
            if chr(FPDFText_GetUnicode(layer, index) & 0xFFFF).isalnum() and not FPDFText_GetCharAngle(layer, index):
                _, bottom, _, top = layer.get_charbox(index, loose=True)
                heights[index] = top - bottom
        if not heights or (tall := 0.9 * max(heights.values())) < 1.1 * statistics.median(heights.values()):
            return ""
        run = list(takewhile(lambda i: heights[i] >= tall, dropwhile(lambda i: heights[i] < tall, heights)))
        return _cleaned(layer.get_text_range(run[0], run[-1] - run[0] + 1)) if 4 <= len(run) <= 200 else ""


def _cleaned(text: str) -> str:
    return storable(_HYPHEN.sub("", text.replace("\r\n", "\n").replace(PAGE_BREAK, "\n")))


def _pages(pdf: pypdfium2.PdfDocument) -> Iterator[str]:
    size = 0
    for number in range(len(pdf)):
        try:
            with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
                text = layer.get_text_range()
        except pypdfium2.PdfiumError:
            text = ""
        size += len(text)
        if size > MAX_BYTES:
            raise too_large()
        yield _cleaned(text)
