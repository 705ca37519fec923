"""Changes which documents are on show: searches, narrows and goes back."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from repository.progress import Progress
from repository.store.marks import Mark
from search.facets import Facet
from search.options import Scale, limit_of
from search.query.result_set import ResultSet
from tui.app import messages
from tui.app.control.grouper import Grouper, NextView
from tui.app.state.conversation import Conversation
from tui.app.state.library import Request, Target
from tui.app.state.nodes import ALL, TreeNode, cut_of
from tui.app.state.state import State, empty_view, ungrouped
from tui.app.state.view import View

# Seconds after a key before a search starts.
_TYPING_PAUSE = 0.02  # only joins keys that come in one burst
_SHORT_PREFIX_PAUSE = 0.25  # one or two letters match a large part of the collection
_EMPTY_PAUSE = 0.7  # an emptied box is usually about to be filled, and the overview is the slowest answer
_LIST_FIRST_PAUSE = 0.03  # lets the list be drawn before grouping takes the processor


class Finder:
    def __init__(self, state: State, changed: Callable[[], None], grouper: Grouper) -> None:
        self._state, self._changed, self._grouper = state, changed, grouper

    def handle(self, message: messages.Finding) -> None:
        state, view, group = self._state, self._state.view, self._grouper.group
        match message:
            case messages.Search(query, typing, exact):
                state.typed, state.exact = query, state.exact if exact is None else exact
                if state.target.kind == "collection" or not typing:
                    self.search(typing)
            case messages.UseTarget(target, query):
                self.use(target, query)
            case messages.UseResults(results):
                state.typed = results.query
                group(NextView(lambda _: results, [], Request(state.target, results.query)))
            case messages.Fetch(request, step, crumb, select, keeps_order):
                find = partial(state.library.results, request)
                group(NextView(find, state.trail[:step], request, crumb, select=select, keeps_order=keeps_order))
            case messages.Narrow(documents, crumb):
                self._narrow(lambda: documents, crumb)
            case messages.NarrowToValue(field, value, crumb, node) if view.has_more and node.key == ALL:
                self.handle(messages.Fetch(view.narrowed_request(field, value), len(state.trail), crumb))
            case messages.NarrowToValue(field, value, crumb, node):
                self._narrow(partial(_having, view, node, field, value), crumb)
            case messages.OpenConversation() if (document := view.document) is not None:
                state.jobs.start(
                    "conversation", lambda _: Conversation(view, document), self._converse, title="Reading"
                )
            case messages.Regroup(options):
                self._grouper.regroup(options)
            case messages.Back(0):
                state.conversation = None
            case messages.Back(steps):
                state.jobs.cancel("group")
                self._grouper.show(state.trail[:-steps])
                if len(state.view.results) and not state.view.exploration.groups:  # it was left before they were made
                    self._grouper.regroup(state.options)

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
            self._grouper.group(NextView(lambda _: view.results, [], request), delay=_LIST_FIRST_PAUSE, started=start)
            if query.strip():  # an overview has no ranking to show
                view.sort(state.view.order)
                self._grouper.show([view])

        state.jobs.start("group", work, done, failed=self._grouper.refuse, title="Searching", delay=_pause(request))

    def clear(self) -> None:
        self._state.jobs.cancel("group")
        self._state.marks = {}
        self._grouper.show([empty_view(self._state.target)])

    def _narrow(self, choose: Callable[[], np.ndarray], crumb: str) -> None:
        view = self._state.view

        def find(_: Progress) -> ResultSet:
            return replace(view.results.subset(choose()), notes=())

        self._grouper.group(NextView(find, self._state.trail, view.request, crumb, is_subset=True))

    def _converse(self, conversation: Conversation) -> None:
        state = self._state
        state.conversation = conversation
        if state.display.pane != "preview":
            state.display = replace(state.display, pane="documents")
        self._changed()


def _having(view: View, node: TreeNode, field: str, value: str) -> np.ndarray:
    """Those of a node's documents that a facet counts under a value."""
    facet, entries = Facet(view.exploration.reader, field), view.results.entries
    members = range(view.results.full_count or len(entries)) if node.key == ALL else node.members.tolist()
    return np.array([index for index in members if value in facet.values(entries[index])], np.intp)


def _pause(request: Request) -> float:
    if not request.typing:
        return 0
    if not request.query.strip():
        return _EMPTY_PAUSE
    return _SHORT_PREFIX_PAUSE if 0 < len(request.query.rpartition(" ")[2]) <= 2 else _TYPING_PAUSE
