"""Groups documents in a job, and makes the result the last step of the trail."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from repository.progress import Progress
from search.corrections import Correction, corrected
from search.exploration import explore
from search.options import Options
from search.query.result_set import ResultSet
from tui.app.control.cutter import Cutter
from tui.app.state.library import Request
from tui.app.state.nodes import first_cut
from tui.app.state.state import State
from tui.app.state.view import View


@dataclass(frozen=True)
class NextView:
    """How to make a view, and where in the trail it goes."""

    find: Callable[[Progress], ResultSet]
    above: list[View]
    request: Request
    crumb: str = ""
    is_subset: bool = False
    options: Options | None = None
    """None for those in force."""
    corrections: tuple[Correction, ...] = ()
    select: str = ""
    """The key of a document."""
    keeps_order: bool = True


class Grouper:
    def __init__(self, state: State, changed: Callable[[], None], cutter: Cutter) -> None:
        self._state, self._changed, self._cutter = state, changed, cutter

    def group(self, plan: NextView, *, delay: float = 0, started: float | None = None) -> None:
        """`started` is when the search for these documents began, if it has."""
        state, options, start = self._state, plan.options or self._state.options, started or time.perf_counter()

        def work(progress: Progress) -> View:
            results = plan.find(progress)
            progress.step("Grouping", 0, None)
            exploration = explore(results, options, progress, state.library.collection(plan.request.target))
            cut = first_cut(corrected(exploration, plan.corrections), progress)
            return View(cut, plan.request, plan.crumb, is_subset=plan.is_subset)

        def done(view: View) -> None:
            view.corrections = plan.corrections
            view.sort(state.view.order if plan.keeps_order else view.order)
            if view.identity == state.view.identity:  # the user may have begun to read
                view.document = state.view.document
            elif plan.select in (keys := [entry.key for entry in view.results.entries]):
                view.document = keys.index(plan.select)
            self.show([*plan.above, view], time.perf_counter() - start)

        state.jobs.start("group", work, done, failed=None if plan.above else self.refuse, title="Grouping", delay=delay)

    def regroup(self, options: Options) -> None:
        """Groups the same documents under other options."""
        state, view = self._state, self._state.view
        if len(view.results):
            same = view.request, view.crumb, view.is_subset
            self.group(NextView(lambda _: view.results, state.trail[:-1], *same, options, view.corrections))
        else:
            state.options = options

    def show(self, trail: list[View], seconds: float | None = None) -> None:
        state = self._state
        if trail[-1].identity != state.view.identity:
            state.jobs.cancel("conversation")
            state.conversation = None
        state.trail, state.seconds, state.problem = trail, seconds, ""
        if state.view.exploration.groups:
            # An α is a level of one relation, and means nothing for other documents. Only the first grouping takes it.
            state.options = replace(state.view.exploration.options, alpha=None)
        self._changed()
        self._cutter.look_ahead()

    def refuse(self, problem: str) -> None:
        self._state.problem = problem
        self._changed()
