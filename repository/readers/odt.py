"""Reads an OpenDocument text, with its tables, frames and notes."""

from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.archive import unpacked
from repository.readers.html import first_heading, text_and_html
from repository.readers.raw import RawDocument

_TAGS = {"p": "p", "list": "ul", "list-item": "li", "table": "table", "table-row": "tr", "table-cell": "td"}
_SIGNS = {"s": " ", "tab": " ", "line-break": "<br>"}
_LEFT_OUT = {"tracked-changes", "annotation", "note-citation", "binary-data", "automatic-styles", "scripts"}
_MANIFEST = "META-INF/manifest.xml"


def read(raw: RawDocument) -> Iterator[Document]:
    with unpacked(raw) as archive:
        if _MANIFEST in archive.names and archive.xml(_MANIFEST).find(".//encryption-data") is not None:
            raise UnreadableError("encrypted")
        notes: list[str] = []
        body = _html(archive.xml("content.xml"), notes)
        text, html = text_and_html(body + "".join(notes))
        title, date = archive.title_and_date("meta.xml")
    yield raw.document("odt", title or first_heading(html), text, date, html)


def _html(element: Element, notes: list[str]) -> str:
    if element.tag in _LEFT_OUT or element.tag in _SIGNS:
        return _SIGNS.get(element.tag, "")
    inner = escape(element.text or "") + "".join(_html(child, notes) + escape(child.tail or "") for child in element)
    if element.tag == "note":  # it stands in the middle of its sentence
        notes.append(inner)
        return ""
    tag = _TAGS.get(element.tag)
    if element.tag == "h" or element.get("style-name") == "Title":
        level = element.get("outline-level", "1")
        tag = f"h{level}" if level in list("123456") else "h6"
    return f"<{tag}>{inner}</{tag}>" if tag else inner
