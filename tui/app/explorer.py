"""The app's one screen. It posts the messages of keys, draws the state, and performs what needs a terminal."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from tui.app.control.controller import Controller
from tui.app.help import Help
from tui.app.keys import BY_NAME
from tui.app.messages import AppCommand, CheckCollection, Effect, Focus, Message, Prompt, Search, StepHit
from tui.app.originals import Opener
from tui.app.panels import Panels
from tui.app.panes.bars import Bar, Freshness, KeyBar, StatusBar, TargetButton
from tui.app.panes.pane import Pane
from tui.app.panes.query import QueryBox
from tui.plain import line

_CHECK_INTERVAL = 2  # seconds between looks at whether the collection has changed
_PLACEHOLDERS = {"collection": "Type to search", "web": "Type a query, then press Enter", "file": ""}


class Explorer(Screen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [action.binding for action in BY_NAME.values()]
    AUTO_FOCUS = ""

    def __init__(self, controller: Controller, first: Message) -> None:
        super().__init__()
        self._controller, self._first = controller, first
        self.state, self.post = controller.state, controller.post
        self.box, self.panels = QueryBox(), Panels(self.state, self.post)
        self._notes = Static(id="notes")
        self._opener = Opener(self.state.jobs)
        # What was last taken from the state. The user may have typed or clicked since, unknown to the state.
        self._typed = ""
        self._focus: Widget | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield TargetButton(self.state, self.post)
            yield self.box
            yield Freshness(self.state, self.post)
        yield StatusBar(self.state, self.post)
        yield self._notes
        yield self.panels
        yield KeyBar(self.state, self.post)

    def on_mount(self) -> None:
        self._controller.attach(self.update, self._perform)
        self.set_interval(_CHECK_INTERVAL, lambda: self.post(CheckCollection()))
        self.post(self._first)

    def on_unmount(self) -> None:
        self._controller.end()
        self._opener.close()

    def update(self) -> None:
        state, view = self.state, self.state.view
        notes = Content(line(state.problem or " · ".join(view.exploration.notes if len(view.results) else ())))
        if notes != self._notes.content:
            self._notes.update(notes)
            self._notes.display = bool(notes)
            self._notes.set_class(bool(state.problem), "problem")
        self.box.placeholder, self.box.disabled = _PLACEHOLDERS[state.target.kind], state.target.kind == "file"
        if state.typed != self._typed:
            self._typed = state.typed
            self.box.put(state.typed)
        self.panels.update()
        if (focus := self.box if state.display.in_query else self.panels.current) is not self._focus:
            self._focus = focus
            self.set_focus(focus, scroll_visible=False)
        for bar in self.query(Bar):
            bar.update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "do" or bool(BY_NAME[str(parameters[0])].applies(self.state))

    def action_do(self, name: str) -> None:
        if (action := BY_NAME[name]).applies(self.state):  # the state may have changed while the palette was open
            with self.state.jobs.guarded():
                self.post(action.run(self.state))

    def on_input_changed(self) -> None:
        if self.box.value == "/":  # the key that leads here, pressed from habit
            self.box.put("")
        elif self.box.value != self.state.typed:
            self.post(Search(self.box.value, typing=True))

    def on_input_submitted(self) -> None:
        self.box.remember()
        self.post(Search(self.box.value))
        self.post(Focus("groups"))

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused and event.widget is not self._focus:
            self.post(Focus(event.widget.SLOT if isinstance(event.widget, Pane) else "query"))

    def _perform(self, effect: Effect) -> None:
        app, state, preview = self.app, self.state, self.panels.preview
        match effect:
            case Prompt(dialog):
                app.push_screen(dialog, lambda answer: self._answered(effect, answer))
            case StepHit(by) if preview in self.panels.showing:
                preview.step_hit(by)
            case StepHit():
                self.post(Focus("preview"))
            case AppCommand("browse" | "edit" as name):
                self._opener.open(
                    app,
                    state.reading,
                    preview.position if preview in self.panels.showing else None,
                    in_editor=name == "edit",
                )
            case AppCommand("copy") if state.entry:
                app.copy_to_clipboard(location := line(state.entry.location or state.entry.id))
                state.jobs.tell(f"Copied {location}")
            case AppCommand("theme"):
                app.theme = "light" if app.theme == "dark" else "dark"
            case AppCommand("commands"):
                app.action_command_palette()
            case AppCommand("help"):
                app.push_screen(Help())
            case AppCommand("quit"):
                app.exit()

    def _answered(self, prompt: Prompt, answer: object) -> None:
        if answer is not None:
            with self.state.jobs.guarded():
                self.post(prompt.then(answer))
