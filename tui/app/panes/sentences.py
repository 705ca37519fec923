"""Reads groups' telling sentences in the background, for a pane that shows them."""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

from search.groups import Group
from tui.app.state.jobs import Jobs
from tui.plain import line

_PAUSE = 0.08  # seconds on a group before its documents are read, so that skimming the tree reads none


class Sentences:
    def __init__(self, jobs: Jobs, lane: str, redraw: Callable[[], None]) -> None:
        self._jobs, self._lane, self._redraw = jobs, lane, redraw
        self._known: WeakKeyDictionary[Group, str] = WeakKeyDictionary()
        self._awaited: Sequence[Group] = ()

    def of(self, group: Group | None) -> str:
        """In quotation marks. Empty until it has been read, and for a group that has none."""
        return self._known.get(group, "") if group else ""

    def fetch(self, groups: Sequence[Group]) -> None:
        wanted = [group for group in groups if group not in self._known]

        def read(_: object) -> list[str]:
            return [f"“{line(group.sentence.text)}”" if group.sentence else "" for group in wanted]

        def done(sentences: list[str]) -> None:
            self._known.update(zip(wanted, sentences, strict=True))
            self._redraw()

        if wanted and wanted != self._awaited:
            self._awaited = wanted
            self._jobs.start(self._lane, read, done, delay=_PAUSE)
