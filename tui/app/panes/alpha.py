"""The α slider, under a plot of how many groups each α gives."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from repository.counting import counted
from tui.app.drawing.canvas import Canvas
from tui.app.drawing.lines import Piece, fitted
from tui.app.messages import SetAlpha
from tui.app.panes.pane import Pane
from tui.app.state.state import step_at

_END = 5  # columns for the number at each end of the slider


class AlphaSlider(Pane):
    NAME = "α slider"
    SLOT = "alpha"
    HINTS = "left", "right"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "screen.do('coarser')", "Fewer groups"),
        Binding("right,l", "screen.do('finer')", "More groups"),
    ]

    def update(self) -> None:
        view = self.view
        groups = counted(len(view.exploration.groups), "group")
        self.entitle("α" if view.alpha is None else f"{groups} · α = {view.alpha:g}", "[ fewer · more ]")
        self.redraw_for(view.exploration, view.alpha)

    def draw(self, width: int, height: int) -> Sequence[Strip]:
        steps, palette, track = self.view.exploration.steps, self.palette, width - 2 * _END
        if len(steps) < 2 or track < 2:
            return [fitted([(" Every α gives the same groups." if steps else "", palette.quiet)], width)]
        columns, low, high = self._columns()
        here = step_at(self.view.exploration, self.view.alpha)
        knob, ticks = int(columns[here]), set(columns.astype(int).tolist())
        rail = "".join(
            "╂" if at in ticks and at < knob else "┼" if at in ticks else "─━"[at < knob] for at in range(track)
        )
        slider: list[Piece] = [
            (rail[:knob].replace("╂", "┿"), palette.accent),
            ("◆", palette.strong),
            (rail[knob + 1 :], palette.faint),
        ]
        bottom = fitted([(f"{low:.2f} ", palette.quiet), *slider], width, [(f" {high:.2f}", palette.quiet)])
        return [*self._plot(columns, knob, width, height - 1), bottom] if height > 1 else [bottom]

    def _plot(self, columns: np.ndarray, knob: int, width: int, height: int) -> Sequence[Strip]:
        counts = np.array([count for _, count in self.view.exploration.steps])
        x = np.arange(0.25, width - 2 * _END, 0.5)
        heights = counts[np.searchsorted(columns, x + 0.25, "right") - 1] / counts[-1]
        y = (height - 0.25) * (1 - heights) + 0.125
        canvas = Canvas(width, height)
        canvas.marks(x[2 * knob + 1 :] + _END, y[2 * knob + 1 :], self.palette.faint, joined=True)
        canvas.marks(x[: 2 * knob + 2] + _END, y[: 2 * knob + 2], self.palette.accent, joined=True)
        canvas.text(width - _END + 1, 0, f"{counts[-1]}", self.palette.quiet)
        if height > 1:
            canvas.text(0, 0, "groups", self.palette.quiet)
        return canvas.strips()

    def _columns(self) -> tuple[np.ndarray, float, float]:
        """Where each step lies along the track, and the α at its two ends: just the range in which groups change."""
        alphas = np.array([alpha for alpha, _ in self.view.exploration.steps])
        low, high = max(0, alphas[1] - max(0.01, (alphas[-1] - alphas[1]) / 10)), alphas[-1]
        return np.maximum(alphas - low, 0) / (high - low) * (self.width - 2 * _END - 1), low, high

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._slide(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._slide(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    async def on_mouse_scroll_up(self) -> None:
        await self.run_action("screen.do('finer')")

    async def on_mouse_scroll_down(self) -> None:
        await self.run_action("screen.do('coarser')")

    def _slide(self, event: events.MouseEvent) -> None:
        if len(steps := self.view.exploration.steps) > 1:
            at = event.get_content_offset_capture(self).x - _END
            self.post(SetAlpha(steps[abs(self._columns()[0] - at).argmin()][0]))
