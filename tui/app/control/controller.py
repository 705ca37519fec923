"""Takes every message, passes it to the part of the controller that handles its kind, and has the screen redrawn."""

from collections.abc import Callable
from dataclasses import replace

from repository.errors import AlphacutError
from search.options import Options
from tui.app import messages
from tui.app.control.cutter import Cutter
from tui.app.control.finder import Finder
from tui.app.control.grouper import Grouper
from tui.app.control.marking import MarkChange
from tui.app.control.reloader import Reloader
from tui.app.state.jobs import Job, Jobs
from tui.app.state.library import Library, Target
from tui.app.state.state import State
from tui.settings import Settings


class Controller:
    def __init__(
        self,
        target: Target,
        options: Options,
        limit: int | None,
        settings: Settings,
        tell: Callable[[str], None],
        complain: Callable[[str], None],
        *,
        has_colour: bool,
    ) -> None:
        jobs = Jobs(tell, complain, lambda reason: self._reloader.start_over(reason))
        library = Library(Job("", tell), settings.contact)
        self.state = state = State(target, options, limit, settings, jobs, library, has_colour)
        self._redraw: Callable[[], None] = lambda: None
        self._perform: Callable[[messages.Effect], None] = lambda _: None
        self._cutter = Cutter(state, self._changed)
        self._grouper = Grouper(state, self._changed, self._cutter)
        self._finder = Finder(state, self._changed, self._grouper)
        self._reloader: Reloader = Reloader(state, self._changed, self._finder, self._grouper)

    def attach(self, redraw: Callable[[], None], perform: Callable[[messages.Effect], None]) -> None:
        """Connects the screen, which draws the state and performs the messages that need a terminal."""
        self._redraw, self._perform = redraw, perform

    def post(self, message: messages.Message | None) -> None:
        """Handles a message before it returns. Through a queue, a quick second key would act on a stale selection."""
        if message is not None:
            with self.state.jobs.guarded():
                self._handle(message)
                if not isinstance(message, messages.CheckCollection):  # its answer comes later
                    self._changed()

    def end(self) -> None:
        self.state.jobs.cancel(*self.state.jobs.running)
        self.state.library.close()

    def _handle(self, message: messages.Message) -> None:
        state = self.state
        match message:
            case messages.Focus("query"):
                state.display = replace(state.display, in_query=True)
            case messages.Focus(pane) if pane != "query":
                state.display = replace(state.display, pane=pane, in_query=False)
            case messages.SetDisplay(display):
                state.display = display
            case messages.StartJob(lane, title, work):
                state.jobs.start(lane, work, state.jobs.tell, title=title)
            case messages.StopJob(lane, notice):
                state.jobs.cancel(lane)
                state.jobs.tell(notice)
            case messages.BanWords(words):
                self._ban(words)
            case messages.ChangeMarks():
                MarkChange(state, message, self._changed).start()
            case messages.Undo():
                if not state.undo:
                    raise AlphacutError("There is nothing to undo.")
                change, take_back = state.undo.pop()
                take_back()
                state.jobs.tell(f"Undone: {change}.")
            case _ if isinstance(message, messages.Finding):
                self._finder.handle(message)
            case _ if isinstance(message, messages.Reloading):
                self._reloader.handle(message)
            case _ if isinstance(message, messages.Grouping):
                self._cutter.handle(message)
            case _ if isinstance(message, messages.Effect):
                self._perform(message)

    def _ban(self, words: tuple[str, ...]) -> None:
        state, before = self.state, self.state.options.ignore
        state.undo.append(
            ("the change of banned words", lambda: self._grouper.regroup(replace(state.options, ignore=before)))
        )
        self._grouper.regroup(replace(state.options, ignore=words))

    def _changed(self) -> None:
        state = self.state
        if state.display.pane not in state.panes:
            state.display = replace(state.display, pane="groups")
        self._redraw()
