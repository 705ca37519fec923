"""The one-line bars: the source, the status with its breadcrumb, and the footer of keys."""

import time
from collections.abc import Callable
from functools import partial

from rich.style import Style
from textual import events
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from repository.counting import counted
from tui.app.lines import Piece, bar, fitted, shortened, width_of
from tui.app.palette import Palette, inks_of
from tui.app.state import State
from tui.plain import line

Part = tuple[list[Piece], Callable[[], object] | None]
"""Some text, and what a click on it does."""
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_PATIENCE = 0.15  # seconds before a job is worth showing
_ALWAYS = "left_square_bracket", "slash", "b", "tab", "m", "c", "z", "E", "S", "colon", "q"


class Bar(Widget):
    ALLOW_SELECT = False

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._targets: list[tuple[int, int, Callable[[], object]]] = []

    def parts(self, palette: Palette, width: int) -> tuple[list[Part], list[Part]]:
        """What stands at the left end and at the right."""
        raise NotImplementedError

    def do(self, name: str) -> Callable[[], object]:
        return partial(self.call_later, self.run_action, f"screen.do('{name}')")

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        ends = self.parts(inks_of(None if self.app.no_color else self.app.theme), width)
        left, right = ([piece for pieces, _ in parts for piece in pieces] for parts in ends)
        self._targets = []
        for parts, at in ((ends[1], width - width_of(right)), (ends[0], 0)):
            for pieces, click in parts:
                start, at = at, at + width_of(pieces)
                self._targets += [(start, at, click)] if click else []
        return fitted(left, width, right).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        for start, end, click in self._targets:
            if start <= event.x - self.gutter.left < end:
                click()
                return


class StatusBar(Bar):
    def on_mount(self) -> None:
        self._was_busy = False
        self.set_interval(0.1, self._tick)

    def parts(self, palette: Palette, width: int) -> tuple[list[Part], list[Part]]:
        state = self.state
        right = self._progress(palette) or self._counts(palette)
        if len(state.trail) == 1:
            options = state.options
            kind = "numbers" if state.view.results.features else f"{options.similarity} · {options.weighting}"
            relation = f" · {options.relation}" * (options.method == "alpha")
            return [([(f"{options.method} · {kind}{relation}", palette.quiet)], self.do("switch_method"))], right
        room = (width - sum(width_of(pieces) for pieces, _ in right) - 9) // len(state.trail) - 3
        left: list[Part] = [([("‹ Back  ", palette.accent)], self.do("back"))]
        for behind, view in reversed(list(enumerate(reversed(state.trail)))):
            crumb = shortened(line(view.crumb or view.results.query) or "All", max(room, 4))
            if behind:
                left.append(([(crumb, Style(underline=True)), (" › ", palette.quiet)], partial(state.back, behind)))
            else:
                left.append(([(crumb, palette.strong)], None))
        return left, right

    def _counts(self, palette: Palette) -> list[Part]:
        state, results = self.state, self.state.view.results
        took = "" if state.seconds is None else f" · {state.seconds:.2f} s"
        if len(results) < results.total and state.source.kind != "file":
            more: list[Piece] = [(" · ", palette.quiet), ("L", palette.accent), (" more", palette.quiet)]
            return [
                ([(f" {len(results):,} of {results.total:,}", None), (took, palette.quiet), *more], self.do("more"))
            ]
        some = f"{len(results):,} of " * (len(results) < results.total)
        return [([(f" {some}{counted(results.total, 'document')}", None), (took, palette.quiet)], None)] * bool(
            took or len(results)
        )

    def _progress(self, palette: Palette) -> list[Part]:
        now = time.monotonic()
        for lane, job in self.state.jobs.running.items():
            if job.title and now - job.started > _PATIENCE:
                task, done, total = job.state
                pieces: list[Piece] = [
                    (f" {_SPINNER[int(now * 10) % 10]} {shortened(line(task), 30)} ", palette.accent)
                ]
                if total:
                    pieces += [*bar(done / total, 12, palette.accent, palette.faint), (f" {done:,}/{total:,} ", None)]
                return [([*pieces, ("esc stops" * (lane in ("group", "upkeep")), palette.quiet)], None)]
        return []

    def _tick(self) -> None:
        is_busy = any(job.title for job in self.state.jobs.running.values())
        if is_busy or self._was_busy:
            self.refresh()
        self._was_busy = is_busy


class KeyBar(Bar):
    """As many keys as fit, those of the focused pane first. Help is always among them."""

    def parts(self, palette: Palette, width: int) -> tuple[list[Part], list[Part]]:
        active = self.screen.active_bindings

        def hint(key: str) -> Part:
            binding = active[key].binding
            pieces: list[Piece] = [
                (self.app.get_key_display(binding), palette.accent),
                (f" {binding.description}  ", None),
            ]
            return pieces, partial(self.app.simulate_key, key)

        right = [hint(key) for key in ("question_mark", "f1") if key in active][:1]
        own = getattr(self.screen.focused, "HINTS", ())
        keys = own if isinstance(self.screen.focused, Input) else [*own[:2], *_ALWAYS[:3], *own, *_ALWAYS]
        hints = [hint(key) for key in dict.fromkeys(keys) if key in active]
        while sum(width_of(pieces) for pieces, _ in hints + right) > width and hints:
            hints.pop()
        return hints, right
