"""Reads the binary formats of Office, doc, ppt and xls, with office-oxide."""

import json
import re
from typing import Any

import office_oxide

from repository.errors import UnreadableError
from repository.readers.dates import iso_date
from repository.readers.metadata import stated
from repository.readers.office.office_document import MAX_FILE_BYTES, Converted
from repository.readers.raw import RawDocument, read_limited
from repository.readers.web.markup import Content, read_markup

_SECTION_BREAK = "<hr />"
_RUNNING = re.compile(r"<(header|footer)>.*?</\1>", re.DOTALL)
_TABLE = re.compile(r"<table>.*</table>", re.DOTALL)
# What the library writes of its own, and the names of files that programs leave as a picture's description.
_MASTER = re.compile(r"\s*<h2>Slide Master</h2>")
_LABELS = re.compile(
    r"<h\d>(?:Slide \d+|Charts|Chart \d+)</h\d>|(?<=[>\n])(?:Title|Categories): "
    r"|<figcaption>(?:Embedded [^<]*|[^<]*\.\w{3,4})</figcaption>"
)
_SHEET_NAME = re.compile(r"<h2>.*?</h2>")
_NOT_SHOWN = re.compile(r"<p></p>|</?u>")


def convert(raw: RawDocument, type: str, with_cells: bool = True) -> Converted:
    raw.stream.seek(0)
    data = read_limited(raw.stream, MAX_FILE_BYTES)
    try:
        with office_oxide.Document.from_bytes(data, type) as file:  # type: ignore[arg-type]
            html, properties = file.to_html(), _properties(file.to_ir_json())
    except office_oxide.OfficeOxideError as error:
        raise UnreadableError("encrypted" if "encrypted" in str(error) else f"damaged: {error}") from error

    running = [found[0] for found in _RUNNING.finditer(html)]
    parts: list[Content] = []
    for section in _NOT_SHOWN.sub("", _RUNNING.sub("", html)).split(_SECTION_BREAK):
        if master := _MASTER.match(section):
            running.append(section[master.end() :])
            continue
        if not with_cells:
            section = _TABLE.sub("", _SHEET_NAME.sub("", section, count=1))
        parts.append(read_markup(_LABELS.sub("", section)))
    lines = dict.fromkeys(read_markup("".join(running)).text.split("\n"))
    title, author, subject = (properties.get(name) or "" for name in ("title", "author", "subject"))
    date = iso_date(properties.get("modified") or properties.get("created") or "")
    return Converted(parts, "\n".join(lines), stated(title, date, [author], properties.get("keywords", []), subject))


def _properties(tree: str) -> dict[str, Any]:
    """The metadata at the start of the library's JSON. The rest is large, and is not parsed."""
    properties: dict[str, Any] = json.JSONDecoder().raw_decode(tree, tree.index("{", 1))[0]
    return properties
