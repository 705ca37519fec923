"""The matches by day, month or year, as bars stacked in their groups' colours, with a span that can be selected."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from repository.counting import counted
from search.facets import Facet
from search.timeline import Timeline, Unit, timeline
from tui.app.drawing.bar_chart import bar_columns, stacked_bars
from tui.app.drawing.lines import Piece, fitted
from tui.app.messages import Fetch, Narrow
from tui.app.panes.pane import Pane
from tui.app.state.nodes import TreeNode, strongest
from tui.app.state.view import View
from tui.plain import plain

_AXIS_COLUMNS = 6
_FOOT_ROWS = 3
_MAX_PERIODS_IN_A_BAR = 7
_UNITS: tuple[Unit, ...] = "day", "month", "year"


class TimelinePane(Pane):
    NAME = "Timeline"
    HINTS = "left", "shift+left", "enter", "plus", "full_stop"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(-1, False)", "Move", key_display="←→", tooltip="The bar before"),
        Binding("right,l", "move(1, False)", "The bar after"),
        Binding("shift+left", "move(-1, True)", "Span", key_display="⇧←→", tooltip="Widen the span to the left"),
        Binding("shift+right", "move(1, True)", "Widen the span to the right"),
        Binding("space", "hold", "Start a span here, for terminals that send no Shift with arrows"),
        Binding("plus,equals_sign", "unit(-1)", "Scale", key_display="+ -", tooltip="Count by months, then by days"),
        Binding("minus", "unit(1)", "Count by months, then by years"),
        Binding("enter", "narrow", "Narrow", tooltip="Narrow to the span"),
    ]
    timeline: Timeline | None = None
    _asked: tuple[object, ...] = (None,)
    _layer: Sequence[TreeNode] = ()
    _unit: Unit | None = None
    _anchor = _cursor = 0
    """The ends of the span, as indices of bars."""
    _is_holding = False

    def update(self) -> None:
        view, layer = self.view, self.view.layer
        if view.identity != self._asked[0]:
            self.timeline, self._unit = None, None
        if (asked := (view.identity, layer, self._unit, self._columns)) != self._asked:
            self._asked, unit, columns = asked, self._unit, self._columns
            self.state.jobs.start(
                "timeline",
                lambda _: _count(view, layer, unit, columns),
                lambda made: self._show(made, layer),
                title="Counting",
            )
        self._entitle()
        self.redraw()

    def draw(self, width: int, height: int) -> Sequence[Strip]:
        made, palette = self.timeline, self.palette
        if made is None or not made.periods:
            return [fitted([(" None of these documents has a date." * bool(made), palette.quiet)], width)]
        counts = np.add.reduceat(made.counts, self._firsts, axis=1)
        colours = [self.view.colours.get(node.key, 0) for node in self._layer]
        selected = next((at for at, node in enumerate(self._layer) if node is self.view.node), None)
        # The selected group stands on the axis, where its own rise and fall can be seen.
        order = sorted(range(len(colours)), key=lambda at: at != selected)
        styles = [palette.group(colours[at]) if selected in (None, at) else palette.far(colours[at]) for at in order]
        glyphs = ["█" if palette.hues else palette.mark(colours[at]) for at in order]
        series = list(
            zip(counts[[*order, -1]], [*styles, palette.fainter], [*glyphs, "█" if palette.hues else "·"], strict=True)
        )
        chart = stacked_bars(series, width, max(1, height - _FOOT_ROWS), _AXIS_COLUMNS, palette.quiet)
        return [*chart, *self._foot(made, counts, selected, width)]

    def _foot(self, made: Timeline, counts: np.ndarray, selected: int | None, width: int) -> list[Strip]:
        """The axis with the span on it, the dates at its ends, and what the span holds."""
        palette, (low, high) = self.palette, self._span
        edges = bar_columns(counts.shape[1], self._columns)
        axis: list[Piece] = [
            (" " * _AXIS_COLUMNS + "─" * edges[low], palette.faint),
            ("▲" * (edges[high + 1] - edges[low]), palette.accent),
            ("─" * (edges[-1] - edges[high + 1]), palette.faint),
        ]
        first, last = made.periods[0], made.periods[-1] * (len(made.periods) > 1)
        ends = " " * _AXIS_COLUMNS + first.ljust(max(len(first) + 1, edges[-1] - len(last))) + last
        inside = counts[:, low : high + 1].sum(axis=1)
        held: list[Piece] = [(f" {self._span_text(' to ')}", palette.accent), (f" {inside.sum():,}", None)]
        if len(inside) > 1 and inside[at := int(inside[:-1].argmax()) if selected is None else selected]:
            node = self._layer[at]
            held += [
                (" · ", palette.quiet),
                (f"{inside[at]:,} {node.label}", palette.group(self.view.colours.get(node.key, 0))),
            ]
        return [
            fitted(axis, width),
            fitted([(ends, palette.quiet)], width),
            fitted([(plain(text), style) for text, style in held], width),
        ]

    @property
    def _columns(self) -> int:
        return max(1, self.size.width - _AXIS_COLUMNS - 1)

    @property
    def _firsts(self) -> np.ndarray:
        """The first period of each bar. Where periods outnumber columns, a bar has several."""
        periods = len(self.timeline.periods) if self.timeline else 0
        return np.arange(0, periods, max(1, -(-periods // self._columns)))

    @property
    def _span(self) -> tuple[int, int]:
        low, high = sorted(min(end, len(self._firsts) - 1) for end in (self._anchor, self._cursor))
        return low, high

    def _periods(self) -> tuple[int, int]:
        """The first and the last of the span."""
        assert self.timeline is not None
        (low, high), firsts = self._span, [*self._firsts.tolist(), len(self.timeline.periods)]
        return firsts[low], firsts[high + 1] - 1

    def _span_text(self, between: str) -> str:
        assert self.timeline is not None
        return between.join(dict.fromkeys(self.timeline.periods[at] for at in self._periods()))

    def _show(self, made: Timeline, layer: list[TreeNode]) -> None:
        is_new = self.timeline is None or self.timeline.periods != made.periods
        self.timeline, self._layer = made, layer
        if is_new and made.periods:
            counts = made.counts[layer.index(self.view.node)] if self.view.node in layer else made.counts.sum(axis=0)
            self._anchor = self._cursor = int(np.add.reduceat(counts, self._firsts).argmax())
            self._is_holding = False
        self._entitle()
        self.redraw()

    def _entitle(self) -> None:
        if not (made := self.timeline) or not made.periods:
            return self.entitle("When")
        each = int(self._firsts[1]) if len(self._firsts) > 1 else 1
        left_out = [f"{made.undated:,} undated"] * bool(made.undated) + [f"{made.strays:,} far off"] * bool(made.strays)
        self.entitle(f"When: by {made.unit if each == 1 else counted(each, made.unit)}", " · ".join(left_out))

    def action_move(self, bars: int, widens: bool) -> None:
        self._go(self._cursor + bars, widens or self._is_holding)

    def action_hold(self) -> None:
        self._is_holding = not self._is_holding
        self._go(self._cursor, False)

    def action_unit(self, by: int) -> None:
        if self.timeline and 0 <= (at := _UNITS.index(self.timeline.unit) + by) < len(_UNITS):
            self._unit = _UNITS[at]
            self.update()

    def action_narrow(self) -> None:
        if not (made := self.timeline) or not made.periods:
            return
        (first, last), view, crumb = self._periods(), self.view, self._span_text(" to ")
        if not made.counts[:, first : last + 1].any():
            self.state.jobs.tell(f"No document is dated {crumb}.")
        elif view.has_more:
            self.post(Fetch(view.narrowed_request("date", self._span_text("..")), len(self.state.trail), crumb))
        else:
            self.post(Narrow(np.flatnonzero((first <= made.period_of) & (made.period_of <= last)), crumb))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._go(self._bar_at(event), False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._go(self._bar_at(event), True)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2:
            self.action_narrow()

    def _bar_at(self, event: events.MouseEvent) -> int:
        edges = bar_columns(max(1, len(self._firsts)), self._columns)
        return int(np.searchsorted(edges, event.get_content_offset_capture(self).x - _AXIS_COLUMNS, "right")) - 1

    def _go(self, bar: int, widens: bool) -> None:
        self._cursor = max(0, min(bar, len(self._firsts) - 1))
        self._anchor = self._anchor if widens else self._cursor
        self.redraw()


def _count(view: View, layer: list[TreeNode], unit: Unit | None, columns: int) -> Timeline:
    """The matches past the limit count too, in no group. A bar may hold a few days before it turns to months."""
    dates = [entry.date for entry in view.results.entries]
    if view.has_more:
        dates += (Counter(dict(Facet(view.exploration.reader, "date").counts())) - Counter(dates)).elements()
    labels = np.full(len(dates), -1)
    labels[: len(view.results)] = strongest(layer, len(view.results))
    return timeline(dates, labels, len(layer), unit, _MAX_PERIODS_IN_A_BAR * columns)
