"""Lays out a document with its headings, lists, code and tables."""

import re
from dataclasses import replace
from itertools import accumulate
from typing import ClassVar

from markdown_it import MarkdownIt
from rich import markdown
from rich.console import Console, ConsoleOptions, RenderResult
from rich.padding import Padding
from rich.segment import Segment
from rich.table import Table
from rich.text import Text
from rich.theme import Theme
from textual.strip import Strip

from repository.documents import Document
from repository.progress import Progress
from repository.queries import Query
from repository.readers.preview import as_markdown
from search.query.hits import hits
from search.query.places import place_at
from tui.app.drawing.palette import Palette
from tui.app.drawing.plain_text import plain_layout
from tui.app.drawing.text_layout import TextLayout
from tui.plain import plain

MAX_RENDERED = 1_000_000  # characters of markup; a longer document shows as plain text
_DEFINITION = re.compile(r"(?m)^([ >]*):   ")  # CommonMark has no definition lists, so they show as bulleted ones


def markup_size(document: Document) -> int:
    return len(document.html or document.text)


def rendered_layout(
    document: Document, query: Query, width: int, palette: Palette, progress: Progress
) -> TextLayout | None:
    """None for a document that is best shown as plain text, as is one whose pages, slides or sheets have names."""
    if markup_size(document) > MAX_RENDERED or place_at(document, 0)[1] or not (source := as_markdown(document)):
        return None
    source = _DEFINITION.sub(r"\1-   ", source) if document.html else source
    progress.step("Reading", 0, None)
    console = Console(width=width, theme=_theme(palette), color_system=None, markup=False, emoji=False, highlight=False)
    styled: list[Strip] = []
    for segments in Segment.split_lines(console.render(_Markdown(plain(source)))):
        strip = Strip(Segment(plain(text), style) for text, style, _ in segments)  # an entity may spell a control
        if strip.text.strip() or (styled and styled[-1].text.strip()):
            styled.append(strip)
        progress.step("Reading", 0, None)
    fields = plain_layout(replace(document, text="", zones=()), query, width, progress)
    texts = [f"{strip.text}\n" for strip in styled]
    text, shift = "".join(texts), len(fields.text)
    starts = [*fields.starts, *accumulate(map(len, texts), initial=shift)][:-1]
    found = [(start + shift, end + shift) for start, end in hits(replace(document, text=text, zones=()), query)]
    if not found and hits(document, query):  # they are in a menu or a footer, which the markup leaves out
        return None
    return TextLayout(fields.text + text, starts, found, fields.runs, styled)


def _theme(palette: Palette) -> Theme:
    styles = dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "table.header"), palette.accent)
    styles |= dict.fromkeys(
        ("block_quote", "hr", "table.border", "link_url", "item.bullet", "item.number"), palette.quiet
    )
    styles |= dict.fromkeys(("code", "code_block"), palette.code) | dict.fromkeys(("link", "kbd"), palette.strong)
    return Theme({f"markdown.{name}": style for name, style in styles.items()} | {"markdown.list": "none"})


class _Heading(markdown.Heading):
    LEVEL_ALIGN: ClassVar = {}  # none is centred


class _Code(markdown.CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Padding(Text(self.text.plain.rstrip(), tab_size=4, overflow="fold"), (0, 1), style=self.style_name)


class _Table(markdown.TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            table.show_edge = False
            for column in table.columns:
                column.overflow = "fold"  # an ellipsis would hide text, and hits in it
            yield table


class _Markdown(markdown.Markdown):
    elements: ClassVar = {
        **markdown.Markdown.elements,
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
        "table_open": _Table,
    }

    def __init__(self, source: str) -> None:
        super().__init__("", hyperlinks=False)
        # Rich drops whatever looks like a tag, such as the <T> of List<T>.
        self.parsed = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).parse(source)
