"""Reads Rich Text Format with anydoc, whose `to_document` works on this machine alone."""

import re
from collections.abc import Iterable, Iterator
from html import escape

import anydoc

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.dates import iso_date
from repository.readers.metadata import Metadata, stated
from repository.readers.office.embedded import with_embedded
from repository.readers.office.office_document import MAX_FILE_BYTES, Converted, read_misnamed, text_document
from repository.readers.office_types import RTF
from repository.readers.raw import RawDocument, read_limited
from repository.readers.web.markup import Content, read_markup

# The library passes over these groups, but it reads them if they are called footnotes.
_OUTSIDE_BODY = re.compile(rb"\{(?:\\\*)?\\(?:(?P<running>(?:header|footer)[lrf]?)|annotation)(?![a-z])")
_RUNNING_MARK = "\ue000"
_CODE_PAGE = re.compile(rb"\\ansicpg\d+")
_DATE = re.compile(rb"\\(?:revtim|creatim) ?\\yr(\d{4}) ?\\mo(\d+) ?\\dy(\d+)")


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    data = read_limited(raw.stream, MAX_FILE_BYTES)
    if not data.startswith(RTF):
        yield from read_misnamed(raw)
        return
    file = _parsed(_OUTSIDE_BODY.sub(_as_footnote, data))
    notes = [_blocks(note.blocks) for note in file.notes]
    running = read_markup("".join(note for note in notes if _RUNNING_MARK in note).replace(_RUNNING_MARK, "")).text
    content = read_markup(_blocks(file.blocks) + "".join(note for note in notes if _RUNNING_MARK not in note))
    yield from with_embedded(raw, lambda: text_document(raw, "rtf", Converted([content], running, _metadata(data))))


def rtf_content(data: bytes) -> Content:
    return read_markup(_blocks(_parsed(data).blocks))


def _as_footnote(group: re.Match[bytes]) -> bytes:
    return rb"{\footnote{\uc0\u%d }" % (ord(_RUNNING_MARK) - 0x10000) if group["running"] else rb"{\footnote"


def _parsed(data: bytes) -> anydoc.Document:
    try:
        return anydoc.to_document(data, "rtf")
    except anydoc.ConvertError as error:
        raise UnreadableError(f"damaged: {error}") from error


def _metadata(data: bytes) -> Metadata:
    code_page = found[0] if (found := _CODE_PAGE.search(data)) else b""

    def value(name: bytes) -> str:
        found = re.search(rb"\{\\%b ([^{}]{1,5000})\}" % name, data)
        return rtf_content(rb"{\rtf1\ansi%b %b}" % (code_page, found[1])).text if found else ""

    date = max((iso_date(b"-".join(parts).decode()) for parts in _DATE.findall(data)), default="")
    return stated(value(b"title"), date, [value(b"author")], [value(b"keywords")], value(b"subject"))


def _blocks(blocks: Iterable[anydoc.Block]) -> str:
    return "".join(map(_block, blocks))


def _block(block: anydoc.Block) -> str:
    if block.list:
        tag = "ul" if block.list.marker == "bullet" else "ol"
        return f"<{tag}>{''.join(f'<li>{_blocks(item.blocks)}</li>' for item in block.list.items)}</{tag}>"
    if block.table:
        rows = (
            "".join(f"<td>{_blocks(slot.cell.blocks if slot.cell else ())}" for slot in row) for row in block.table.grid
        )
        return f"<table>{''.join(f'<tr>{row}' for row in rows)}</table>"
    if block.blocks:
        return f"<blockquote>{_blocks(block.blocks)}</blockquote>"
    tag = f"h{block.level}" if block.level else "pre" if block.kind == "code_block" else "p"
    return f"<{tag}>{_inlines(block.content or ()) or escape(block.text or '')}</{tag}>"


def _inlines(inlines: Iterable[anydoc.Inline]) -> str:
    return "".join(
        "<br>" if inline.kind == "line_break" else escape(inline.text or "") + _inlines(inline.content or ())
        for inline in inlines
    )
