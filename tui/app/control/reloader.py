"""Follows a collection as it changes, and opens saved explorations."""

from collections.abc import Callable
from dataclasses import replace

from repository.errors import AlphacutError
from repository.progress import Progress
from repository.store.marks import Mark
from tui.app import messages, saved
from tui.app.control.finder import Finder
from tui.app.control.grouper import Grouper
from tui.app.state.library import Target
from tui.app.state.snapshots import Snapshot, restore, snapshot_of
from tui.app.state.state import State
from tui.app.state.view import View


class Reloader:
    def __init__(self, state: State, changed: Callable[[], None], finder: Finder, grouper: Grouper) -> None:
        self._state, self._changed, self._finder, self._grouper = state, changed, finder, grouper

    def handle(self, message: messages.Reloading) -> None:
        state = self._state
        match message:
            case messages.Reopen(name):
                self._restore(lambda: saved.load(name), "Opening", fresh=False)
                state.display = replace(state.display, pane="groups", in_query=False)
            case messages.Refresh() if state.problem or not len(state.view.results):
                self._finder.search()
            case messages.Refresh():
                trail = list(state.trail)
                self._restore(lambda: [snapshot_of(view) for view in trail], "Refreshing", fresh=True)
            case messages.CheckCollection():
                self._check()
            case messages.ChangeCollection(name, title, work):
                self._change(Target("collection", name), title, work)

    def start_over(self, reason: str) -> None:
        """Forgets all of a collection that was deleted, and asks the one that now has its name, if any."""
        state = self._state
        state.jobs.cancel(*(lane for lane in state.jobs.running if lane != "upkeep"))
        state.library.close()
        state.undo, state.revision, state.updated = [], "", None
        state.jobs.tell(reason)
        self._finder.clear()
        if state.target.kind == "collection":
            self._finder.search()

    def _restore(self, load: Callable[[], list[Snapshot]], title: str, fresh: bool) -> None:
        state = self._state

        def work(progress: Progress) -> tuple[list[View], str, dict[str, Mark]]:
            snapshots = load()
            target = snapshots[0].request.target
            revision = state.library.revision(target)
            return restore(snapshots, state.library, progress, fresh=fresh), revision, state.library.marks(target)

        def done(found: tuple[list[View], str, dict[str, Mark]]) -> None:
            trail, state.revision, state.marks = found
            request = trail[0].request
            state.target, state.typed, state.exact, state.is_stale = request.target, request.query, request.exact, False
            self._grouper.show(trail)

        state.jobs.start("group", work, done, title=title)

    def _check(self) -> None:
        state, target = self._state, self._state.target
        if target.kind != "collection" or {"check", "group", "upkeep"} & state.jobs.running.keys():
            return
        searched, is_known = state.revision, state.updated is not None and not state.is_stale

        def work(_: Progress) -> tuple[str, float | None]:
            from repository.upkeep import status

            revision = state.library.revision(target)
            return revision, state.updated if is_known and revision == searched else status(target.name).updated

        def done(found: tuple[str, float | None]) -> None:
            if (state.target, state.revision) == (target, searched):
                before = state.is_stale, state.updated
                state.is_stale, state.updated = found[0] != searched, found[1]
                if (state.is_stale, state.updated) != before:
                    self._changed()

        state.jobs.start("check", work, done, failed=lambda _: None)  # a search says what is wrong

    def _change(self, target: Target, title: str, work: Callable[[Progress], object]) -> None:
        """Searching goes on meanwhile. At the end the collection is shown, unless the user has moved on."""
        state, view = self._state, self._state.view
        if "upkeep" in state.jobs.running:
            raise AlphacutError("A collection is already being changed. Wait for that, or stop it with Escape.")

        def change(progress: Progress) -> object:
            from search.embeddings.current import keep_current

            changes = work(progress)
            keep_current(target.name, progress)
            return changes

        def done(changes: object) -> None:
            if changes is not None:
                state.jobs.tell(f"{target.name}: {changes}")
                if state.view is view and len(state.trail) == 1 and not view.corrections:
                    self._finder.use(target, state.typed if state.target == target else "")
            state.updated = None
            self._changed()

        state.jobs.start("upkeep", change, done, title=title)
