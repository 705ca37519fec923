"""The query box, with its history."""

import json
from contextlib import suppress
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input

from repository.catalog import data_folder
from repository.errors import AlphacutError
from tui.exports.formats import write_whole
from tui.plain import line

MAX_REMEMBERED = 200


class QueryBox(Input):
    NAME = "Query"
    HINTS = "enter", "up", "down"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Search", tooltip="Search for the words as they stand, and go to the groups"),
        Binding("up", "recall(-1)", "History", tooltip="An earlier query"),
        Binding("down", "recall(1)", "Results", tooltip="A later query, or go to the groups"),
        Binding("?", "help", "Help", tooltip="Show the help, if the box is empty", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._history = _remembered()
        self._back = 0
        self._draft = ""

    def put(self, text: str) -> None:
        """Shows a query that is already being answered."""
        if text != self.value:
            with self.prevent(Input.Changed):
                self.value = line(text)
            self.cursor_position = len(self.value)

    def remember(self) -> None:
        self._back = 0
        if query := self.value.strip():
            self._history = [*(each for each in _remembered() if each != query), query][-MAX_REMEMBERED:]
            with suppress(OSError, AlphacutError):  # searching goes on where nothing can be written
                data_folder().mkdir(0o700, parents=True, exist_ok=True)
                write_whole(data_folder() / "history.json", json.dumps({"format": 1, "queries": self._history}))

    async def action_recall(self, by: int) -> None:
        if not self._back:
            self._draft = self.value
        earlier = [each for each in self._history if each != self._draft.strip()]
        if self._back - by < 0:
            await self.run_action("screen.do('groups')")
        elif self._back - by <= len(earlier):
            self._back -= by
            self.value = earlier[-self._back] if self._back else self._draft
            self.cursor_position = len(self.value)

    def on_focus(self) -> None:
        self._back = 0

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """No query starts with a question mark, so in an empty box it asks for help."""
        return action != "help" or not self.value

    async def action_help(self) -> None:
        await self.run_action("screen.do('show_help')")


def _remembered() -> list[str]:
    try:
        return [line(query) for query in json.loads((data_folder() / "history.json").read_bytes())["queries"]]
    except (OSError, ValueError, LookupError, TypeError):
        return []
