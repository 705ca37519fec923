"""Turns bytes into text. Beautiful Soup chooses the encoding, and w3lib reads labels as a browser does."""

import re

from w3lib.encoding import html_body_declared_encoding, resolve_encoding, to_unicode

# Mail and chardet use these labels, and the WHATWG Encoding standard leaves them out. Python has their codecs.
_OTHER_LABELS = re.compile(
    r"(unicode-1-1-)?utf-7|utf-32([bl]e)?|utf-16-[bl]e|iso-2022-(kr|jp-[123])|hz-gb-2312|(cp|ibm)(437|850|852)",
    re.IGNORECASE,
)
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_SURROGATES = re.compile("[\ud800-\udfff]")
_LETTERS_PER_STRAY_BYTE = 4
_BYTES_PER_NUL = 50
_HOLE = bytes(8)  # as a crash leaves in a log


def decode(data: bytes, charset: str | None = None, is_html: bool = False) -> str:
    encoding = encoding_of(data, charset, is_html)
    text = (
        storable(data.decode(encoding, "replace")) if _OTHER_LABELS.fullmatch(encoding) else to_unicode(data, encoding)
    )
    return tidied(text.removeprefix("\ufeff"))


def tidied(text: str) -> str:
    """With line feeds for line ends, and without a log's colour codes, which would stick to the next word."""
    text = _COLOURS.sub("", text) if "\x1b" in text else text
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes, charset: str | None = None, is_html: bool = False) -> str:
    """The name of a Python codec: by the byte-order mark, the label, the <meta> tag, or else chardet."""
    if _is_utf8(data, charset):
        return "utf-8"
    from bs4.dammit import EncodingDetector

    stated = [label for label in (charset, is_html and html_body_declared_encoding(data)) if label]
    labels = EncodingDetector(data, user_encodings=stated, is_html=is_html).encodings
    return next(
        (codec for label in labels if (codec := _codec(label)) not in (None, "utf-8", "replacement", "x-user-defined")),
        "cp1252",
    )


def _codec(label: str) -> str | None:
    if not label.isascii():  # a damaged header's bytes, which w3lib cannot look up
        return None
    return label.lower() if _OTHER_LABELS.fullmatch(label) else resolve_encoding(label)


def _is_utf8(data: bytes, charset: str | None) -> bool:
    """Labels often err on this, and one stray byte misleads a detector, so the bytes themselves decide it."""
    if (b"\0" in data and _BYTES_PER_NUL * data.replace(_HOLE, b"").count(0) > len(data)) or (
        b"\x1b" in data and b"\x1b$" in data
    ):
        return False  # UTF-16 and ISO-2022 can pass for it
    if data.isascii():
        return not (charset and _OTHER_LABELS.fullmatch(charset))
    text = data.decode(errors="replace")
    if "\ufffd" not in text:
        return True
    strays = text.count("\ufffd") - data.count("\ufffd".encode())
    return _LETTERS_PER_STRAY_BYTE * strays <= len(text) - len(text.encode("ascii", "ignore"))


def storable(text: str) -> str:
    """Without the halves of surrogate pairs that JSON and file names can hold, and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)
