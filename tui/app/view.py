"""An exploration as the user has it: the cut, and what is open, selected and marked in it."""

from collections.abc import Iterable
from itertools import count

import numpy as np

from search.exploration import Exploration
from search.query.result_set import ResultSet
from tui.app.places import ALL, OUTLIERS, Cut, TreeNode, strongest
from tui.plain import line


class View:
    """Every pane draws this one object, so a selection made in any of them shows in all."""

    def __init__(self, cut: Cut, crumb: str = "", opened: Iterable[str] = ()) -> None:
        self.cut, self.crumb = cut, crumb
        self.alpha = cut.exploration.alpha
        """Where the slider stands. The cut follows as soon as it is made."""
        self.opened = set(opened)
        self.marked: set[str] = set()
        self.place = cut.places[ALL]
        self.document = 0 if len(self.results) else None
        self.picked: TreeNode | int = self.place
        """What the user picked last, for the map to face. A change of α leaves it, so the map stays still."""
        self.by_relevance = False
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
    def layer(self) -> list[TreeNode]:
        """The groups that the map shows: the selected group's children if it is open, else it and its siblings."""
        if self.place.group is None:
            return self.cut.inside(None)
        return self.cut.inside(self.place) or self.cut.inside(self.place.parent)

    def title(self, document: int) -> str:
        """On one line. Many rows of a table share their words, so a row's title has its id."""
        entry = self.results.entries[document]
        needs_id = self.results.features is not None and entry.id not in entry.title.split()
        return line(f"{entry.title} · {entry.id}" if needs_id else entry.title or entry.id)

    def select(self, place: TreeNode) -> None:
        if place is not self.place:
            self.place = place
            self.select_first()
        self.picked = place

    def select_first(self) -> None:
        """The document at the top of the place's list."""
        members = self.place.members
        by_rank = self.by_relevance or self.place.group is None
        self.document = int(members.min() if by_rank else members[0]) if len(members) else None

    def select_document(self, document: int) -> None:
        """Moves to the document's own group unless the selected place lists it."""
        if document not in self.place.members:
            self.place = self.home(document)
        self.document = self.picked = document

    def home(self, document: int) -> TreeNode:
        """The strongest group of a document, as deep as groups are open."""
        home = None
        while (inside := self.cut.inside(home)) and (index := strongest(inside, len(self.results))[document]) >= 0:
            home = inside[index]
        return home or self.cut.places.get(OUTLIERS, self.cut.places[ALL])

    def recut(self, cut: Cut) -> None:
        """Takes another cut of the same documents, keeping the selection and the colours where it can."""
        earlier, self.cut = self.cut, cut
        self._colour(earlier)
        self.place = cut.places.get(self.place.key) or self._heir(self.place)
        if self.document is None or self.document not in self.place.members:
            self.select_first()

    def _heir(self, gone: TreeNode) -> TreeNode:
        if gone.parent is not None:
            return self.cut.places.get(gone.parent.key) or self._heir(gone.parent)
        if gone.group is None or self.document is None:
            return self.cut.places[ALL]
        home = self.home(self.document)
        while home.parent is not None:
            home = home.parent
        return home

    def _colour(self, earlier: Cut | None) -> None:
        """A group keeps its colour. A new one takes that of the group it mostly came from, if that is free."""
        tops = self.cut.inside(None)
        before = earlier.exploration.groups if earlier else ()
        survivors = {group.key for group in before}
        taken: set[int] = set()
        waiting = []
        for place in sorted(tops, key=lambda place: (place.key not in survivors, place.key not in self.colours)):
            colour = self.colours.get(place.key)
            if colour is None and earlier and before:
                shares = np.bincount(earlier.exploration.homes[place.members] + 1, minlength=2)[1:]
                colour = self.colours[before[shares.argmax()].key]
            if colour is None or colour in taken:
                waiting.append(place)
            else:
                self.colours[place.key] = colour
                taken.add(colour)
        free = (colour for colour in count() if colour not in taken)
        self.colours.update((place.key, next(free)) for place in waiting)
        for place in self.cut.places.values():
            if place.group and place.key in self.opened:
                first = self.colours[place.key] + 1
                self.colours.update((child.key, first + n) for n, child in enumerate(self.cut.inside(place)))
