"""The selected document, open at its first hit, under where it lies and why it is in its group."""

from functools import lru_cache, partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.strip import Strip

from repository.documents import Document
from repository.progress import Progress
from search.groups import Group
from search.query.result_set import ResultSet
from tui.app.lines import Piece, fitted
from tui.app.panes.pane import Pane
from tui.app.sources import Source
from tui.app.state import State
from tui.app.typesetting import Sheet, markup_size, plain_sheet, rendered_sheet
from tui.plain import line

_QUICK = 15_000  # characters of markup that render at once; a longer document shows as plain text meanwhile
_PAUSE = 0.25  # seconds on a document before slow work starts, so that skimming a list starts none
_BLINK = 0.1  # seconds for which the last text may stay, so that the pane does not flicker
_EMPTY = Sheet("", [], [])


class Preview(Pane):
    NAME = "Preview"
    HINTS = "n", "N", "i", "o", "e", "y"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "lines(-1)", "Scroll up"),
        Binding("down,j", "lines(1)", "Scroll down"),
        Binding("pageup,ctrl+u", "pages(-1)", "Page up"),
        Binding("pagedown,ctrl+d,space", "pages(1)", "Page down"),
        Binding("home,g", "scroll_home", "The start"),
        Binding("end,G", "scroll_end", "The end"),
        Binding("left,h", "screen.do('documents')", "Go back to the documents"),
    ]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.sheet, self.hit = _EMPTY, 0
        self._shown: Document | None = None
        self._wanted: tuple[object, ...] = (None, None)
        self._explained: tuple[object, ...] = ()
        self._reasoned: tuple[object, ...] = ()
        self._group: Group | None = None
        self._reasons: list[str] = []
        self._notice = ""

    def update(self) -> None:
        view, document = self.view, self.view.document
        wanted = view, document, self.size.width, self.palette
        if wanted != self._wanted and self.size.width:
            is_new, self._wanted = wanted[:2] != self._wanted[:2], wanted
            if is_new:
                self._shown, self._notice = None, ""
                self.set_timer(_BLINK, self._blank_if_waiting)
            if document is None:
                self.state.jobs.cancel("preview")
            else:
                self._load(view.results, document)
        if (explained := (view.place, document)) != self._explained:
            if wanted[:2] != self._reasoned:
                self._reasoned, self._reasons = wanted[:2], []
            self._explained = explained
            self._group = None if document is None else view.place.group or view.home(document).group
            self.state.jobs.cancel("why")
            if document is not None and (group := self._group):
                explain = partial(view.exploration.reasons, document, group)
                self.state.jobs.start("why", lambda _: explain(), self._take_reasons, delay=0.08)
        self._entitle()
        self.redraw()

    def draw(self, width: int, height: int) -> list[Strip]:
        if self.view.document is None:
            return []
        entry, top = self.view.results.entries[self.view.document], int(self.scroll_y)
        where = line(entry.location if entry.id in entry.location else f"{entry.location} · {entry.id}".strip(" ·"))
        where = where if len(where) <= width else f"…{where[1 - width :]}"
        first: Piece = (line(self._notice), self.palette.warning) if self._notice else (where, self.palette.quiet)
        head = [
            fitted([first], width),
            fitted(self._why(), width),
            fitted([("─" * width, self.palette.fainter)], width),
        ]
        lines = range(top, min(top + height, len(self.sheet.starts)))
        body = [self.sheet.strip(at, self.hit, self.palette).adjust_cell_length(width) for at in lines]
        return head[: self._head] + body

    def step_hit(self, by: int) -> None:
        if self.sheet.hits:
            self.hit = (self.hit + by) % len(self.sheet.hits)
            self._reveal_hit()

    def action_lines(self, lines: int) -> None:
        self.scroll_to(y=self.scroll_y + lines, animate=False, immediate=True)

    def action_pages(self, pages: int) -> None:
        self.action_lines(pages * max(1, self.size.height - self._head - 1))

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._entitle()

    @property
    def _head(self) -> int:
        return 3 if self.size.height > 12 else 2

    def _load(self, results: ResultSet, index: int) -> None:
        """In up to three steps, each shown as it comes: the text at hand, a web result's page, and its markup."""
        width, palette, jobs, source = (
            max(10, self.size.width - 1),
            self.palette,
            self.state.jobs,
            self.state.request.source,
        )

        def set_quickly(document: Document, progress: Progress) -> tuple[Document, Sheet]:
            is_quick = markup_size(document) <= _QUICK
            sheet = rendered_sheet(document, results.parsed, width, palette, progress) if is_quick else None
            return document, sheet or plain_sheet(document, results.parsed, width, progress)

        def show(made: tuple[Document, Sheet]) -> None:
            document = made[0]
            if self._shown is None:
                self.sheet, self.hit = _EMPTY, 0
            self._shown, self._notice = document, ""
            self._set(made[1])
            if markup_size(document) > _QUICK:
                jobs.start(
                    "preview", lambda p: rendered_sheet(document, results.parsed, width, palette, p), swap, delay=_PAUSE
                )

        reader = self.view.exploration.reader

        def swap(sheet: Sheet | None) -> None:
            if sheet is not None:
                self._set(sheet)

        def show_result(made: tuple[Document, Sheet]) -> None:
            show(made)
            if _has_page(source):
                self._tell("Fetching the page…")
                work = lambda progress: set_quickly(_page(made[0], source), progress)  # noqa: E731
                jobs.start("preview", work, show, failed=self._tell, delay=_PAUSE)

        jobs.start(
            "preview",
            lambda progress: set_quickly(reader.documents([index])[0], progress),
            show_result,
            title="Reading",
        )

    def _set(self, sheet: Sheet) -> None:
        """A new setting of the same document keeps the reader's place."""
        old, top = self.sheet, int(self.scroll_y)
        was_at_hit = not old.starts or (self._hit_shows if old.hits else not top)
        self.sheet, self.hit = sheet, min(self.hit, max(0, len(sheet.hits) - 1))
        self.virtual_size = Size(0, len(sheet.starts) + self._head)
        self.scroll_to(
            y=0 if was_at_hit else top * len(sheet.starts) // len(old.starts), animate=False, force=True, immediate=True
        )
        if was_at_hit and sheet.hits:
            self._reveal_hit()
        self._entitle()
        self.redraw()

    @property
    def _hit_line(self) -> int:
        return self.sheet.line_of(self.sheet.hits[self.hit][0])

    @property
    def _hit_shows(self) -> bool:
        return bool(self.sheet.hits) and 0 <= self._hit_line - self.scroll_y < self.size.height - self._head

    def _reveal_hit(self) -> None:
        if not self._hit_shows:
            self.scroll_to(
                y=self._hit_line - (self.size.height - self._head) // 3, animate=False, force=True, immediate=True
            )
        self._entitle()
        self.redraw()

    def _blank_if_waiting(self) -> None:
        if self._shown is None:
            self._set(_EMPTY)

    def _tell(self, notice: str) -> None:
        self._notice = notice
        self.redraw()

    def _entitle(self) -> None:
        if self.view.document is None:
            return self.entitle("Preview")
        sheet = self.sheet
        notes = [f"hit {self.hit + 1:,} of {len(sheet.hits):,}"] if sheet.hits else []
        if self._shown and self._shown.type == "pdf":
            page = sheet.page_of(self._hit_line if self._hit_shows else int(self.scroll_y))
            notes.insert(0, f"page {page:,} of {len(sheet.breaks) + 1:,}")
        self.entitle(self.view.title(self.view.document), " · ".join(notes))

    def _take_reasons(self, reasons: list[str]) -> None:
        self._reasons = reasons
        self.redraw()

    def _why(self) -> list[Piece]:
        if (group := self._group) is None:
            return [("An outlier: it is near no group.", self.palette.quiet)]
        mark, style = self.chip(group.key)
        degree = group.memberships[group.members == self.view.document][0]
        shared: list[Piece] = [(" shares ", self.palette.quiet), (line(", ".join(self._reasons)), None)]
        return [(f"{mark} {line(group.label)} {degree:.2f}", style), *shared * bool(self._reasons)]


def _has_page(source: Source) -> bool:
    if source.kind != "web":
        return False
    from search.web import ENGINES

    return not ENGINES[source.name].gives_abstracts


@lru_cache(64)
def _page(result: Document, source: Source) -> Document:
    from search.web import fetch_page

    return fetch_page(result.location, source.name)
