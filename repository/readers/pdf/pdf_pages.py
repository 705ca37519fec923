"""Takes from PDFium what one page holds: its text, the size of its print, and its picture."""

import math
import re
import statistics
import unicodedata
from contextlib import closing
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_ACCENTS_BELOW = "¸˛"
_MAX_ACCENTS = 500  # on a page: each takes a search of the page
_FULL_HEIGHT = re.compile(r"[^\W\d_acegijmnopqrstuvwxyzfJQ]")
_SHORT, _SHORT_SHARE = re.compile("[acemnorsuvwxz]"), 0.72
_MEASURED_LINES, _MEASURED_LETTERS = 80, 12

_MAX_STAMP = 200  # characters, as of "Downloaded from…" on a scanned page
_MIN_PICTURE_SHARE, _WHOLE_PAGE_SHARE = 0.1, 0.7
_MIN_OUTLINES = 200  # shapes on a page whose letters are drawn as shapes
_DOTS_PER_POINT = 300 / 72
_MAX_PIXELS = 25_000_000


class Line(NamedTuple):
    text: str
    height: float
    """Of its capitals, in any unit. It is 0 for a line that is not upright."""


def page_text(layer: pypdfium2.PdfTextPage) -> str:
    """The text layer, with each accent that is drawn apart, as TeX draws them, put on the letter under it."""
    text = layer.get_text_range()
    accents = [found.start() for found in _ACCENT.finditer(text)]
    if not accents or len(accents) > _MAX_ACCENTS:
        return text
    letters = list(text)
    for position in accents:
        if 0 <= (base := _letter_under(layer, position, text[position])) < len(text):
            composed = unicodedata.normalize("NFC", letters[base].replace("ı", "i") + _ACCENTS[text[position]])
            if len(composed) == 1 and letters[base].isalpha():
                letters[base], letters[position] = composed, ""
                # PDFium puts spaces around an accent that is drawn out of turn.
                start = position - (text[position - 1 : position] == " ")
                end = position + 1 + (text[position + 1 : position + 2] == " ")
                if end - start > 1:
                    space = "" if _are_adjacent(layer, start - 1, end) else " "
                    letters[start:end] = [space] + [""] * (end - start - 1)
    return "".join(letters)


def _letter_under(layer: pypdfium2.PdfTextPage, position: int, accent: str) -> int:
    """The position in the text of the character that an accent stands over, or -1."""
    index = pdfium.FPDFText_GetCharIndexFromTextIndex(layer, position)
    if index < 0 or pdfium.FPDFText_GetUnicode(layer, index) != ord(accent):
        return -1
    left, bottom, right, top = layer.get_charbox(index)
    _, line_bottom, _, line_top = layer.get_charbox(index, loose=True)
    reach = (line_top - line_bottom) / 4
    height = top + reach if accent in _ACCENTS_BELOW else bottom - reach
    base = pdfium.FPDFText_GetCharIndexAtPos(layer, (left + right) / 2, height, 0, 0)
    return pdfium.FPDFText_GetTextIndexFromCharIndex(layer, base) if base >= 0 else -1


def _are_adjacent(layer: pypdfium2.PdfTextPage, first: int, second: int) -> bool:
    """Whether the characters at two positions of the text have no room for a space between them."""
    indexes = [pdfium.FPDFText_GetCharIndexFromTextIndex(layer, position) for position in (first, second)]
    if min(indexes) < 0:
        return False
    (_, bottom, right, top), (left, *_) = (layer.get_charbox(index, loose=True) for index in indexes)
    return abs(left - right) < (top - bottom) / 10


def measured_lines(layer: pypdfium2.PdfTextPage) -> list[Line]:
    """The first and last lines of a page, and how tall their print is. Fonts misstate their size, so it is measured."""
    text = layer.get_text_range()
    spans = [found.span() for found in re.finditer(r"[^\n]+", text)]
    mended = page_text(layer).split("\n")
    lines = []
    for number, ((start, end), words) in enumerate(zip(spans, filter(None, mended), strict=False)):
        if _MEASURED_LINES <= number < len(spans) - _MEASURED_LINES:
            continue
        letters, scale = [found.start() for found in _FULL_HEIGHT.finditer(text, start, end)], 1.0
        if not letters:
            letters, scale = [found.start() for found in _SHORT.finditer(text, start, end)], 1 / _SHORT_SHARE
        heights = []
        for position in letters[:: len(letters) // _MEASURED_LETTERS + 1]:
            index = pdfium.FPDFText_GetCharIndexFromTextIndex(layer, position)
            if index >= 0 and abs(math.sin(pdfium.FPDFText_GetCharAngle(layer, index))) < 0.5:
                _, bottom, _, top = layer.get_charbox(index)
                heights.append((top - bottom) * scale)
        lines.append(Line(words.removesuffix("\r"), statistics.median_high(heights) if heights else 0))
    return lines


def is_scan(page: pypdfium2.PdfPage, text: str) -> bool:
    """Whether a page shows something that may be writing, and has no text for it beyond a stamp."""
    if len(text) > _MAX_STAMP:
        return False
    width, height = page.get_size()
    covered = shapes = 0.0
    for drawn in page.get_objects():
        shapes += drawn.type == pdfium.FPDF_PAGEOBJ_PATH
        if drawn.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            while drawn.container:  # its own bounds are in the space of the form that holds it
                drawn = drawn.container
            left, bottom, right, top = drawn.get_bounds()
            covered += (right - left) * (top - bottom) / max(width * height, 1)
    if text.strip():  # a slide has few words on a picture too
        return covered > _WHOLE_PAGE_SHARE and height > width
    return covered > _MIN_PICTURE_SHARE or shapes > _MIN_OUTLINES


def page_picture(page: pypdfium2.PdfPage) -> bytes:
    """The page in grey at 300 dots to the inch, or fewer if it is huge, as a PGM file."""
    scale = min(_DOTS_PER_POINT, math.sqrt(_MAX_PIXELS / max(math.prod(page.get_size()), 1)))
    with closing(page.render(scale=scale, grayscale=True)) as bitmap:
        return b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)
