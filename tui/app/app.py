"""The Textual application: themes, messages and the command palette around the explorer."""

import gc
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from textual.app import SystemCommand
from textual.screen import Screen

from search.options import Options
from tui.app.control.controller import Controller
from tui.app.dialogs import Commands
from tui.app.drawing.palette import THEMES
from tui.app.explorer import Explorer
from tui.app.keys import BY_NAME
from tui.app.messages import Message
from tui.app.state.library import Target
from tui.app.typeahead import TypeaheadApp
from tui.plain import line
from tui.settings import Settings


class Alphacut(TypeaheadApp):
    TITLE = "alphacut"
    CSS_PATH = Path(__file__).with_name("app.tcss")

    def __init__(self, target: Target, options: Options, limit: int | None, settings: Settings, first: Message) -> None:
        """`first` is posted once the screen is up."""
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)  # or Textual paints in greys
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = settings.theme
        controller = Controller(
            target, options, limit, settings, self._tell, self._complain, has_colour=not self.no_color
        )
        self.state, self.explorer = controller.state, Explorer(controller, first)

    def on_mount(self) -> None:
        # The modules' objects never die, and walking them in each full collection costs several frames.
        gc.freeze()

    def get_default_screen(self) -> Screen[None]:
        return self.explorer

    def get_system_commands(self, screen: Screen[object]) -> Iterator[SystemCommand]:
        for name, action in BY_NAME.items():
            if screen is self.explorer and name != "palette" and action.applies(self.state):
                key = self.get_key_display(action.binding.with_key(action.keys.split(",")[0]))
                yield SystemCommand(
                    action.about, f"key: {key}".replace("[", r"\["), partial(self.explorer.action_do, name)
                )

    def action_command_palette(self) -> None:
        if self.screen is self.explorer:
            self.push_screen(Commands())

    def _tell(self, message: str) -> None:
        self.notify(line(message), markup=False)

    def _complain(self, message: str) -> None:
        self.notify(line(message), title="That did not work", severity="error", timeout=10, markup=False)
