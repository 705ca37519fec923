"""Lays out a document as plain text under its fields, or a conversation as its messages in order."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from rich.cells import cell_len

from repository.counting import counted
from repository.documents import PAGE_BREAK, Document, Entry
from repository.fields import DECLARED
from repository.progress import Progress
from repository.queries import Query
from search.people import byline
from search.query.hits import hits
from search.query.places import place_at
from tui.app.drawing.lines import shortened
from tui.app.drawing.text_layout import Run, RunKind, TextLayout
from tui.app.drawing.wrapping import line_starts
from tui.plain import line, plain

# The end of a full line of prose that was wrapped for a wider page. Columns, code and quotations keep theirs.
_SOFT_BREAK = re.compile(r"""(?m)^(?=[\w"'`(“])(?!.{0,120}   )(.{56,120})\n(?=["'`(“]?[^\W\d])""")
_BLANK_LINES = re.compile(r"\n(?: *\n){2,}")
_EMPTY_QUOTE = re.compile(r"(?m)^>[> ]*$\n?")
_SAMPLE_CHARACTERS = 20_000  # in which a line that is too wide is looked for
_LINES_PER_STEP = 2000  # between chances to cancel
_MAX_FIELDS, _MAX_VALUES = 20, 8
_MIN_FOLDED_LINES = 2
_MIN_WIDTH_FOR_TIME = 56
_ZONE_KINDS: tuple[RunKind, ...] = "quoted", "boilerplate", "heading"  # where zones overlap, the first counts
_FOLDED = {"quoted": "quoted line", "boilerplate": "footer line"}


class _Writer:
    """Gathers a text from runs of several kinds."""

    def __init__(self, width: int) -> None:
        self.width, self._length = width, 0
        self._texts: list[str] = []
        self._runs: list[Run] = []
        self._sections: list[tuple[int, str]] = []

    def write(self, text: str, kind: RunKind = "body") -> None:
        if text:
            self._texts.append(text)
            self._runs.append(Run(self._length, kind))
            self._length += len(text)

    @property
    def is_after_label(self) -> bool:
        """Whether the last run is the preview's own, or there is none, so that blank lines would be wasted."""
        return not self._runs or self._runs[-1].kind in ("label", "sender")

    def end_line(self) -> None:
        self.write("\n" * bool(self._texts and not self._texts[-1].endswith("\n")))

    def begin_section(self, name: str, kind: RunKind | None) -> None:
        """With a kind, a rule across the page bears the name."""
        self.end_line()
        self._sections.append((self._length, name))
        if kind:
            title = shortened(f"── {name} ", self.width)
            self.write(f"{title}{'─' * (self.width - cell_len(title))}\n", kind)

    def layout(self, document: Document, query: Query, progress: Progress) -> TextLayout:
        text, runs, starts = "".join(self._texts), self._runs, []
        for start in line_starts(text, self.width):
            starts.append(start)
            if not len(starts) % _LINES_PER_STEP:
                progress.step("Reading", start, len(text))
        found = hits(replace(document, text=text, zones=()), query)
        run_starts = [run.start for run in runs]
        found = [hit for hit in found if runs[bisect_right(run_starts, hit[0]) - 1].kind not in ("label", "sender")]
        sections, names = [at for at, _ in self._sections], [name for _, name in self._sections]
        return TextLayout(text, starts, found, runs, (), sections, names)


def plain_layout(document: Document, query: Query, width: int, progress: Progress) -> TextLayout:
    writer = _Writer(width)
    has_pages = place_at(document, 0)[0] is not None
    breaks = [found.end() for found in re.finditer(PAGE_BREAK, document.text)] if has_pages else []
    outline = replace(document, text=PAGE_BREAK * len(breaks))  # names each page without a pass over the text
    runs, at = list(_runs(document, breaks)), 0
    for page, (start, end) in enumerate(pairwise([0, *breaks, len(document.text)])):
        if has_pages:
            name = place_at(outline, page)[1]
            writer.begin_section(line(name), "label" if page else None)
        if not page:
            _write_fields(writer, document)
        first, at = at, bisect_right(runs, end, key=lambda run: run[1])
        _write_text(writer, document, runs[first:at] if start < end else [], folds=False)
    return writer.layout(document, query, progress)


def conversation_layout(
    messages: Sequence[tuple[Document, Sequence[Entry]]], query: Query, width: int, folds: bool, progress: Progress
) -> TextLayout:
    """Each message comes with its attachments. With `folds`, one line stands for each quotation and footer."""
    writer = _Writer(width)
    for message, attachments in messages:
        when = time_of(message) if width >= _MIN_WIDTH_FOR_TIME else line(message.date)
        writer.begin_section(" · ".join(filter(None, (line(byline(message.fields)), when))), "sender")
        _write_text(writer, message, list(_runs(message, [])), folds)
        for attachment in attachments:
            writer.end_line()
            writer.write("Attached: ", "label")
            writer.write(line(attachment.title or attachment.id))
        writer.end_line()
        writer.write("\n")
    return writer.layout(messages[0][0], query, progress)


def time_of(document: Document | Entry) -> str:
    """Its date and, for a message, the time in UTC."""
    time = document.fields.get("time", ("",))[0] if document.type == "email" else ""
    return line(f"{time[:16].replace('T', ' ')} UTC" if time else document.date)


def _write_fields(writer: _Writer, document: Document) -> None:
    """All but a single author and the time, which the preview keeps above the text."""
    shown = [
        (name, values)
        for name, values in document.fields.items()
        if (name not in DECLARED or DECLARED[name].shown) and (name, len(values)) != ("author", 1)
    ]
    for name, values in shown[:_MAX_FIELDS]:
        more = f" and {len(values) - _MAX_VALUES:,} more" * (len(values) > _MAX_VALUES)
        writer.write(
            f"{line(name).replace('_', ' ').capitalize()}: {line('; '.join(values[:_MAX_VALUES]))}{more}\n", "label"
        )
    writer.write("\n" * bool(shown), "label")


def _write_text(writer: _Writer, document: Document, runs: list[tuple[int, int, RunKind]], folds: bool) -> None:
    sample = document.text[runs[0][0] : runs[0][0] + _SAMPLE_CHARACTERS] if runs else ""
    rewraps = any(len(each) > writer.width for each in sample.split("\n"))
    for number, (start, end, kind) in enumerate(runs):
        text = plain(document.text[start:end].replace("\r\n", "\n")).expandtabs(4)
        text = text if number + 1 < len(runs) else text.rstrip()
        if folds and kind in _FOLDED and (lines := text.strip().count("\n") + 1) >= _MIN_FOLDED_LINES:
            writer.end_line()
            writer.write(f"⋯ {counted(lines, _FOLDED[kind])}\n", "label")
            continue
        text = text.lstrip("\n") if writer.is_after_label else text
        text = _BLANK_LINES.sub("\n\n", _EMPTY_QUOTE.sub("", text)) if folds else text
        writer.write(_SOFT_BREAK.sub(r"\1 ", text) if rewraps else text, kind)


def _runs(document: Document, breaks: Sequence[int]) -> Iterator[tuple[int, int, RunKind]]:
    """The text cut at the breaks, and wherever its kind changes. White space takes the kind of what precedes it."""
    text, depths = document.text, dict.fromkeys(_ZONE_KINDS, 0)
    changes = [(edge, zone.kind, by) for zone in document.zones for edge, by in ((zone.start, 1), (zone.end, -1))]
    changes += [(edge, "heading", 0) for edge in (*breaks, len(text))]
    cuts, done = {*breaks, len(text)}, 0
    run: tuple[int, RunKind] | None = None
    for edge, group in groupby(sorted(changes), key=lambda change: min(change[0], len(text))):
        if edge > done:
            kind: RunKind = next((each for each in _ZONE_KINDS if depths[each] > 0), "body")
            if run and kind != run[1] and not text[done:edge].isspace():
                yield run[0], done, run[1]
                run = None
            run, done = run or (done, kind), edge
        if run and edge in cuts:
            yield run[0], edge, run[1]
            run = None
        for _, changed, by in group:
            depths[changed] += by
