"""Reads OpenDocument texts and presentations, with their notes, comments, headers, charts and formulas."""

from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.office.archive import Archive, unpacked
from repository.readers.office.office_document import Converted, slides_document, text_document
from repository.readers.raw import RawDocument
from repository.readers.web.markup import Content, joined, read_markup

_TAGS = {"list": "ul", "list-item": "li", "table": "table", "table-row": "tr", "table-cell": "td", "ruby-text": "rt"}
_TAGS |= dict.fromkeys(("p", "title", "desc", "math"), "p")
_SIGNS = {"s": " ", "tab": " ", "line-break": "<br>"}
_LEFT_OUT = {"tracked-changes", "note-citation", "binary-data", "automatic-styles", "scripts", "creator", "date"}
_LEFT_OUT |= {"creator-initials", "page-number", "page-count", "sheet-name", "time", "table-of-content-source"}
_ASIDES = {"note", "annotation", "frame"}  # they stand in the middle of a sentence
_RUNNING = {"header", "footer", "header-left", "footer-left", "header-first", "footer-first"}
_MANIFEST = "META-INF/manifest.xml"


def read(raw: RawDocument) -> Iterator[Document]:
    with unpacked(raw) as archive:
        content = _content(archive)
        metadata, running = archive.metadata("meta.xml"), _running_text(archive, content)
        if (slides := content.find("body/presentation")) is not None:
            pages = [_converted(slide, archive) for slide in slides.findall("page")]
            yield slides_document(raw, "odp", Converted(pages, running, metadata))
        else:
            yield text_document(raw, "odt", Converted([_converted(content, archive)], running, metadata))


def outside_cells(raw: RawDocument) -> Converted:
    """A spreadsheet's comments, shapes and charts, by sheet."""
    with unpacked(raw) as archive:
        content = _content(archive)
        sheets = [
            joined([_converted(found, archive) for found in _asides(sheet)])
            for sheet in content.findall("body/spreadsheet/table")
        ]
        return Converted(sheets, _running_text(archive, content), archive.metadata("meta.xml"))


def _asides(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if child.tag in (*_ASIDES, "shapes", "custom-shape") else _asides(child)


def _content(archive: Archive) -> Element:
    if _MANIFEST in archive.names and archive.xml(_MANIFEST).find(".//encryption-data") is not None:
        raise UnreadableError("encrypted")
    return archive.xml("content.xml")


def _running_text(archive: Archive, content: Element) -> str:
    """The headers and footers."""
    found = [element for element in content.iter() if element.tag in ("header-decl", "footer-decl")]
    if "styles.xml" in archive.names:
        for part in archive.xml("styles.xml").findall(".//master-page/*"):
            if (part.tag in _RUNNING or part.get("class") in _RUNNING) and part.get("display") != "false":
                found.append(part)
    lines = (line for element in found for line in _converted(element, archive).text.split("\n"))
    return "\n".join(dict.fromkeys(line for line in lines if any(map(str.isalnum, line)) and line != "Page"))


def _converted(root: Element, archive: Archive) -> Content:
    asides: list[str] = []

    def as_html(element: Element, in_sentence: bool) -> str:
        if element.tag in _LEFT_OUT or element.tag in _SIGNS or "encoding" in element.attrib:  # a formula's source
            return _SIGNS.get(element.tag, "")
        part = f"{element.get('href', '').removeprefix('./').rstrip('/')}/content.xml"
        if element.tag == "object" and part in archive.names:
            return as_html(archive.xml(part), False)
        is_aside = in_sentence and element.tag in _ASIDES
        in_sentence = element.tag in ("p", "h") or (in_sentence and not is_aside)
        inner = escape(element.text or "")
        inner += "".join(as_html(child, in_sentence) + escape(child.tail or "") for child in element)
        if is_aside:
            asides.append(f"<div>{inner}</div>")
            return ""
        tag = _tag(element)
        return f"<{tag}>{inner}</{tag}>" if tag else inner

    return read_markup(as_html(root, False) + "".join(asides))


def _tag(element: Element) -> str:
    if element.tag == "h" or element.get("style-name") == "Title" or element.get("class") == "title":
        level = element.get("outline-level", "1")
        return f"h{level}" if level in list("123456") else "h6"
    return _TAGS.get(element.tag, "")
