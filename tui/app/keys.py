"""The one table of what can be done from any pane. It feeds the keys, the footer, the help and the palette."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.binding import Binding

from tui.app.actions import asking, grouping, keeping, looking, reading

if TYPE_CHECKING:
    from tui.app.explorer import Explorer


@dataclass(frozen=True)
class Action:
    keys: str
    label: str
    """For the footer."""
    about: str
    run: Callable[["Explorer"], object]
    """Its name is the action's. It may be a coroutine function, to wait for a dialog."""
    applies: Callable[["Explorer"], object] = lambda explorer: True
    shown_as: str | None = None

    @property
    def binding(self) -> Binding:
        action = f"do('{self.run.__name__}')"
        return Binding(self.keys, action, self.label, tooltip=self.about, key_display=self.shown_as)


def _can_ask(explorer: "Explorer") -> bool:
    return explorer.state.source.kind != "file"


def _in_collection(explorer: "Explorer") -> bool:
    return explorer.state.source.kind == "collection"


def _has_results(explorer: "Explorer") -> bool:
    return len(explorer.state.view.results) > 0


def _has_web_results(explorer: "Explorer") -> bool:
    return explorer.state.request.source.kind == "web" and _has_results(explorer)


def _has_alpha(explorer: "Explorer") -> bool:
    return bool(explorer.state.view.exploration.steps)


def _has_group(explorer: "Explorer") -> bool:
    return explorer.state.view.place.group is not None


def _has_document(explorer: "Explorer") -> bool:
    return explorer.state.view.document is not None


def _is_narrowed(explorer: "Explorer") -> bool:
    return len(explorer.state.trail) > 1


def _has_colour(explorer: "Explorer") -> bool:
    return not explorer.app.no_color


ACTIONS = {
    "Asking": (
        Action("/", "Search", "Go to the query box", looking.query, _can_ask),
        Action("L", "More", "Take in four times as many matches", asking.more, asking.has_more),
        Action("c", "Source", "Switch to another collection, or to a web engine", asking.switch_source),
        Action("a", "Add", "Add a folder or a file to a collection", asking.add),
        Action("U", "Update", "Update the collection: read what has changed", asking.update, _in_collection),
    ),
    "Grouping": (
        Action("[", "α", "Lower α: fewer, broader groups", grouping.coarser, _has_alpha, "[ ]"),
        Action("]", "α", "Raise α: more, tighter groups", grouping.finer, _has_alpha),
        Action(">", "Layer in", "Split the group, and go down a layer", grouping.inward, _has_results),
        Action("<", "Layer out", "Go up a layer", grouping.outward, _has_results),
        Action(".", "Next", "Select the next group of the layer", grouping.next_group, _has_results),
        Action("comma", "Previous", "Select the previous group of the layer", grouping.previous_group, _has_results),
        Action("u", "Unusual", "Show the outliers, then the bridges between groups", grouping.unusual, _has_results),
        Action("m", "Method", "Switch method, similarity, weighting or relation", grouping.switch_method),
    ),
    "Narrowing": (
        Action("space", "Mark", "Mark or unmark the group", grouping.mark, _has_group),
        Action("r", "Regroup", "Regroup the marked groups, or the selected one", grouping.regroup, grouping.chosen),
        Action("x", "Drop", "Drop the marked groups, or the selected one", grouping.drop, grouping.chosen),
        Action("b,backspace", "Back", "Go back to before the last narrowing", grouping.back, _is_narrowed),
    ),
    "Reading": (
        Action("n", "Next hit", "Go to the next hit in the preview", reading.next_hit, _has_document),
        Action("N", "Previous", "Go to the previous hit", reading.previous_hit, _has_document),
        Action("s", "Sort", "Sort by membership or by relevance", reading.switch_order, _has_group),
        Action("o", "Open", "Open the original in the browser", reading.open_original, _has_document),
        Action("e", "Edit", "Open the original in your editor", reading.edit_original, _has_document),
        Action("y", "Copy", "Copy the document's location", reading.copy_location, _has_document),
    ),
    "Keeping": (
        Action("S", "Save", "Save this exploration under a name", keeping.save, _has_results),
        Action("O", "Reopen", "Open a saved exploration", keeping.reopen),
        Action("E", "Export", "Export the groups as HTML, Markdown, CSV or JSON", keeping.export, _has_results),
        Action("K", "Keep", "Keep these web pages in a collection", keeping.keep_pages, _has_web_results),
    ),
    "Looking": (
        Action("tab", "Pane", "Go to the next pane", looking.next_pane),
        Action("shift+tab", "Pane", "Go to the previous pane", looking.previous_pane),
        Action("1", "Groups", "Go to the groups", looking.groups),
        Action("2", "Map", "Go to the sphere or the grid", looking.map_pane),
        Action("3", "Documents", "Go to the documents", looking.documents),
        Action("4", "Preview", "Go to the preview", looking.preview),
        Action("i,5", "Similar", "Go to the similar documents", looking.similar),
        Action("d", "Dendrogram", "Swap the sphere and the dendrogram", looking.swap_map, _has_alpha),
        Action("z", "Full screen", "Give the pane the full screen, or its place back", looking.full_screen),
        Action("t", "Theme", "Switch between the dark and light themes", looking.switch_theme, _has_colour),
        Action("escape", "Stop", "Leave the pane or the full screen, or stop slow work", looking.escape),
        Action("ctrl+p,:", "Commands", "Open the command palette", looking.palette),
        Action("?,f1", "Help", "Show the help", looking.show_help),
        Action("q,ctrl+q", "Quit", "Quit", looking.leave),
    ),
}
BY_NAME = {action.run.__name__: action for actions in ACTIONS.values() for action in actions}
