"""Takes from PDFium what lies outside a PDF's text layer: form values, comments and attached files."""

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from html import unescape
from typing import Any

import pypdfium2
from pypdfium2 import raw as pdfium

from repository.readers.raw import MAX_BYTES

_PRINTER_SETTINGS = ".joboptions"  # Distiller attaches them to what it makes


def attached_to_file(pdf: pypdfium2.PdfDocument) -> list[tuple[str, bytes]]:
    """The names and contents of a PDF's attachments, or of a portfolio's files."""
    return _files([pdfium.FPDFDoc_GetAttachment(pdf, number) for number in range(pdf.count_attachments())], pdf)


def attached_to_page(page: pypdfium2.PdfPage) -> list[tuple[str, bytes]]:
    return _files([pdfium.FPDFAnnot_GetFileAttachment(annotation) for annotation in _annotations(page)], page.pdf)


def _files(handles: list[Any], pdf: pypdfium2.PdfDocument) -> list[tuple[str, bytes]]:
    files = []
    for attachment in (pypdfium2.PdfAttachment(handle, pdf) for handle in handles if handle):
        with suppress(pypdfium2.PdfiumError, UnicodeDecodeError):  # it only names a file that lies elsewhere
            if not (name := attachment.get_name()).endswith(_PRINTER_SETTINGS):
                files.append((name, bytes(attachment.get_data())))
    return files


def xfa_values(pdf: pypdfium2.PdfDocument) -> list[str]:
    """What was typed into a form that Adobe's XFA draws. Its pages hold only a plea for a newer reader."""
    values = []
    for number in range(pdfium.FPDF_GetXFAPacketCount(pdf)):
        size = ctypes.c_ulong()
        pdfium.FPDF_GetXFAPacketContent(pdf, number, None, 0, size)
        packet = ctypes.create_string_buffer(min(size.value, MAX_BYTES))
        pdfium.FPDF_GetXFAPacketContent(pdf, number, packet, len(packet), size)
        if data := re.search(r"(?s)<xfa:data\b.*</xfa:data\b", packet.raw.decode(errors="replace")):
            values += [unescape(value) for value in re.findall(r">([^<>]{1,5000})<", data[0]) if value.strip()]
    return list(dict.fromkeys(values))


def _annotations(page: pypdfium2.PdfPage) -> Iterator[Any]:
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if annotation := pdfium.FPDFPage_GetAnnot(page, number):
            try:
                yield annotation
            finally:
                pdfium.FPDFPage_CloseAnnot(annotation)


def notes_and_values(page: pypdfium2.PdfPage) -> list[str]:
    """What was typed into a page's form fields and comments, which is no part of its text layer."""
    found, form = [], page.pdf.formenv
    for annotation in _annotations(page):
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        if kind == pdfium.FPDF_ANNOT_WIDGET:
            value = _string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation) if form else ""
            found.append("" if value == "Off" else value or _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"V"))
        elif kind not in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):
            found.append(_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    return ["\n".join(text.splitlines()) for text in dict.fromkeys(found) if text.strip()]


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """Calls a PDFium function twice: for the size of its UTF-16 answer, and then for the answer."""
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")
