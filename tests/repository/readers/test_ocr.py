"""Scans and pictures, read by a real Tesseract."""

import struct
from contextlib import closing

import numpy as np
import pypdfium2
import pytest

from repository.errors import UnreadableError
from repository.readers.formats import read_file
from repository.readers.ocr import Ocr, is_installed
from repository.readers.pdf.tesseract import installed_models
from tests.repository.readers.samples import pdf

pytestmark = pytest.mark.skipif(not is_installed(), reason="needs Tesseract")

ENGLISH = ["The harbour master closed the northern quay", "because the storm had broken both of the cranes"] * 3
GERMAN = ["Die Straße über die Brücke ist für größere", "Fahrzeuge gesperrt, während wir sie prüfen"] * 2


class Cache(dict):
    def put(self, key, text):
        assert key not in self, "a page was recognised twice"
        self[key] = text


def pixels(lines):
    with closing(pypdfium2.PdfDocument(pdf([(14, line) for line in lines]))) as printed:
        return printed[0].render(scale=2, grayscale=True, crop=(30, 550, 220, 70)).to_numpy().squeeze().copy()


def scan(picture):
    """The drawing commands of a page that shows only a picture, in its corner."""
    height, width = picture.shape
    image = f"BI /W {width} /H {height} /CS /G /BPC 8 /F /AHx ID {picture.tobytes().hex()}> EI"
    return f"q {width / 2} 0 0 {height / 2} 20 20 cm {image} Q"


def tiff(*pictures):
    data = bytearray(b"II*\0\x08\0\0\0")
    for number, picture in enumerate(pictures, 1):
        (height, width), start = picture.shape, len(data) + 2 + 7 * 12 + 4
        tags = {256: width, 257: height, 258: 8, 262: 1, 273: start, 278: height, 279: picture.size}
        data += struct.pack("<H", len(tags)) + b"".join(struct.pack("<HHII", tag, 4, 1, tags[tag]) for tag in tags)
        data += struct.pack("<I", start + picture.size if number < len(pictures) else 0) + picture.tobytes()
    return bytes(data)


def recognised(path, data, cache=None):
    path.write_bytes(data)
    return list(read_file(path, ocr=Ocr(Cache() if cache is None else cache, pictures=True, processes=2)))


def test_only_the_pages_that_need_it_are_recognised_and_only_once(tmp_path):
    cache, page = Cache(), scan(pixels(ENGLISH[:2]))
    (document,) = recognised(tmp_path / "a.pdf", pdf([(10, "Typed")], page), cache)
    assert document.text == "Typed\f" + "\n".join(ENGLISH[:2])
    (edited,) = recognised(tmp_path / "b.pdf", pdf(page, [(10, "Edited")]), cache)
    assert (edited.text, len(cache)) == ("\n".join(ENGLISH[:2]) + "\fEdited", 1)


def test_a_tiff_has_pages_and_a_turned_one_is_read(tmp_path):
    (document,) = recognised(tmp_path / "fax.tif", tiff(pixels(ENGLISH[:1]), np.rot90(pixels(ENGLISH), 2)))
    first, second = document.text.split("\f")
    assert (document.type, first) == ("picture", ENGLISH[0])
    assert ENGLISH[1] in second


def test_a_page_is_read_in_its_own_language(tmp_path):
    if "deu" not in installed_models():
        pytest.skip("needs Tesseract's German")
    assert GERMAN[0] in recognised(tmp_path / "a.tif", tiff(pixels(GERMAN)))[0].text


def test_a_list_of_paths_named_like_a_picture_is_not_followed(tmp_path):
    (tmp_path / "private.tif").write_bytes(tiff(pixels(ENGLISH[:1])))
    with pytest.raises(UnreadableError, match="not a picture"):
        recognised(tmp_path / "a.png", f"{tmp_path / 'private.tif'}\n".encode())
