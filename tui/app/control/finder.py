"""Changes which documents are on show: searches, narrows and goes back, and groups what it finds."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from repository.progress import Progress
from repository.store.marks import Mark
from search.corrections import Correction, corrected
from search.exploration import explore
from search.facets import Facet
from search.options import Options, Scale, limit_of
from search.query.result_set import ResultSet
from search.threads import conversation
from tui.app import messages
from tui.app.control.cutter import Cutter
from tui.app.state.library import Request, Target
from tui.app.state.nodes import ALL, TreeNode, cut_of, first_cut
from tui.app.state.state import State, empty_view, ungrouped
from tui.app.state.view import Conversation, View

# Seconds after a key before a search starts.
_TYPING_PAUSE = 0.04
_SHORT_PREFIX_PAUSE = 0.25  # one or two letters match a large part of the collection
_EMPTY_PAUSE = 0.7  # an emptied box is usually about to be filled, and the overview is the slowest answer
_LIST_FIRST_PAUSE = 0.03  # lets the list be drawn before grouping takes the processor


class Finder:
    def __init__(self, state: State, changed: Callable[[], None], cutter: Cutter) -> None:
        self._state, self._changed, self._cutter = state, changed, cutter

    def handle(self, message: messages.Finding) -> None:
        state, view = self._state, self._state.view
        match message:
            case messages.Search(query, typing, exact):
                state.typed, state.exact = query, state.exact if exact is None else exact
                if state.target.kind == "collection" or not typing:
                    self.search(typing)
            case messages.UseTarget(target, query):
                self.use(target, query)
            case messages.UseResults(results):
                state.typed = results.query
                self._group(lambda _: results, [], partial(View, request=Request(state.target, results.query)))
            case messages.Fetch(request, step, crumb, select):
                make = partial(View, request=request, crumb=crumb)
                self._group(partial(state.library.results, request), state.trail[:step], make, select=select)
            case messages.Narrow(documents, crumb):
                make = partial(View, request=view.request, crumb=crumb, is_subset=True)
                self._group(lambda _: replace(view.results.subset(documents), notes=()), state.trail, make)
            case messages.NarrowToValue(field, value, crumb, node):
                self._narrow_to_value(field, value, crumb, node)
            case messages.OpenConversation():
                state.jobs.start("conversation", partial(_conversation, view), self._converse, title="Reading")
            case messages.Regroup(options):
                self.regroup(options)
            case messages.Back(0):
                state.conversation = None
            case messages.Back(steps):
                state.jobs.cancel("group")
                self.show(state.trail[:-steps])

    def use(self, target: Target, query: str) -> None:
        """Turns to a collection or an engine. An engine is sent nothing until the user presses Enter."""
        state = self._state
        state.target, state.typed, state.updated = target, query, None
        state.options = replace(state.options, scale=Scale.STANDARD)  # only a table has a scale
        state.display = replace(state.display, pane="groups", in_query=target.kind != "collection" or not query)
        if target.kind == "collection":
            self.search()
        else:
            self.clear()

    def search(self, typing: bool = False) -> None:
        """Answers the query in the box. Its ranked list shows first, and its groups when they are made."""
        state, query = self._state, self._state.typed
        request = Request(state.target, query, limit_of(state.limit, query), typing, state.exact)
        options, start = state.options, time.perf_counter() + _pause(request)

        def work(progress: Progress) -> tuple[View, str, dict[str, Mark]]:
            revision = state.library.revision(request.target)
            results = state.library.results(request, progress)
            listed = ungrouped(results, options, state.library.collection(request.target))
            return View(cut_of(listed), request), revision, state.library.marks(request.target)

        def done(found: tuple[View, str, dict[str, Mark]]) -> None:
            view, state.revision, state.marks = found
            state.is_stale = False
            if query.strip():  # an overview has no ranking to show
                self._take_order(view)
                self.show([view])
            make = partial(View, request=request)
            self._group(lambda _: view.results, [], make, delay=_LIST_FIRST_PAUSE, start=start)

        state.jobs.start("group", work, done, failed=self._refuse, title="Searching", delay=_pause(request))

    def regroup(self, options: Options) -> None:
        """Groups the same documents under other options."""
        state, view = self._state, self._state.view
        if not len(view.results):
            state.options = options
            return
        make = partial(View, request=view.request, crumb=view.crumb, is_subset=view.is_subset)
        self._group(lambda _: view.results, state.trail[:-1], make, options, view.corrections)

    def clear(self) -> None:
        self._state.jobs.cancel("group")
        self._state.marks = {}
        self.show([empty_view(self._state.target)])

    def show(self, trail: list[View], seconds: float | None = None) -> None:
        state = self._state
        state.jobs.cancel(*["conversation"] * (trail[-1].identity != state.view.identity))
        state.trail, state.seconds, state.problem, state.conversation = trail, seconds, "", None
        if state.view.exploration.groups:
            # An α is a level of one relation, and means nothing for other documents. Only the first grouping takes it.
            state.options = replace(state.view.exploration.options, alpha=None)
        self._changed()
        self._cutter.look_ahead()

    def _group(
        self,
        find: Callable[[Progress], ResultSet],
        above: list[View],
        make_view: partial[View],
        options: Options | None = None,
        corrections: tuple[Correction, ...] = (),
        *,
        select: str = "",
        delay: float = 0,
        start: float | None = None,
    ) -> None:
        """Shows the groups of what `find` gives, as the step after those `above`."""
        state, chosen, started = self._state, options or self._state.options, start or time.perf_counter()

        def work(progress: Progress) -> View:
            results = find(progress)
            progress.step("Grouping", 0, None)
            collection = state.library.collection(make_view.keywords["request"].target)
            exploration = corrected(explore(results, chosen, progress, collection), corrections)
            return make_view(first_cut(exploration, progress))

        def done(view: View) -> None:
            before, reading = state.view, state.conversation
            view.corrections = corrections
            self._take_order(view)
            if is_same := view.results is before.results:
                view.document = before.document
            elif select:
                view.document = next(
                    (at for at, each in enumerate(view.results.entries) if each.key == select), view.document
                )
            self.show([*above, view], time.perf_counter() - started)
            if is_same and reading:
                state.conversation = reading
                self._changed()

        state.jobs.start("group", work, done, failed=None if above else self._refuse, title="Grouping", delay=delay)

    def _narrow_to_value(self, field: str, value: str, crumb: str, node: TreeNode) -> None:
        state, view = self._state, self._state.view

        def find(_: Progress) -> ResultSet:
            facet, entries = Facet(view.exploration.reader, field), view.results.entries
            members = node.members if node.key != ALL else np.arange(view.results.full_count or len(entries))
            return replace(
                view.results.subset([at for at in members.tolist() if value in facet.values(entries[at])]), notes=()
            )

        if view.has_more and node.key == ALL:
            self.handle(messages.Fetch(view.narrowed_request(field, value), len(state.trail), crumb))
        else:
            self._group(find, state.trail, partial(View, request=view.request, crumb=crumb, is_subset=True))

    def _converse(self, conversation: Conversation) -> None:
        state = self._state
        state.conversation = conversation
        state.display = (
            replace(state.display, pane="documents", in_query=False)
            if state.display.pane != "preview"
            else state.display
        )
        self._changed()

    def _take_order(self, view: View) -> None:
        view.order = self._state.view.order
        view.select_first()

    def _refuse(self, problem: str) -> None:
        self._state.problem = problem
        self._changed()


def _conversation(view: View, _: Progress) -> Conversation:
    reader, index = view.exploration.reader, view.document or 0
    items = conversation(reader, index)
    entries = [item.entry for item in items]
    results = replace(
        reader.results, total=len(items), entries=entries, scores=[0] * len(items), notes=(), missing={}, features=None
    )
    found = Conversation(cut_of(ungrouped(results, view.exploration.options, reader.collection)), view.request, items)
    found.select_document([entry.key for entry in entries].index(reader.results.entries[index].key))
    return found


def _pause(request: Request) -> float:
    if not request.typing:
        return 0
    if not request.query.strip():
        return _EMPTY_PAUSE
    return _SHORT_PREFIX_PAUSE if 0 < len(request.query.rpartition(" ")[2]) <= 2 else _TYPING_PAUSE
