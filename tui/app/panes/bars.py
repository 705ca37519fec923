"""The one-line bars: the source and its freshness, the status with its breadcrumb, and the footer of keys."""

import time
from collections.abc import Callable
from functools import partial

from rich.style import Style
from textual import events
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from repository.counting import counted
from search.options import Method, Options
from tui.app.drawing.lines import Piece, bar, fitted, shortened, width_of
from tui.app.drawing.palette import Palette, palette_of
from tui.app.messages import Back, Post
from tui.app.state.state import State
from tui.plain import line

Part = tuple[list[Piece], Callable[[], object] | None]
"""Some text, and what a click on it does."""
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_PATIENCE = 0.15  # seconds before a job is worth showing
_ALWAYS = "b", "slash", "f", "w", "left_square_bracket", "T", "H", "tab", "m", "c", "z", "E", "S", "colon", "q"


class Bar(Widget):
    ALLOW_SELECT = False

    def __init__(self, state: State, post: Post) -> None:
        super().__init__()
        self.state, self.post = state, post
        self._targets: list[tuple[int, int, Callable[[], object]]] = []

    def parts(self, palette: Palette, width: int) -> tuple[list[Part], list[Part]]:
        """What stands at the left end and at the right."""
        raise NotImplementedError

    def do(self, name: str) -> Callable[[], object]:
        return partial(self.call_later, self.run_action, f"screen.do('{name}')")

    @property
    def palette(self) -> Palette:
        return palette_of(None if self.app.no_color else self.app.theme)

    def update(self) -> None:
        """Called after each change of the state."""
        self.refresh()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        ends = self.parts(self.palette, width)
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


class _Label(Bar):
    """A bar that is just as wide as its text."""

    def update(self) -> None:
        width = sum(width_of(pieces) for pieces, _ in self.parts(self.palette, 0)[0])
        self.styles.width = width + self.styles.gutter.width
        self.refresh()


class TargetButton(_Label):
    def parts(self, palette: Palette, width: int) -> tuple[list[Part], list[Part]]:
        return [([(f"{shortened(line(self.state.target.title), 24)} ▾", None)], self.do("switch_source"))], []


class Freshness(_Label):
    """Says whether search is exact, and when the collection was updated or that it has changed."""

    def on_mount(self) -> None:
        self.set_interval(30, self.update)

    def parts(self, palette: Palette, width: int) -> tuple[list[Part], list[Part]]:
        state = self.state
        if state.target.kind != "collection":
            return [], []
        parts: list[Part] = [([("exact  ", palette.accent)], self.do("switch_exact"))] * state.exact
        if state.is_stale:
            parts.append(([("changed: ctrl+r refreshes", palette.warning)], self.do("refresh")))
        elif state.updated is not None:
            parts.append(([(f"updated {_ago(time.time() - state.updated)}", palette.quiet)], self.do("update")))
        return parts, []


class StatusBar(Bar):
    def on_mount(self) -> None:
        self._was_busy = False
        self.set_interval(0.1, self._tick)

    def parts(self, palette: Palette, width: int) -> tuple[list[Part], list[Part]]:
        state = self.state
        right = self._progress(palette) or self._counts(palette)
        crumbs = [line(view.crumb or view.request.query) or "All" for view in state.trail]
        if len(crumbs) == 1 and not state.conversation:
            return [([(self._method(), palette.quiet)], self.do("switch_method"))], right
        *earlier, last = crumbs + ["conversation"] * bool(state.conversation)
        room = max(4, (width - sum(width_of(pieces) for pieces, _ in right) - 9) // (len(earlier) + 1) - 3)
        left: list[Part] = [([("‹ Back  ", palette.accent)], self.do("back"))]
        for step, crumb in enumerate(earlier, 1):
            pieces: list[Piece] = [(shortened(crumb, room), Style(underline=True)), (" › ", palette.quiet)]
            left.append((pieces, partial(self.post, Back(len(crumbs) - step))))
        return [*left, ([(last, palette.strong)], None)], right

    def _method(self) -> str:
        """In plain words, unless the user has asked for details or chosen another method."""
        options, is_table = self.state.options, self.state.view.results.features is not None
        chosen = [
            options.method,
            *(["numbers"] if is_table else [options.similarity, options.weighting]),
            options.relation,
        ]
        usual = Options()
        if not self.state.display.details and {*chosen} <= {*vars(usual).values(), "numbers"}:
            return "Grouped by their numbers" if is_table else "Grouped by subject"
        return " · ".join(chosen if options.method == Method.ALPHA else chosen[:-1])

    def _counts(self, palette: Palette) -> list[Part]:
        state, results = self.state, self.state.view.results
        took = (
            "" if state.seconds is None or (len(state.trail) > 1 or state.conversation) else f" · {state.seconds:.2f} s"
        )
        pieces: list[Piece] = [(f" {results.count_text()}", None), (took, palette.quiet)]
        if state.view.has_more:
            return [
                ([*pieces, (" · ", palette.quiet), ("L", palette.accent), (" more", palette.quiet)], self.do("more"))
            ]
        return [(pieces, None)] * bool(took or len(results))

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
        keys = own if isinstance(self.screen.focused, Input) else [*own[:3], *_ALWAYS[:5], *own, *_ALWAYS]
        hints = [hint(key) for key in dict.fromkeys(keys) if key in active]
        while sum(width_of(pieces) for pieces, _ in hints + right) > width and hints:
            hints.pop()
        return hints, right


def _ago(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"
