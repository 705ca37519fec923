"""The lines that stay at the top of the preview: a document's location, its group, its marks and its author."""

from collections.abc import Callable
from functools import partial

from textual.strip import Strip

from repository.documents import Entry
from search.groups import Group
from search.people import byline
from tui.app.drawing.lines import Piece, fitted, short_name, wrapped
from tui.app.drawing.palette import Palette
from tui.app.drawing.plain_text import time_of
from tui.app.state.state import State
from tui.plain import line

_MIN_ROOMY_HEIGHT = 13
_MAX_NOTE_LINES = 3
_PAUSE = 0.08  # seconds on a document before its reasons are computed


class PreviewHead:
    def __init__(self, state: State, redraw: Callable[[], None]) -> None:
        self._state, self._redraw = state, redraw
        self.notice = ""
        """Shown in place of the location."""
        self._explained: tuple[object, ...] = (None, None, None)
        self._group: Group | None = None
        self._reasons: list[str] = []

    def update(self) -> None:
        view, jobs = self._state.reading, self._state.jobs
        if (explained := (view, view.document, view.node)) == self._explained:
            return
        if explained[:2] != self._explained[:2]:  # else the last reasons stay, and do not flicker
            self._reasons = []
        self._explained, document = explained, view.document
        self._group = None if document is None else view.node.group or view.strongest_node(document).group
        jobs.cancel("why")
        if document is not None and self._group:
            explain = partial(view.exploration.reasons, document, self._group)
            jobs.start("why", lambda _: explain(), self._take_reasons, delay=_PAUSE)

    def lines(self, width: int, height: int, palette: Palette, has_byline: bool) -> list[Strip]:
        if (entry := self._state.entry) is None:
            return []
        is_roomy, authors = height >= _MIN_ROOMY_HEIGHT, entry.fields.get("author", ())
        strips = []
        if self.notice:
            strips.append(fitted([(line(self.notice), palette.warning)], width))
        elif is_roomy or not authors:
            date = f" {line(entry.date)}" * bool(entry.date and not authors)
            strips.append(fitted([(_where(entry, width - len(date)), palette.quiet)], width, [(date, palette.quiet)]))
        if self._state.reading.exploration.groups:
            strips.append(fitted(self._why(width, palette), width))
        if mark := self._state.marks.get(entry.uid):
            text = line(" ".join([*(f"#{tag}" for tag in mark.tags), f"✎ {mark.note}" * bool(mark.note)]))
            lines = wrapped(text, width, _MAX_NOTE_LINES if is_roomy else 1)
            strips += [fitted([(each, palette.warning)], width) for each in lines]
        if is_roomy:
            strips.append(fitted([("─" * width, palette.fainter)], width))
        if has_byline and authors:
            author = line(authors[0] if len(authors) == 1 else byline(entry.fields))
            when = time_of(entry) if is_roomy else line(entry.date)
            strips.append(fitted([(author, palette.strong)], width, [(f" {when}", palette.quiet)]))
        return strips

    def _why(self, width: int, palette: Palette) -> list[Piece]:
        view, group = self._state.reading, self._group
        if group is None:
            return [("An outlier: it is near no group.", palette.quiet)]
        colour, degree = view.colours[group.key], group.memberships[group.members == view.document][0]
        shared: list[Piece] = [(" shares ", palette.quiet), (line(", ".join(self._reasons)), None)]
        return [
            (f"{palette.mark(colour)} {short_name(line(group.label), width // 2)} {degree:.2f}", palette.group(colour)),
            *shared * bool(self._reasons),
        ]

    def _take_reasons(self, reasons: list[str]) -> None:
        self._reasons = reasons
        self._redraw()


def _where(entry: Entry, width: int) -> str:
    """The id of a member or a message starts with its file's location."""
    longer, shorter = sorted((entry.location, entry.id), key=len, reverse=True)
    where = line(longer if shorter in longer else f"{entry.location} · {entry.id}")
    return where if len(where) <= width else f"…{where[1 - width :]}"
