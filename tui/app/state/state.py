"""All that the app knows: what it is exploring, how the screen is arranged, and what work is under way."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from repository.collection import Collection
from repository.documents import Entry
from repository.store.marks import Mark
from search.exploration import Exploration
from search.options import Method, Options
from search.query.result_reader import ResultReader
from search.query.result_set import ResultSet, results_of_documents
from tui.app.state.conversation import Conversation
from tui.app.state.display import READING, Display, PaneName
from tui.app.state.jobs import Jobs
from tui.app.state.library import Library, Request, Target
from tui.app.state.nodes import ALL, cut_of
from tui.app.state.view import View
from tui.settings import Settings


@dataclass
class State:
    """Lives in the app's thread."""

    target: Target
    """Where the next query goes."""
    options: Options
    limit: int | None
    """The one that the user asked for, if any, with 0 for all."""
    settings: Settings
    jobs: Jobs
    library: Library
    has_colour: bool = True
    typed: str = ""
    """The text of the query box."""
    exact: bool = False
    display: Display = field(default_factory=Display)
    trail: list[View] = field(default_factory=list)
    """The whole result, then each narrowing of it. Never empty."""
    conversation: Conversation | None = None
    """The messages of one thread, while the list and the preview show them in place of the results."""
    seconds: float | None = None
    """How long the last grouping took."""
    problem: str = ""
    """Why the query in the box has no results of its own."""
    revision: str = ""
    """Of the collection, when the results were found."""
    is_stale: bool = False
    """Whether the collection has changed since."""
    updated: float | None = None
    """When the collection was last updated."""
    marks: dict[str, Mark] = field(default_factory=dict)
    """The tags and notes of the collection's documents, by uid."""
    marks_version: int = 0
    """Counts the changes to them, so that a pane knows when to count tags again."""
    last_tag: str = "starred"
    undo: list[tuple[str, Callable[[], object]]] = field(default_factory=list)
    """Each correction and change of marks, oldest first, with the function that takes it back."""

    def __post_init__(self) -> None:
        self.trail = self.trail or [empty_view(self.target)]

    @property
    def view(self) -> View:
        return self.trail[-1]

    @property
    def reading(self) -> View:
        """What the list and the preview show."""
        return self.conversation or self.view

    @property
    def entry(self) -> Entry | None:
        """The selected document, unless the summary of the groups covers it."""
        view = self.reading
        return None if view.document is None or self.shows_summary else view.results.entries[view.document]

    @property
    def shows_summary(self) -> bool:
        """Whether the groups are described in place of the list, which has no ranking where there is no query."""
        view = self.view
        is_overview = not self.trail[0].request.query.strip() and view.node.key == ALL and bool(view.exploration.groups)
        return is_overview and self.display.pane not in READING and not self.conversation and view.order != "date"

    @property
    def panes(self) -> list[PaneName]:
        """Those that can have the focus, in the order of Tab."""
        panes: list[PaneName] = ["groups", "documents", "preview", "similar", "map", "alpha"]
        return panes if self.view.exploration.options.method == Method.ALPHA else panes[:-1]


def ungrouped(results: ResultSet, options: Options, collection: Collection | None = None) -> Exploration:
    return Exploration(ResultReader(results, collection), options, None, None)


def empty_view(target: Target) -> View:
    return View(cut_of(ungrouped(results_of_documents([]), Options())), Request(target))


def step_at(exploration: Exploration, alpha: float | None) -> int:
    """Which of the slider's steps an α falls on."""
    return max(0, int(np.searchsorted([level for level, _ in exploration.steps], alpha or 0, "right")) - 1)
