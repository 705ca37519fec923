"""Turns bytes into text as a browser does, through w3lib: byte-order mark, label, <meta> tag, then detection."""

import re

from w3lib.encoding import html_encoding, to_unicode

# Mail uses these labels, and the WHATWG Encoding standard leaves them out. Python has their codecs.
_OTHER_LABELS = re.compile(
    r"(unicode-1-1-)?utf-7|utf-32([bl]e)?|iso-2022-(kr|jp-[123])|hz-gb-2312|(cp|ibm)(437|850|852)", re.IGNORECASE
)
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_SURROGATES = re.compile("[\ud800-\udfff]")
_LETTERS_PER_STRAY_BYTE = 4


def decode(data: bytes, charset: str | None = None, is_html: bool = False) -> str:
    encoding = encoding_of(data, charset, is_html)
    is_other = _OTHER_LABELS.fullmatch(encoding)
    text = (storable(data.decode(encoding, "replace")) if is_other else to_unicode(data, encoding)).removeprefix(
        "\ufeff"
    )
    return tidied(text)


def tidied(text: str) -> str:
    """With line feeds for line ends, and without a log's colour codes, which would stick to the next word."""
    text = _COLOURS.sub("", text) if "\x1b" in text else text
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes, charset: str | None = None, is_html: bool = False) -> str:
    """The name of a Python codec. The bytes say whether they are UTF-8, since labels so often err on that."""
    label = (charset or "").strip()
    if data.isascii() and not (label or is_html):
        return "utf-8"
    if not data.isascii():
        label = "utf-8" if _is_utf8(data) else re.sub(r"(?i)utf-?8", "", label)
    return label.lower() if _OTHER_LABELS.fullmatch(label) else html_encoding(f"charset={label}", data)


def _is_utf8(data: bytes) -> bool:
    """A stray byte, as where a file was cut, does not count against it."""
    text = data.decode(errors="replace")
    strays = text.count("\ufffd")
    return not strays or _LETTERS_PER_STRAY_BYTE * strays <= len(text) - len(text.encode("ascii", "ignore"))


def storable(text: str) -> str:
    """Without the halves of surrogate pairs that JSON and file names can hold, and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)
