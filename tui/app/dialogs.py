"""The dialogs that ask for one thing: a line of text, or a choice from a list."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.suggester import Suggester
from textual.widgets import Input, OptionList, Static

from repository.errors import AlphacutError
from tui.plain import line, plain

_Answer = TypeVar("_Answer")
_PAGE_OPTIONS = 8


def _turn_page(options: OptionList, pages: int) -> None:
    """Textual's own paging raises KeyError for a list that is filled but not yet laid out."""
    if options.option_count:
        wanted = (options.highlighted or 0) + pages * _PAGE_OPTIONS
        options.highlighted = min(max(wanted, 0), options.option_count - 1)


class _ClosesOnce(Screen[_Answer]):
    """Ignores a second request to close, which would close the screen behind it."""

    def dismiss(self, result: _Answer | None = None) -> AwaitComplete:
        return super().dismiss(result) if self.app.screen_stack[-1:] == [self] else AwaitComplete.nothing()


class Commands(CommandPalette, _ClosesOnce[None]):
    """Textual's command palette."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("pageup", "page(-1)"), Binding("pagedown", "page(1)")]

    def action_page(self, pages: int) -> None:
        _turn_page(self.query_one(OptionList), pages)


class Dialog(ModalScreen[_Answer | None], _ClosesOnce[_Answer | None]):
    """Gives None when it is cancelled, by Escape or a click outside it."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", "Cancel")]

    def frame(self, title: str, keys: str) -> Vertical:
        box = Vertical(classes="dialog")
        box.border_title, box.border_subtitle = Content(line(title)), Content(keys)
        return box

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss(None)


class ChoiceList(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down"),
        Binding("k", "cursor_up"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
    ]

    def action_page(self, pages: int) -> None:
        _turn_page(self, pages)


class Choose(Dialog[int]):
    """Gives the index of the chosen row. A row is a name and a remark."""

    KEYS = "enter chooses · esc cancels"

    def __init__(self, title: str, rows: Sequence[tuple[str, str]], current: int = 0) -> None:
        super().__init__()
        self._question, self._rows, self._current = title, rows, current

    def compose(self) -> ComposeResult:
        widest = max(len(name) for name, _ in self._rows) + 2
        with self.frame(self._question, self.KEYS):
            choices = ChoiceList(
                *(Content.assemble(line(name).ljust(widest), (line(remark), "dim")) for name, remark in self._rows)
            )
            choices.highlighted = self._current
            yield choices

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class ChooseOrDelete(Choose):
    KEYS = "enter opens · d deletes · esc cancels"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("d,delete", "delete")]
    deletes = False
    """Whether the row was chosen to be deleted."""

    def action_delete(self) -> None:
        self.deletes = True
        self.dismiss(self.query_one(ChoiceList).highlighted)


class Ask(Dialog[str]):
    """Gives a line of text. With `edits`, typing adds to the value and does not replace it, and it may be emptied."""

    def __init__(self, title: str, advice: str, value: str = "", *, paths: bool = False, edits: bool = False) -> None:
        super().__init__()
        self._question, self._advice, self._value, self._paths, self._edits = title, advice, value, paths, edits

    def compose(self) -> ComposeResult:
        suggester = _PathSuggester() if self._paths else None
        with self.frame(self._question, f"{'→ completes · ' * self._paths}enter accepts · esc cancels"):
            yield Static(Content(line(self._advice)))
            value = plain(self._value).replace("\n", " ")
            box = Input(value, suggester=suggester, select_on_focus=not self._edits, compact=True)
            box.cursor_position = len(value)
            yield box

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(text if (text := event.value.strip()) or self._edits else None)


def typed_path(typed: str) -> Path:
    """A path as people type or drop it: perhaps in quotes, perhaps from their home folder."""
    try:
        return Path(typed.strip("'\"")).expanduser()
    except RuntimeError:
        raise AlphacutError(f"There is no home folder for {typed}.") from None


class _PathSuggester(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        folder, start = os.path.split(value)
        with suppress(OSError, RuntimeError, ValueError):
            names = (each.name for each in Path(folder).expanduser().iterdir() if start and each.name.startswith(start))
            if name := min(names, default=""):
                return value + line(name)[len(start) :] + os.sep * Path(folder, name).expanduser().is_dir()
        return None
