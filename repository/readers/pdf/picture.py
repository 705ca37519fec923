"""Reads the text in a picture file by OCR."""

import re
from collections.abc import Iterator
from itertools import count, takewhile

from repository.documents import PAGE_BREAK, Document
from repository.errors import UnreadableError
from repository.readers.pdf.pdf_text import mend
from repository.readers.pdf.tesseract import Recogniser
from repository.readers.raw import RawDocument, read_limited

_MAX_PICTURE_BYTES = 200_000_000
_TIFF = (b"II*\0", b"MM\0*")
_PICTURE = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|II\*\0|MM\0\*", re.DOTALL)


def read(raw: RawDocument) -> Iterator[Document]:
    assert raw.ocr
    picture = read_limited(raw.stream, _MAX_PICTURE_BYTES)
    # Tesseract takes anything else for a list of files and URLs to read.
    if not _PICTURE.match(picture):
        raise UnreadableError("damaged: not a picture")
    recogniser = Recogniser(raw.ocr.cache)
    numbers = count() if picture.startswith(_TIFF) else [0]
    pages = takewhile(lambda lines: lines is not None, (recogniser.lines(picture, number) for number in numbers))
    texts = mend(["\n".join(line.text for line in lines or ()) for lines in pages])
    yield raw.document("picture", "", PAGE_BREAK.join(texts))
