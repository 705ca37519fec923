"""The app's one screen: the query box above the panes, and the way from a key to its action."""

import inspect
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input, Static

from repository.counting import counted
from search.options import Scale
from tui.app.keys import BY_NAME
from tui.app.lines import shortened
from tui.app.panels import Panels
from tui.app.panes.bars import KeyBar, StatusBar
from tui.app.panes.pane import Pane
from tui.app.panes.query import QueryBox
from tui.app.sources import Source
from tui.app.state import State
from tui.plain import line
from tui.settings import Settings

_TYPING_PAUSE = 0.12
_EMPTY_PAUSE = 0.7  # an emptied box is usually about to be filled, and the overview is the slowest answer
_PLACEHOLDERS = {"collection": "Type to search", "web": "Type a query, then press Enter", "file": ""}


class Explorer(Screen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [action.binding for action in BY_NAME.values()]
    AUTO_FOCUS = ""

    def __init__(self, state: State, settings: Settings, begin: Callable[["Explorer"], object]) -> None:
        super().__init__()
        self.state: State = state
        self.settings, self._begin = settings, begin
        self.box, self.panels = QueryBox(), Panels(state)
        self._notes = Static(id="notes")
        self._updated: float | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield Static(id="source")
            yield self.box
            yield Static(id="freshness")
        yield StatusBar(self.state)
        yield self._notes
        yield self.panels
        yield KeyBar(self.state)

    def on_mount(self) -> None:
        self.state.changed = self.update
        self.set_interval(30, self._show_freshness)
        self._show_source()
        self.update()
        self._begin(self)

    def on_unmount(self) -> None:
        self.state.end()

    def update(self) -> None:
        state, view = self.state, self.state.view
        notes = Content(line(state.problem or " ".join(view.exploration.notes if len(view.results) else ())))
        if notes != self._notes.content:
            self._notes.update(notes)
            self._notes.display = bool(notes)
            self._notes.set_class(bool(state.problem), "problem")
        had_focus = self.panels.current.has_focus
        self.panels.update()
        if had_focus:
            self.set_focus(self.panels.current, scroll_visible=False)
        for bar in self.query("Bar"):
            bar.refresh()

    def use(self, source: Source, query: str | None = None) -> None:
        """Turns to a source. A web engine is sent nothing until the user presses Enter."""
        self.state.source = source
        self.state.options = replace(self.state.options, scale=Scale.STANDARD)  # only a table has a scale
        self._show_source()
        if query is not None:
            self.box.put(query)
        if source.kind == "collection":
            self.state.ask(self.box.value)
        else:
            self.state.clear()
        self.go(self.panels.groups if source.kind == "collection" and self.box.value else self.box)

    def reopen(self, name: str) -> None:
        def done() -> None:
            self._show_source()
            self.box.put(self.state.request.query)

        self.state.reopen(name, done)
        self.go(self.panels.groups)

    def go(self, widget: Pane | QueryBox) -> None:
        """Gives a widget the focus, and a place on the screen if it has none."""
        if isinstance(widget, Pane):
            self.panels.current = widget
            self.panels.update()
        self.set_focus(widget, scroll_visible=False)

    def check_freshness(self) -> None:
        source = self.state.source

        def read(_: object) -> float | None:
            from repository.upkeep import status

            return status(source.name).updated if source.kind == "collection" else None

        def done(updated: float | None) -> None:
            self._updated = updated
            self._show_freshness()

        self.state.jobs.start("freshness", read, done, failed=lambda _: done(None))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "do" or bool(BY_NAME[str(parameters[0])].applies(self))

    def action_do(self, name: str) -> None:
        async def finish(rest: Awaitable[object]) -> None:
            with self.state.jobs.guarded():
                await rest

        with self.state.jobs.guarded():
            if inspect.isawaitable(rest := BY_NAME[name].run(self)):
                self.run_worker(finish(rest))

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value == "/":  # the key that leads here, pressed from habit
            self.box.put("")
        elif self.state.source.kind == "collection":
            self.state.ask(event.value, typing=True, delay=_TYPING_PAUSE if event.value.strip() else _EMPTY_PAUSE)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.box.remember()
        self.state.ask(event.value)
        self.go(self.panels.groups)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Pane) and event.widget is self.focused:
            self.panels.current = event.widget
        self.update()

    def on_click(self, event: events.Click) -> None:
        if event.widget and (name := {"source": "switch_source", "freshness": "update"}.get(event.widget.id or "")):
            self.call_later(self.run_action, f"do('{name}')")

    def _show_source(self) -> None:
        source = self.state.source
        self.query_one("#source", Static).update(Content(f"{shortened(line(source.title), 24)} ▾"))
        self.box.placeholder, self.box.disabled = _PLACEHOLDERS[source.kind], source.kind == "file"
        self.check_freshness()

    def _show_freshness(self) -> None:
        text = "" if self._updated is None else f"updated {_ago(time.time() - self._updated)}"
        self.query_one("#freshness", Static).update(text)


def _ago(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"
