"""Reads docx and pptx, and what an xlsx holds outside its cells: notes, comments, headers, charts and diagrams.

It takes every run of text in the parts that a page or slide draws on. The libraries that were tried drop some, such
as words with ruby readings, and text boxes in tables.
"""

import posixpath
import re
from collections.abc import Iterator
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from repository.documents import Document
from repository.readers.members import read_member
from repository.readers.office.archive import Archive, unpacked
from repository.readers.office.office_document import Converted
from repository.readers.raw import RawDocument
from repository.readers.web.markup import Content, joined, read_markup

_TEXTS = {"t", "v", "text"}  # a run; a chart's label; a comment
_TAGS = {"tbl": "table", "tr": "tr", "tc": "td", "rt": "rt"} | dict.fromkeys(
    ("pt", "comment", "cm", "threadedComment"), "p"
)
_SIGNS = {"tab": " ", "ptab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_OPERANDS = {"oMath", "num", "den", "e", "sub", "sup", "fName"}  # of an equation
# A Fallback repeats the text box before it, and a fld is a slide's number or today's date.
_LEFT_OUT = {"del", "moveFrom", "pPr", "rPr", "Fallback", "numCache", "rPh", "fld", "sldImg"}
# Kinds of related parts.
_SHOWN = {"footnotes", "endnotes", "comments", "threadedComment", "notesSlide", "drawing", "diagramData", "chart"}
_SHOWN |= {"chartEx", "chartUserShapes"}
_RUNNING = {"header", "footer", "slideLayout", "slideMaster"}
_SHEET_HEADER = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)>([^<]+)")
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Z])')


class _Relation(NamedTuple):
    kind: str
    part: str


def convert(raw: RawDocument, type: str) -> Converted:
    with unpacked(raw) as archive:
        package = _Package(raw, archive)
        main = package.related("", "officeDocument") or {"pptx": "ppt/presentation.xml", "xlsx": "xl/workbook.xml"}.get(
            type, "word/document.xml"
        )
        if type == "docx":
            parts = [package.word_document(main)]
        else:
            relations = package.relations(main)
            listed = archive.xml(main).iter("sldId" if type == "pptx" else "sheet")
            found = (relations.get(element.get("id", "")) for element in listed)
            read = package.content if type == "pptx" else package.beside_cells
            parts = [read(relation.part) if relation else Content() for relation in found]
        running = dict.fromkeys(read_markup("".join(package.running)).text.split("\n"))
        metadata = archive.metadata(package.related("", "core-properties") or "docProps/core.xml")
    return Converted(parts, "\n".join(running), metadata)


class _Package:
    def __init__(self, raw: RawDocument, archive: Archive) -> None:
        self._raw, self._archive = raw, archive
        self._styles: dict[str, str] = {}
        self._seen: set[str] = set()
        self.running: list[str] = []
        """The markup of the headers, footers and master slides that were met."""

    def relations(self, part: str) -> dict[str, _Relation]:
        """The parts that a part refers to, by the ids that it uses for them."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        relations = {}
        for element in self._archive.xml(listing) if listing in self._archive.names else ():
            target = posixpath.normpath(posixpath.join(folder, unquote(element.get("Target", "")).replace("\\", "/")))
            if (target := target.lstrip("/")) in self._archive.names:
                relations[element.get("Id", target)] = _Relation(element.get("Type", "").rpartition("/")[2], target)
        return relations

    def related(self, part: str, kind: str) -> str:
        return next((relation.part for relation in self.relations(part).values() if relation.kind == kind), "")

    def word_document(self, part: str) -> Content:
        if "word/styles.xml" in self._archive.names:  # a style's id is in the author's language, its name in English
            styles = self._archive.xml("word/styles.xml").iter("style")
            self._styles = {style.get("styleId", ""): _value(style, "name") for style in styles}
        body = self.content(part)
        notes = sorted({"word/footnotes.xml", "word/endnotes.xml"} & self._archive.names - self._seen, reverse=True)
        return _together([body, *map(self.content, notes)])

    def content(self, part: str) -> Content:
        return _together([read_markup(self._html(self._archive.xml(part))), *self._drawn_on(part)])

    def beside_cells(self, sheet: str) -> Content:
        for header in _SHEET_HEADER.findall(self._archive.ending(sheet)):
            self.running.append(f"<p>{escape(_HEADER_CODE.sub(' ', unescape(header.decode(errors='replace'))))}</p>")
        return _together(list(self._drawn_on(sheet)))

    def _drawn_on(self, part: str) -> Iterator[Content]:
        for kind, other in self.relations(part).values():
            if other in self._seen:
                continue
            if kind in _SHOWN and other.endswith(".xml"):
                self._seen.add(other)
                yield self.content(other)
            elif kind in _RUNNING:
                self._seen.add(other)
                self.running.append(self._html(self._archive.xml(other), is_master=kind.startswith("slide")))
                self.running += (content.html for content in self._drawn_on(other))
            elif kind == "aFChunk":  # a whole file of HTML, MHTML, RTF or docx, which Word shows in its place
                self._seen.add(other)
                found = read_member(self._raw, re.sub(r"\.mht(ml)?$", ".eml", other), self._archive.read(other))
                yield from (Content(each.text, each.zones, each.html) for each in found if isinstance(each, Document))

    def _html(self, element: Element, is_master: bool = False) -> str:
        tag = element.tag
        if tag in _TEXTS and not len(element):
            return escape(element.text or "")
        if tag == "textpath":  # WordArt, or a watermark
            return f" {escape(element.get('string', ''))} "
        if tag == "ddList":
            return escape(_chosen(element))
        if tag in _LEFT_OUT or tag in _SIGNS:
            return _SIGNS.get(tag, "")
        inner = "".join([self._html(child, is_master) for child in element])
        if not inner and tag != "tc":
            return ""
        if tag == "sp" and (placeholder := element.find("nvSpPr/nvPr/ph")) is not None:
            return self._placed(inner, placeholder.get("type", ""), is_master)
        name = self._paragraph_tag(element) if tag == "p" else _TAGS.get(tag)
        return f"<{name}>{inner}</{name}>" if name else f" {inner} " if tag in _OPERANDS else inner

    def _placed(self, html: str, role: str, is_master: bool) -> str:
        """A slide's text by the role of its box. On a master, the boxes hold only "Click to edit"."""
        if role in ("hdr", "ftr", "dt", "sldNum"):
            self.running.append(html)
            return ""
        if role in ("title", "ctrTitle"):
            html = f"<h2>{re.sub('</?p>|<br>', ' ', html)}</h2>"
        return "" if is_master else html

    def _paragraph_tag(self, paragraph: Element) -> str:
        style = _value(paragraph, "pPr/pStyle")
        name = self._styles.get(style, style).lower()
        if heading := re.fullmatch(r"title|heading ?([1-6])", name):
            return f"h{heading[1] or 1}"
        return "li" if name.startswith("list") or paragraph.find("pPr/numPr") is not None else "p"


def _together(parts: list[Content]) -> Content:
    return joined([part for part in parts if part.text])


def _chosen(drop_down: Element) -> str:
    """The entry that a form's drop-down list shows."""
    entries = {str(number): entry.get("val", "") for number, entry in enumerate(drop_down.iter("listEntry"))}
    return entries.get(_value(drop_down, "result") or "0", "")


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")
