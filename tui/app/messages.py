"""What panes, keys and finished jobs post to the controller. They are handled at once, in the order of posting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from repository.progress import Progress
from search.corrections import Correction
from search.options import Options
from search.query.result_set import ResultSet
from tui.app.dialogs import Dialog
from tui.app.state.display import Display, PaneName
from tui.app.state.library import Request, Target
from tui.app.state.nodes import TreeNode
from tui.app.state.view import Order

# Finding documents


@dataclass(frozen=True)
class Search:
    query: str
    typing: bool = False
    exact: bool | None = None
    """None leaves it as it is."""


@dataclass(frozen=True)
class UseTarget:
    target: Target
    query: str


@dataclass(frozen=True)
class UseResults:
    """Shows documents that came from a file."""

    results: ResultSet


@dataclass(frozen=True)
class Fetch:
    """Answers a request as a step of the trail, in place of any that follow."""

    request: Request
    step: int
    """How many steps stay before it."""
    crumb: str = ""
    select: str = ""
    """The key of a document to select."""
    keeps_order: bool = True
    """Whether a list that is sorted by date stays so."""


@dataclass(frozen=True)
class Narrow:
    documents: np.ndarray
    crumb: str


@dataclass(frozen=True)
class NarrowToValue:
    """Keeps those of a node's documents that have a value in a field."""

    field: str
    value: str
    crumb: str
    node: TreeNode


@dataclass(frozen=True)
class OpenConversation:
    """Shows the thread of the selected document."""


@dataclass(frozen=True)
class Regroup:
    options: Options


@dataclass(frozen=True)
class Back:
    """Closes the conversation, and goes back some steps of the trail."""

    steps: int = 1


@dataclass(frozen=True)
class Reopen:
    name: str


@dataclass(frozen=True)
class Refresh:
    """Finds the documents of every step of the trail again."""


@dataclass(frozen=True)
class CheckCollection:
    """Looks whether the collection has changed."""


@dataclass(frozen=True)
class ChangeCollection:
    name: str
    title: str
    work: Callable[[Progress], object]
    """Returns its changes, if it has any to tell of."""


# Moving among the groups, and correcting them


@dataclass(frozen=True)
class SelectNode:
    node: TreeNode


@dataclass(frozen=True)
class SelectDocument:
    document: int
    in_results: bool = False
    """Whether it is one of the results even while a conversation is open."""


@dataclass(frozen=True)
class OpenNode:
    node: TreeNode
    enter: bool = False
    """Whether to select its largest child."""


@dataclass(frozen=True)
class CloseNode:
    node: TreeNode


@dataclass(frozen=True)
class ToggleMark:
    node: TreeNode


@dataclass(frozen=True)
class SetAlpha:
    alpha: float


@dataclass(frozen=True)
class Sort:
    order: Order


@dataclass(frozen=True)
class Correct:
    correction: Correction


@dataclass(frozen=True)
class BanWords:
    words: tuple[str, ...]
    """All that are banned from now on."""


# Tags and notes


@dataclass(frozen=True)
class ChangeMarks:
    documents: Sequence[str] | Request
    """Their uids, or the request whose every match is meant."""
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    note: str | None = None
    """It replaces the note of a single document, and is added to those of several."""


# The screen and the session


@dataclass(frozen=True)
class Focus:
    name: PaneName | Literal["query"]


@dataclass(frozen=True)
class SetDisplay:
    display: Display


@dataclass(frozen=True)
class StartJob:
    lane: str
    title: str
    work: Callable[[Progress], str]
    """Returns what to tell the user."""


@dataclass(frozen=True)
class StopJob:
    lane: str
    notice: str


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Prompt:
    """Shows a dialog and, unless it is cancelled, posts what `then` makes of the answer."""

    dialog: Dialog[Any]
    then: Callable[[Any], "Message | None"]


@dataclass(frozen=True)
class StepHit:
    by: int


@dataclass(frozen=True)
class AppCommand:
    """Needs the terminal or the app itself, and changes no state."""

    name: Literal["browse", "edit", "copy", "theme", "commands", "help", "quit"]


Finding = Search | UseTarget | UseResults | Fetch | Narrow | NarrowToValue | OpenConversation | Regroup | Back
Reloading = Reopen | Refresh | CheckCollection | ChangeCollection
Grouping = SelectNode | SelectDocument | OpenNode | CloseNode | ToggleMark | SetAlpha | Sort | Correct
Effect = Prompt | StepHit | AppCommand
Message = (
    Finding | Reloading | Grouping | Effect | BanWords | ChangeMarks | Focus | SetDisplay | StartJob | StopJob | Undo
)
Post = Callable[[Message | None], None]
