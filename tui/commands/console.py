"""What the commands share: the two output streams, a progress bar, and the option that picks a collection."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from repository.progress import Progress
from tui.plain import plain

if TYPE_CHECKING:
    import rich.progress

CollectionName = Annotated[str, typer.Option("--collection", "-c", metavar="NAME", help="The collection to use.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def say(message: str) -> None:
    """Tells the user something, on stderr."""
    print(plain(message), file=sys.stderr)


class _Bars(Progress):
    def __init__(self) -> None:
        self.display: rich.progress.Progress | None = None
        self._tasks: dict[str, rich.progress.TaskID] = {}

    def step(self, task: str, done: int, total: int | None) -> None:
        if not sys.stderr.isatty():
            return
        if self.display is None:
            from rich import console, progress

            columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
            title = progress.TextColumn("{task.description}", markup=False)
            self.display = progress.Progress(
                title, *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
            )
            self.display.start()
        if task not in self._tasks:
            self._tasks[task] = self.display.add_task(plain(task), total=total)
        self.display.update(self._tasks[task], completed=done, total=total)

    def say(self, message: str) -> None:
        say(message)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Shows a bar for each task on stderr, where that is a terminal."""
    bars = _Bars()
    try:
        yield bars
    finally:
        if bars.display is not None:
            bars.display.stop()
