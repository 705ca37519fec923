"""Changes the view of the documents at hand: the selection, α, which groups are open, and the user's corrections."""

from collections.abc import Callable

from repository.progress import Progress
from search.corrections import Correction, corrected
from search.options import Method
from tui.app import messages
from tui.app.state.nodes import Cut, TreeNode, cut_of
from tui.app.state.state import State, step_at
from tui.app.state.view import View

_LOOK_AHEAD_PAUSE = 0.12  # seconds
_CHANGES = {"rename": "the new name", "merge": "the merge", "move": "the move"}


class Cutter:
    def __init__(self, state: State, changed: Callable[[], None]) -> None:
        self._state, self._changed = state, changed

    def handle(self, message: messages.Grouping) -> None:
        state, view = self._state, self._state.view
        match message:
            case messages.SelectNode(node):
                state.conversation = None
                view.select(node)
            case messages.SelectDocument(document, in_results=True):
                state.conversation = None
                view.select(view.strongest_node(document))
                view.select_document(document)
            case messages.SelectDocument(document):
                state.reading.select_document(document)
            case messages.OpenNode(node, enter):
                self._open(node, enter)
            case messages.CloseNode(node):
                view.select(node)
                view.opened.discard(node.key)
                self._recut(view)
            case messages.ToggleMark(node):
                view.marked ^= {node.key}
            case messages.SetAlpha(alpha) if alpha != view.alpha:
                view.alpha = alpha
                self._recut(view)
            case messages.Sort(order):
                view.sort(order)
            case messages.Correct(correction):
                self._correct(view, correction)

    def look_ahead(self) -> None:
        """Names the groups of the nearest cuts while the user reads, so that moving α has only to draw."""
        exploration = self._state.view.exploration
        steps, here = exploration.steps, step_at(exploration, exploration.alpha)

        def work(progress: Progress) -> None:
            for step in (here + 1, here - 1, here + 2, here - 2):
                progress.step("", 0, None)
                if 0 <= step < len(steps):
                    exploration.at(steps[step][0])

        self._state.jobs.start("ahead", work, delay=_LOOK_AHEAD_PAUSE)

    def _open(self, node: TreeNode, enter: bool) -> None:
        view, tell = self._state.view, self._state.jobs.tell

        def done() -> None:
            if node.key not in view.cut.nodes:
                return
            if not (children := view.cut.children(view.cut.nodes[node.key])):
                view.opened.discard(node.key)
                tell(f"The documents of “{node.label}” are too alike to split.")
            elif enter:
                view.select(children[0])

        if node.opens:
            view.opened.add(node.key)
            self._recut(view, done)
        elif node.group:
            is_flat = view.exploration.options.method == Method.SOM
            tell(f"“{node.label}” cannot be split." + " For maps in cells, use hsom." * is_flat)

    def _correct(self, view: View, correction: Correction) -> None:
        def take_back() -> None:
            for each in self._state.trail:  # regrouping hands the corrections on to a new view
                if any(own is correction for own in each.corrections):
                    each.corrections = tuple(own for own in each.corrections if own is not correction)
                    self._recut(each)

        self._state.undo.append((_CHANGES[correction.kind], take_back))
        view.corrections += (correction,)
        if correction.kind == "merge":
            view.marked = set()
        self._recut(view)

    def _recut(self, view: View, then: Callable[[], None] = lambda: None) -> None:
        exploration, alpha, opened, corrections = view.exploration, view.alpha, set(view.opened), view.corrections

        def work(progress: Progress) -> Cut:
            moved = exploration if alpha is None or alpha == exploration.alpha else exploration.at(alpha)
            return cut_of(corrected(moved, corrections), opened, progress)

        def done(cut: Cut) -> None:
            view.recut(cut)
            then()
            self._changed()
            self.look_ahead()

        self._state.jobs.cancel("ahead")
        self._state.jobs.start(f"cut {id(view)}", work, done, title="Splitting")
