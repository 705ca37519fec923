"""Changes the view of the documents at hand: the selection, α, which groups are open, and the user's corrections."""

from collections.abc import Callable
from typing import NamedTuple

from repository.progress import Progress
from search.corrections import Correction, corrected
from search.options import Method
from tui.app import messages
from tui.app.state.nodes import Cut, TreeNode, cut_of
from tui.app.state.state import State, step_at
from tui.app.state.view import View

_LOOK_AHEAD_PAUSE = 0.12  # seconds
_CHANGES = {"rename": "the new name", "merge": "the merge", "move": "the move"}


class _Recipe(NamedTuple):
    """All that a cut depends on, as it was at one moment."""

    view: View
    alpha: float | None
    opened: frozenset[str]
    corrections: tuple[Correction, ...]

    @classmethod
    def of(cls, view: View, alpha: float | None) -> "_Recipe":
        return cls(view, alpha, frozenset(view.opened), view.corrections)

    def cut(self, progress: Progress) -> Cut:
        exploration = self.view.exploration
        moved = exploration if self.alpha is None or self.alpha == exploration.alpha else exploration.at(self.alpha)
        return cut_of(corrected(moved, self.corrections), self.opened, progress)


class Cutter:
    def __init__(self, state: State, changed: Callable[[], None]) -> None:
        self._state, self._changed = state, changed
        self._ahead: dict[_Recipe, Cut] = {}
        """The cuts next to the one that shows, as far as they are made."""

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
        """Makes the nearest cuts while the user reads, so that moving α has only to draw."""
        view = self._state.view
        steps, here = view.exploration.steps, step_at(view.exploration, view.exploration.alpha)
        near = [step for step in (here + 1, here - 1, here + 2, here - 2, here) if 0 <= step < len(steps)]
        recipes = [_Recipe.of(view, steps[step][0]) for step in near]
        ahead = self._ahead = {recipe: self._ahead[recipe] for recipe in recipes if recipe in self._ahead}

        def work(progress: Progress) -> None:
            for recipe in recipes:
                progress.step("", 0, None)
                if recipe not in ahead:
                    ahead[recipe] = recipe.cut(progress)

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
        jobs, lane, recipe = self._state.jobs, f"cut {id(view)}", _Recipe.of(view, view.alpha)

        def done(cut: Cut) -> None:
            view.recut(cut)
            then()
            self.look_ahead()

        def done_later(cut: Cut) -> None:
            done(cut)
            self._changed()

        jobs.cancel("ahead", lane)
        if recipe in self._ahead:
            done(self._ahead[recipe])
        else:
            jobs.start(lane, recipe.cut, done_later, title="Splitting")
