"""Reads a Word document, with its tables, text boxes and notes."""

import re
from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element

from repository.documents import Document
from repository.readers.archive import unpacked
from repository.readers.html import first_heading, text_and_html
from repository.readers.raw import RawDocument

_TAGS = {"tbl": "table", "tr": "tr", "tc": "td"}
_SIGNS = {"tab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_LEFT_OUT = {"del", "moveFrom", "pPr", "rPr", "Fallback"}  # a Fallback repeats the text box before it


def read(raw: RawDocument) -> Iterator[Document]:
    with unpacked(raw) as archive:
        relations = archive.xml("_rels/.rels") if "_rels/.rels" in archive.names else ()
        main = (part.get("Target", "") for part in relations if part.get("Type", "").endswith("/officeDocument"))
        parts = [next(main, "word/document.xml").lstrip("/")]
        parts += [name for name in ("word/footnotes.xml", "word/endnotes.xml") if name in archive.names]
        styles = archive.xml("word/styles.xml").iter("style") if "word/styles.xml" in archive.names else ()
        # A style's id is in the author's language, and its name in English.
        names = {style.get("styleId", ""): _value(style, "name") for style in styles}
        text, html = text_and_html("".join(_html(archive.xml(part), names) for part in parts))
        title, date = archive.title_and_date("docProps/core.xml")
    yield raw.document("docx", title or first_heading(html), text, date, html)


def _html(element: Element, styles: dict[str, str]) -> str:
    if element.tag == "t":
        return escape(element.text or "")
    if element.tag in _LEFT_OUT or element.tag in _SIGNS:
        return _SIGNS.get(element.tag, "")
    inner = "".join(_html(child, styles) for child in element)
    tag = _paragraph_tag(element, styles) if element.tag == "p" else _TAGS.get(element.tag)
    return f"<{tag}>{inner}</{tag}>" if tag else inner


def _paragraph_tag(paragraph: Element, styles: dict[str, str]) -> str:
    style = _value(paragraph, "pPr/pStyle")
    name = styles.get(style, style).lower()
    if heading := re.fullmatch(r"title|heading ?([1-6])", name):
        return f"h{heading[1] or 1}"
    return "li" if name.startswith("list") or paragraph.find("pPr/numPr") is not None else "p"


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")
