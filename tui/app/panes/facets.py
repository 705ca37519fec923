"""Counts the values of a field, over all the matches and in the selected group."""

from dataclasses import dataclass, replace
from typing import ClassVar

from rich.cells import cell_len
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from repository.counting import counted
from repository.progress import Progress
from search.facets import Facet, FacetValue, facet_names
from search.people import display_name, is_people_field
from tui.app.drawing.lines import Piece, bar, fitted
from tui.app.messages import NarrowToValue, SetDisplay
from tui.app.panes.rows import Rows
from tui.app.state.nodes import ALL, TreeNode
from tui.plain import line

_BAR_COLUMNS = 8


@dataclass(frozen=True)
class _Counts:
    names: list[str]
    """The fields that can be counted."""
    name: str
    node: TreeNode
    values: list[FacetValue]
    totals: dict[str, int]
    """Over all the matches."""


class FacetList(Rows):
    NAME = "Facets"
    HINTS = "left", "enter", "full_stop", "p"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "field(-1)", "Field", key_display="←→", tooltip="The previous field"),
        Binding("right,l", "field(1)", "The next field"),
        Binding("enter", "narrow", "Narrow", tooltip="Narrow to the documents that have this value"),
    ]
    head = 1
    counts: _Counts | None = None
    _asked: tuple[object, ...] = (None,)
    _tabs: tuple[tuple[int, str], ...] = ()
    """The column at which each field's name ends."""

    def update(self) -> None:
        state, reader, node, wanted = self.state, self.view.exploration.reader, self.view.node, self.state.display.facet
        asked = self.view.identity, wanted, state.marks_version, node
        earlier = self.counts if asked[:3] == self._asked[:3] else None

        def count(_: Progress) -> _Counts | None:
            if not (names := facet_names(reader)):
                return None
            facet = Facet(reader, name := wanted if wanted in names else names[0])
            totals = earlier.totals if earlier and earlier.name == name else dict(facet.counts())
            values = (
                [FacetValue(*pair) for pair in totals.items()]
                if node.key == ALL
                else facet.counts(node.members.tolist())
            )
            return _Counts(names, name, node, values, totals)

        if asked != self._asked:
            if asked[0] != self._asked[0]:
                self._show(None)
            self._asked = asked
            state.jobs.start("facets", count, self._show, title="Counting")
        self.redraw()

    def draw_head(self, width: int) -> list[Strip]:
        """The names of the fields, from far enough along for the present one to show."""
        if not (counts := self.counts):
            return [Strip.blank(width)]
        names = [f" {line(name)} " for name in counts.names]
        here = counts.names.index(counts.name)
        first = next(at for at in range(here + 1) if cell_len("".join(names[at : here + 2])) < width or at == here)
        pieces: list[Piece] = []
        self._tabs, end = (), 0
        for at in range(first, len(names)):
            pieces.append((names[at], self.palette.accent + Style(reverse=True) if at == here else self.palette.quiet))
            self._tabs += ((end := end + cell_len(names[at]), counts.names[at]),)
        return [fitted(pieces, width)]

    def draw_row(self, index: int, width: int) -> list[Strip]:
        counts, palette = self.counts, self.palette
        assert counts is not None
        (value, count), highest = counts.values[index], counts.values[0].count
        colour = self.chip(counts.node.key)[1] if counts.node.key in self.view.colours else None
        right = [(" ", None), *bar(count / highest, _BAR_COLUMNS, colour or palette.accent, palette.fainter)]
        right.append((f" {count:>{len(f'{highest:,}')},}", None))
        if counts.node.key != ALL:
            widest = len(f"{next(iter(counts.totals.values()), 0):,}")
            right.append((f" of {max(count, counts.totals.get(value, 0)):<{widest},}", palette.quiet))
        name = shown_value(counts.name, value)
        rest = line(value).removeprefix(name) if line(value).startswith(name) else ""
        return [fitted([(name, None), (rest, palette.quiet)], width, right)]

    def pick(self, index: int) -> None:
        self.set_rows(self.count, index)

    def clicked(self, index: int, event: events.Click) -> None:
        self.pick(index)
        if event.chain == 2:
            self.action_narrow()

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None and at.y == 0:
            name = next((name for end, name in self._tabs if at.x < end), self.state.display.facet)
            self.post(SetDisplay(replace(self.state.display, facet=name)))

    def action_field(self, by: int) -> None:
        if counts := self.counts:
            names, wanted = counts.names, self.state.display.facet
            here = names.index(wanted if wanted in names else counts.name)
            self.post(SetDisplay(replace(self.state.display, facet=names[(here + by) % len(names)])))

    def action_narrow(self) -> None:
        if (counts := self.counts) and self.count:
            value, node = counts.values[self.cursor].value, counts.node
            crumb = f"{node.label}, " * (node.key != ALL) + f"{counts.name}: {shown_value(counts.name, value)}"
            self.post(NarrowToValue(counts.name, value, crumb, node))

    def _show(self, counts: _Counts | None) -> None:
        self.counts = counts
        if counts is None:
            self.entitle("Who and where")
        else:
            scope = "all the matches" if counts.node.key == ALL else counts.node.label
            self.entitle(f"Who and where: {scope}", counted(len(counts.values), "value"))
        self.set_rows(len(counts.values) if counts else 0, 0)


def shown_value(field: str, value: str) -> str:
    """A person by name alone, and a folder by its end, which is what tells folders apart."""
    if field == "folder" and len(parts := value.replace("\\", "/").split("/")) > 3:
        return line("/".join(["…", *parts[-2:]]))
    return line(display_name(value) if is_people_field(field) else value)
