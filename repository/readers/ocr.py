"""What a reader is given when it may run OCR, and whether Tesseract is there to do it."""

import shutil
from dataclasses import dataclass
from typing import Protocol

HOW_TO_INSTALL = "Install Tesseract (apt install tesseract-ocr, or brew install tesseract), then run update."
PICTURE_SUFFIXES = "png jpg jpeg tif tiff gif bmp webp"
"""Those that Tesseract opens."""


class PageCache(Protocol):
    """Keeps what was recognised on each page, under a digest of its pixels."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, text: str) -> None: ...


@dataclass(frozen=True)
class Ocr:
    cache: PageCache
    pictures: bool = False
    """Whether picture files are read, as well as the scanned pages of PDFs."""
    processes: int = 1
    """How many pages of one file may be recognised at once."""


def is_installed() -> bool:
    return shutil.which("tesseract") is not None
