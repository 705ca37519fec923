"""An exploration as the user has it: the cut, and what is open, selected and marked in it."""

from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Literal

import numpy as np

from search.corrections import Correction
from search.exploration import Exploration
from search.facets import Facet
from search.query.result_set import ResultSet
from search.query.threads import thread_keys
from tui.app.state.library import Request
from tui.app.state.nodes import ALL, OUTLIERS, Cut, TreeNode, strongest
from tui.plain import line

Order = Literal["membership", "relevance", "date"]


class _Same:
    """Compares by identity, where comparing the values would be slow."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other._value is self._value


class View:
    """Every pane draws this one object, so a selection made in any of them shows in all."""

    def __init__(self, cut: Cut, request: Request, crumb: str = "", *, is_subset: bool = False) -> None:
        self.cut, self.request, self.crumb = cut, request, crumb
        self.is_subset = is_subset
        """Whether it has only some documents of the view before it, and not the whole answer to its request."""
        self.alpha = cut.exploration.alpha
        """Where the slider stands. The cut follows as soon as it is made."""
        self.opened = {node.parent.key for node in cut.nodes.values() if node.parent}
        self.marked: set[str] = set()
        self.corrections: tuple[Correction, ...] = ()
        self.node = cut.nodes[ALL]
        self.document = 0 if len(self.results) else None
        self.picked: TreeNode | int = self.node
        """What the user picked last, for the map to face. A change of α leaves it, so the map stays still."""
        self.order: Order = "membership"
        self.colours: dict[str, int] = {}
        """The number of each group's colour, by key. Groups of other cuts are remembered."""
        self._colour(None)

    @property
    def exploration(self) -> Exploration:
        return self.cut.exploration

    @property
    def results(self) -> ResultSet:
        return self.exploration.results

    @property
    def identity(self) -> object:
        """Equal for views of the very same results, however they are grouped."""
        return _Same(self.results)

    @property
    def has_more(self) -> bool:
        """Whether a limit left out matches that can be fetched."""
        return self.results.full_count < self.results.total and self.request.target.kind != "file"

    @property
    def layer(self) -> list[TreeNode]:
        """The groups that the map shows: the selected group's children if it is open, else it and its siblings."""
        if self.node.group is None:
            return self.cut.children(None)
        return self.cut.children(self.node) or self.cut.children(self.node.parent)

    @property
    def chosen(self) -> list[TreeNode]:
        """What an action on groups works on: the marked groups that show, or else the selected node."""
        marked = [node for key, node in self.cut.nodes.items() if key in self.marked]
        return marked or [self.node] * (self.node.key != ALL and len(self.node.members) > 0)

    @property
    def sorted_by(self) -> Order:
        """The order in force: only a group has memberships."""
        return "relevance" if self.order == "membership" and not self.node.group else self.order

    @cached_property
    def _date_ranks(self) -> np.ndarray:
        return np.argsort(self.results.by_date(range(len(self.results))))

    @cached_property
    def has_dates(self) -> bool:
        return any(entry.date for entry in self.results.entries)

    @cached_property
    def threads(self) -> np.ndarray:
        """For each document, a number that it shares with the others of its conversation."""
        return np.unique(thread_keys(self.results.entries), return_inverse=True)[1]

    def sorted_members(self) -> np.ndarray:
        """The selected node's documents. By date, the newest come first and the undated last."""
        if self.sorted_by == "membership":
            return self.node.members
        if self.sorted_by == "date":
            return self.node.members[np.argsort(self._date_ranks[self.node.members])]
        return np.sort(self.node.members)

    def narrowed_request(self, field: str, value: str) -> Request:
        """The request for all the matches that have a value, even past the limit."""
        query = self.results.corrected or self.request.query
        query += "*" * (self.request.typing and query[-1:].isalnum())
        return replace(
            self.request,
            query=Facet(self.exploration.reader, field).narrowed(query, value),
            typing=False,
            full_only=True,
        )

    def title(self, document: int) -> str:
        """On one line. Many rows of a table share their words, so a row's title has its id."""
        entry = self.results.entries[document]
        needs_id = self.results.features is not None and entry.id not in entry.title.split()
        return line(f"{entry.title} · {entry.id}" if needs_id else entry.title or entry.id)

    def select(self, node: TreeNode) -> None:
        if node is not self.node:
            self.node = node
            self.select_first()
        self.picked = node

    def sort(self, order: Order) -> None:
        self.order = order
        self.select_first()

    def select_first(self) -> None:
        """Selects the document at the top of the list."""
        self.document = int(self.sorted_members()[0]) if len(self.node.members) else None

    def select_document(self, document: int) -> None:
        """Moves to the document's own group unless the selected node lists it."""
        if document not in self.node.members:
            self.node = self.strongest_node(document)
        self.document = self.picked = document

    def strongest_node(self, document: int) -> TreeNode:
        """The strongest group of a document, as deep as groups are open."""
        node = None
        while (inside := self.cut.children(node)) and (index := strongest(inside, len(self.results))[document]) >= 0:
            node = inside[index]
        return node or self.cut.nodes.get(OUTLIERS, self.cut.nodes[ALL])

    def recut(self, cut: Cut) -> None:
        """Takes another cut of the same documents, keeping the selection and the colours where it can."""
        earlier, self.cut = self.cut, cut
        self._colour(earlier)
        self.node = cut.nodes.get(self.node.key) or self._successor(self.node)
        if self.document is None or self.document not in self.node.members:
            self.select_first()

    def _successor(self, gone: TreeNode) -> TreeNode:
        if gone.parent is not None:
            return self.cut.nodes.get(gone.parent.key) or self._successor(gone.parent)
        if gone.group is None or self.document is None:
            return self.cut.nodes[ALL]
        node = self.strongest_node(self.document)
        while node.parent is not None:
            node = node.parent
        return node

    def _colour(self, earlier: Cut | None) -> None:
        """A group keeps its colour. A new one takes that of the group it mostly came from, if that is free."""
        tops = self.cut.children(None)
        before = earlier.exploration.groups if earlier else ()
        survivors = {group.key for group in before}
        taken: set[int] = set()
        waiting = []
        for node in sorted(tops, key=lambda node: (node.key not in survivors, node.key not in self.colours)):
            colour = self.colours.get(node.key)
            if colour is None and earlier and before:
                shares = np.bincount(earlier.exploration.labels[node.members] + 1, minlength=2)[1:]
                colour = self.colours[before[shares.argmax()].key]
            if colour is None or colour in taken:
                waiting.append(node)
            else:
                self.colours[node.key] = colour
                taken.add(colour)
        free = (colour for colour in count() if colour not in taken)
        self.colours.update((node.key, next(free)) for node in waiting)
        for node in self.cut.nodes.values():
            if node.group and node.key in self.opened:
                first = self.colours[node.key] + 1
                self.colours.update((child.key, first + n) for n, child in enumerate(self.cut.children(node)))
