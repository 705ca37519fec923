"""Turns bytes into text."""

from functools import cache
from typing import Any


def decode(data: bytes, charset: str | None = None, is_html: bool = False) -> str:
    """Text with line feeds for line ends."""
    if (text := _as_utf8(data)) is None:
        stated = [charset.lower()] if charset else []
        text = _decoder()(data, user_encodings=stated, is_html=is_html).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _as_utf8(data: bytes) -> str | None:
    """None unless the bytes are UTF-8, as nearly all are. A detector is slow, and one stray byte misleads it."""
    if (b"\0" in data and data.count(0) > len(data) / 50) or (b"\x1b" in data and b"\x1b$" in data):
        return None  # UTF-16 and ISO-2022 can pass for UTF-8
    text = data.decode("utf-8-sig", "replace")
    strays = text.count("\ufffd")
    return text if not strays or 4 * strays <= len(text) - len(text.encode("ascii", "ignore")) else None


def _detect(sample: bytes) -> str:
    import chardet

    return chardet.detect(sample, prefer_superset=True)["encoding"] or "utf-8"


@cache
def _decoder() -> Any:
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True
    # What is labelled Latin-1 is Windows-1252 in practice, and browsers read it so.
    aliases = UnicodeDammit.CHARSET_ALIASES | {"iso-8859-1": "windows-1252"}
    return type("Decoder", (UnicodeDammit,), {"CHARSET_ALIASES": aliases})
