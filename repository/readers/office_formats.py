"""Declares the formats of web pages, PDFs, books, office files and Outlook's mail."""

import re

from repository.readers.declaration import Format, Sample
from repository.readers.office_types import office_type

_OOXML = "application/vnd.openxmlformats-officedocument."
_ODF = "application/vnd.oasis.opendocument."


def _is_html(sample: Sample) -> object:
    return re.match(r"(?is)\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|(html|head|meta|table)[\s>])", sample.text)


def _is_pdf(sample: Sample) -> bool:
    return sample.head.startswith(b"%PDF-")


def _office(name: str, suffixes: str, module: str, *media_types: str, version: int = 1) -> Format:
    def sniff(sample: Sample) -> bool:
        return office_type(sample.stream) == name

    has_objects = module in ("microsoft", "rtf", "workbook")
    return Format(
        name, f"office.{module}", name, suffixes, version, media_types=media_types, sniff=sniff, container=has_objects
    )


OFFICE_FORMATS = (
    Format("pdf", "pdf.reader", "pdf", "pdf", 2, media_types=("application/pdf",), sniff=_is_pdf, container=True),
    _office("docx", "docx docm dotx dotm", "microsoft", f"{_OOXML}wordprocessingml.document", version=2),
    _office("doc", "doc", "microsoft", "application/msword"),
    _office("pptx", "pptx pptm ppsx potx", "microsoft", f"{_OOXML}presentationml.presentation"),
    _office("ppt", "ppt pps", "microsoft", "application/vnd.ms-powerpoint"),
    # A crawl takes one document from a URL, and a workbook may hold thousands.
    _office("xlsx", "xlsx xlsm xlsb xltx", "workbook"),
    _office("xls", "xls xlt", "workbook"),
    _office("ods", "ods ots", "workbook"),
    _office("odt", "odt ott", "opendocument", f"{_ODF}text", version=2),
    _office("odp", "odp otp", "opendocument", f"{_ODF}presentation"),
    _office("rtf", "rtf", "rtf", "application/rtf", "text/rtf"),
    _office("epub", "epub", "epub", "application/epub+zip", version=2),
    Format(
        "msg", "mail.msg", "email", "msg", 2, sniff=lambda sample: office_type(sample.stream) == "msg", container=True
    ),
    Format(
        "pst", "mail.pst", "email", "pst ost", 2, sniff=lambda sample: sample.head.startswith(b"!BDN"), container=True
    ),
    Format("tnef", "mail.tnef", "", "", sniff=lambda sample: sample.head.startswith(b"x\x9f>\x22"), container=True),
    Format(
        "html",
        "web.html",
        "html",
        "html htm xhtml xht shtml",
        2,
        media_types=("text/html", "application/xhtml+xml"),
        sniff=_is_html,
    ),
    Format("picture", "pdf.picture", "picture", ""),  # only `add --ocr` sends files to it
)

SAVE_AS = {"DOCX": "pages wpd", "PDF": "djvu mobi ps xps", "XLSX": "numbers"}
"""The suffixes of documents that no reader takes, under the format to which the user can convert them."""
