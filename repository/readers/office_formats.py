"""Declares the formats of web pages, PDFs, books and office files."""

import re

from repository.readers.declaration import Format, Sample


def _is_html(sample: Sample) -> object:
    return re.match(r"(?is)\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html\b)", sample.text)


OFFICE_FORMATS = (
    Format(
        "pdf", "pdf", "pdf", media_types=("application/pdf",), sniff=lambda sample: sample.head.startswith(b"%PDF-")
    ),
    Format(
        "docx",
        "docx",
        "docx docm dotx",
        media_types=("application/vnd.openxmlformats-officedocument.wordprocessingml.document",),
    ),
    Format("odt", "odt", "odt ott", media_types=("application/vnd.oasis.opendocument.text",)),
    Format("epub", "epub", "epub", media_types=("application/epub+zip",)),
    Format(
        "html", "html", "html htm xhtml shtml", 2, media_types=("text/html", "application/xhtml+xml"), sniff=_is_html
    ),
)

SAVE_AS = {"DOCX": "doc rtf pages wpd", "PDF": "ppt pptx odp djvu mobi ps xps", "CSV": "xls xlsx ods", "EML": "msg"}
"""The suffixes of documents that no reader takes, under the format to which the user can convert them."""
