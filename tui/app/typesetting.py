"""Sets a document in lines of one width, as plain text or with its headings, lists, code and tables."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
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

from repository.documents import PAGE_BREAK, Document
from repository.progress import Progress
from repository.queries import Query
from repository.readers.preview import as_markdown
from search.query.snippets import Span, hits
from tui.app.palette import Palette
from tui.app.wrapping import line_starts
from tui.plain import plain

MAX_RENDERED = 1_000_000  # characters of markup; a longer document shows as plain text
# The end of a full line of prose that was wrapped for a wider page. Columns, code and quotations keep theirs.
_SOFT_BREAK = re.compile(r"""(?m)^(?=[\w"'`(“])(?!.{0,120}   )(.{56,120})\n(?=["'`(“]?[^\W\d])""")
_DEFINITION = re.compile(r"(?m)^([ >]*):   ")  # CommonMark has no definition lists, so they show as bulleted ones
_HEAD = 20_000
_STEP = 2000  # lines between chances to cancel


@dataclass(frozen=True)
class Sheet:
    text: str
    starts: list[int]
    """The offset in `text` of each line."""
    hits: list[Span]
    styled: list[Strip] | None = None
    breaks: tuple[int, ...] = ()
    """The lines at which the second and later pages of a PDF start."""

    def line_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def page_of(self, line: int) -> int:
        return bisect_right(self.breaks, line) + 1

    def strip(self, line: int, current: int, palette: Palette) -> Strip:
        """One line, with its hits marked, and hit number `current` most of all."""
        if line in self.breaks:
            return Strip([Segment(f"──── page {self.page_of(line)} ────", palette.quiet)])
        start, end = self.starts[line], self.starts[line + 1] if line + 1 < len(self.starts) else len(self.text)
        segments = self.styled[line] if self.styled else [Segment(self.text[start:end].rstrip())]
        numbers = range(bisect_right(self.hits, start, key=lambda hit: hit[1]), bisect_left(self.hits, (end, 0)))
        pieces = []
        for text, style, _ in segments:
            done = 0
            for number in numbers:
                low, high = (min(max(edge - start, 0), len(text)) for edge in self.hits[number])
                mark = palette.current_hit if number == current else palette.hit
                pieces += [Segment(text[done:low], style), Segment(text[low:high], style + mark if style else mark)]
                done = high
            pieces.append(Segment(text[done:], style))
            start += len(text)
        return Strip(piece for piece in pieces if piece.text)


def markup_size(document: Document) -> int:
    return len(document.html or document.text)


def plain_sheet(document: Document, query: Query, width: int, progress: Progress) -> Sheet:
    pages = document.text.split(PAGE_BREAK) if document.type == "pdf" else [document.text]
    text = f"\n{PAGE_BREAK}\n".join(plain(page.replace("\r\n", "\n")).expandtabs(4).strip("\n") for page in pages)
    if re.search(rf"(?m)^.{{{width + 1}}}", text[:_HEAD]):
        text = _SOFT_BREAK.sub(r"\1 ", text)
    starts = []
    for start in line_starts(text, width):
        starts.append(start)
        if not len(starts) % _STEP:
            progress.step("Reading", start, len(text))
    breaks = tuple(line for line, start in enumerate(starts) if text[start] == PAGE_BREAK)
    return Sheet(text, starts, hits(replace(document, text=text), query), breaks=breaks)


def rendered_sheet(document: Document, query: Query, width: int, palette: Palette, progress: Progress) -> Sheet | None:
    """None for a document that is best shown as plain text."""
    if markup_size(document) > MAX_RENDERED or not (source := as_markdown(document)):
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
    texts = [f"{strip.text}\n" for strip in styled]
    text, starts = "".join(texts), list(accumulate(map(len, texts), initial=0))[:-1]
    return Sheet(text, starts, hits(replace(document, text=text), query), styled)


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
