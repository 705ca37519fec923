"""What the app is exploring, and the slow steps that change it: asking, cutting, opening and narrowing."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from repository.progress import Progress
from search.exploration import explore
from search.options import Method, Options, limit_of
from search.query.result_set import ResultSet, results_of_documents
from tui.app import saved
from tui.app.jobs import Job, Jobs
from tui.app.places import Cut, TreeNode, cut_of
from tui.app.sources import Library, Request, Source
from tui.app.view import View


class State:
    """Lives in the app's thread. It calls `changed` whenever there is something new to draw."""

    def __init__(
        self,
        source: Source,
        options: Options,
        limit: int | None,
        tell: Callable[[str], None],
        complain: Callable[[str], None],
    ) -> None:
        """`limit` is the one that the user asked for, if any, with 0 for all."""
        self.source = source
        """What the next query goes to."""
        self.request = Request(source)
        """What the documents on show came from."""
        self.options, self._limit = options, limit
        self.tell, self.complain = tell, complain
        self.changed: Callable[[], None] = lambda: None
        self.jobs = Jobs(tell, complain)
        self.trail = [self._blank()]
        """The whole result, then each narrowing of it."""
        self.seconds: float | None = None
        """How long the last grouping took."""
        self.problem = ""
        """Why the query in the box has no results of its own."""
        self._library = Library(Job("", tell))

    @property
    def view(self) -> View:
        return self.trail[-1]

    def ask(self, query: str, *, typing: bool = False, delay: float = 0) -> None:
        self.fetch(Request(self.source, query, limit_of(self._limit, query), typing), delay)

    def fetch(self, request: Request, delay: float = 0) -> None:
        self._group(partial(self._library.results, request), [], request=request, delay=delay, failed=self._refuse)

    def take(self, results: ResultSet) -> None:
        """Shows documents that came from a file."""
        self._group(lambda _: results, [], request=Request(self.source, results.query), failed=self._refuse)

    def clear(self) -> None:
        self.jobs.cancel("group")
        self._show(Request(self.source), [self._blank()], None)

    def regroup(self, options: Options) -> None:
        """The same documents under other options."""
        view = self.view
        self._group(lambda _: view.results, self.trail[:-1], view.crumb, options)

    def narrow(self, documents: np.ndarray, crumb: str) -> None:
        results = self.view.results
        self._group(lambda _: replace(results.subset(documents), notes=()), self.trail, crumb)

    def back(self, steps: int = 1) -> None:
        self.jobs.cancel("group")
        self._show(self.request, self.trail[:-steps], None)

    def reopen(self, name: str, then: Callable[[], object]) -> None:
        def done(found: saved.Saved) -> None:
            self.source = found.request.source
            self._show(found.request, found.trail, None)
            then()

        self.jobs.start("group", partial(saved.load, name, self._library), done, title="Opening")

    def set_alpha(self, alpha: float) -> None:
        if alpha != self.view.alpha:
            self.view.alpha = alpha
            self._recut()

    def open(self, place: TreeNode, *, enter: bool = False) -> None:
        """Splits a group and, with `enter`, selects its largest child."""
        view, is_flat = self.view, self.view.exploration.options.method == Method.SOM

        def done() -> None:
            if place.key not in view.cut.places:
                return
            if not (inside := view.cut.inside(view.cut.places[place.key])):
                view.opened.discard(place.key)
                self.tell(f"The documents of “{place.label}” are too alike to split.")
            elif enter:
                view.select(inside[0])

        if place.opens:
            view.opened.add(place.key)
            self._recut(done)
        elif place.group:
            self.tell(f"“{place.label}” cannot be split." + " For maps in cells, use hsom." * is_flat)

    def close(self, place: TreeNode) -> None:
        self.view.opened.discard(place.key)
        self._recut()

    def end(self) -> None:
        self.jobs.cancel(*self.jobs.running)
        self._library.close()

    def _blank(self) -> View:
        return View(cut_of(explore(results_of_documents([]), Options())))

    def _group(
        self,
        find: Callable[[Progress], ResultSet],
        above: list[View],
        crumb: str = "",
        options: Options | None = None,
        *,
        request: Request | None = None,
        delay: float = 0,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        # An α is a level of one relation, and means nothing for other documents. Only the first grouping takes it.
        chosen, source = options or self.options, request or self.request

        def work(progress: Progress) -> tuple[View, float]:
            start = time.perf_counter()
            results = find(progress)
            progress.step("Grouping", 0, None)
            return View(
                cut_of(explore(results, chosen, progress, self._library.collection(source.source))), crumb
            ), time.perf_counter() - start

        def done(result: tuple[View, float]) -> None:
            result[0].by_relevance = self.view.by_relevance
            self._show(source, [*above, result[0]], result[1])

        title = "Searching" if request and request.source.kind != "file" else "Grouping"
        self.jobs.start("group", work, done, failed=failed, title=title, delay=delay)

    def _show(self, request: Request, trail: list[View], seconds: float | None) -> None:
        self.jobs.cancel("cut", "ahead")
        self.request, self.trail, self.seconds, self.problem = request, trail, seconds, ""
        self.view.alpha = self.view.exploration.alpha
        if len(self.view.results):
            self.options = replace(self.view.exploration.options, alpha=None)
        self.changed()
        self._look_ahead()

    def _refuse(self, problem: str) -> None:
        self.problem = problem
        self.changed()

    def _recut(self, then: Callable[[], None] = lambda: None) -> None:
        view = self.view
        exploration, alpha, opened = view.exploration, view.alpha, set(view.opened)

        def work(progress: Progress) -> Cut:
            moved = exploration if alpha is None or alpha == exploration.alpha else exploration.at(alpha)
            return cut_of(moved, opened, progress)

        def done(cut: Cut) -> None:
            view.recut(cut)
            then()
            self.changed()
            self._look_ahead()

        self.jobs.cancel("ahead")
        self.jobs.start("cut", work, done, title="Splitting")

    def _look_ahead(self) -> None:
        """Names the groups of the nearest cuts while the user reads, so that moving α has only to draw."""
        exploration = self.view.exploration
        alphas = [alpha for alpha, _ in exploration.steps]
        here = step_at(alphas, exploration.alpha or 0)

        def work(progress: Progress) -> None:
            for step in (here + 1, here - 1, here + 2, here - 2):
                progress.step("", 0, None)
                if 0 <= step < len(alphas):
                    exploration.at(alphas[step])

        self.jobs.start("ahead", work, delay=0.12)


def step_at(alphas: list[float], alpha: float) -> int:
    """Which of the slider's steps an α falls on."""
    return max(0, int(np.searchsorted(alphas, alpha, "right")) - 1)
