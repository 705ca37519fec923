"""The one table of what can be done from any pane. It feeds the keys, the footer, the help and the palette."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.binding import Binding

from tui.app.actions import asking, correcting, grouping, keeping, looking, marking, reading
from tui.app.messages import Message
from tui.app.state.state import State


@dataclass(frozen=True)
class Action:
    keys: str
    label: str
    """For the footer."""
    about: str
    run: Callable[[State], Message | None]
    """Its name is the action's."""
    applies: Callable[[State], object] = lambda state: True
    shown_as: str | None = None

    @property
    def binding(self) -> Binding:
        action = f"do('{self.run.__name__}')"
        return Binding(self.keys, action, self.label, tooltip=self.about, key_display=self.shown_as)


def _can_ask(state: State) -> bool:
    return state.target.kind != "file"


def _in_collection(state: State) -> bool:
    return state.target.kind == "collection"


def _has_results(state: State) -> bool:
    return len(state.view.results) > 0


def _has_groups(state: State) -> bool:
    return bool(state.view.exploration.groups)


def _has_words(state: State) -> bool:
    return _has_groups(state) and state.view.results.features is None


def _has_web_results(state: State) -> bool:
    return state.view.request.target.kind == "web" and _has_groups(state)


def _has_alpha(state: State) -> bool:
    return bool(state.view.exploration.steps)


def _has_group(state: State) -> bool:
    return state.view.node.group is not None


def _has_chosen(state: State) -> bool:
    return bool(state.view.chosen)


def _has_document(state: State) -> bool:
    return state.entry is not None


def _has_sphere(state: State) -> bool:
    return _has_groups(state) and not state.view.exploration.grid


def _has_thread(state: State) -> bool:
    return state.entry is not None and (state.entry.type == "email" or bool(state.entry.parent or state.conversation))


def _can_mark(state: State) -> bool:
    return _has_results(state) and state.view.request.target.kind == "collection"


def _is_stored(state: State) -> bool:
    return _has_document(state) and _can_mark(state)


def _can_move(state: State) -> bool:
    return _has_document(state) and _has_groups(state) and not state.conversation


def _can_sort(state: State) -> bool:
    return len(reading.orders(state)) > 1 and not state.conversation


def _can_go_back(state: State) -> bool:
    return len(state.trail) > 1 or state.conversation is not None


ACTIONS = {
    "Asking": (
        Action("/", "Search", "Go to the query box", looking.query, _can_ask),
        Action("L", "More", "Take in four times as many matches", asking.more, asking.can_take_more),
        Action("X", "Exact", "Switch exact search on or off", asking.switch_exact, _in_collection),
        Action("c", "Source", "Switch to another collection, or to a web engine", asking.switch_source),
        Action("a", "Add", "Add a folder or a file to a collection", asking.add),
        Action("U", "Update", "Update the collection: read what has changed", asking.update, _in_collection),
        Action("ctrl+r,f5", "Refresh", "Refresh the results from the collection", asking.refresh, _in_collection),
    ),
    "Grouping": (
        Action("[", "Fewer, more", "Lower α: fewer, broader groups", grouping.coarser, _has_alpha, "[ ]"),
        Action("]", "More", "Raise α: more, tighter groups", grouping.finer, _has_alpha),
        Action(">", "Layer in", "Split the group, and go down a layer", grouping.inward, _has_groups),
        Action("<", "Layer out", "Go up a layer", grouping.outward, _has_groups),
        Action(".", "Next", "Select the next group of the layer", grouping.next_group, _has_groups),
        Action("comma", "Previous", "Select the previous group of the layer", grouping.previous_group, _has_groups),
        Action("u", "Unusual", "Show the outliers, then the bridges between groups", grouping.unusual, _has_groups),
        Action("m", "Method", "Switch method, similarity, weighting or relation", grouping.switch_method),
    ),
    "Who and when": (
        Action("f", "Who", "Count the documents by author, folder or another field", looking.facets, _has_results),
        Action("w", "When", "Show the groups on a timeline", looking.timeline, _has_results),
        Action("p", "Colour", "Colour the sphere by a field", looking.colour_sphere, _has_sphere),
    ),
    "Narrowing": (
        Action("space", "Mark", "Mark or unmark the group", grouping.mark, _has_group),
        Action("r", "Regroup", "Regroup the marked groups, or the selected one", grouping.regroup, _has_chosen),
        Action("x", "Drop", "Drop the marked groups, or the selected one", grouping.drop, _has_chosen),
        Action("b,backspace", "Back", "Go back one step of the breadcrumb", grouping.back, _can_go_back),
    ),
    "Reading": (
        Action("n", "Next hit", "Go to the next hit in the preview", reading.next_hit, _has_document),
        Action("N", "Previous", "Go to the previous hit", reading.previous_hit, _has_document),
        Action("s", "Sort", "Sort by membership, relevance or date", reading.switch_order, _can_sort),
        Action("C", "Conversation", "Read the message's conversation, or leave it", reading.conversation, _has_thread),
        Action(
            '"', "Quotes", "Unfold or fold a conversation's quotes", reading.switch_quotes, lambda s: s.conversation
        ),
        Action("v", "Threads", "List one row for each conversation, or all", reading.switch_threads, _has_results),
        Action("M", "Like this", "Group the documents that are most like this one", reading.more_like_this, _is_stored),
        Action("o", "Open", "Open the original in the browser", reading.open_original, _has_document),
        Action("e", "Edit", "Open the original in your editor", reading.edit_original, _has_document),
        Action("y", "Copy", "Copy the document's location", reading.copy_location, _has_document),
    ),
    "Tagging": (
        Action("T", "Tag", "Tag the document or, from the groups, all that is selected", marking.tag, _can_mark),
        Action("*", "Tag again", "Give the document the last tag, or take it away", marking.tag_again, _is_stored),
        Action(
            "A", "Note", "Annotate the document or, from the groups, all that is selected", marking.annotate, _can_mark
        ),
        Action(
            "H",
            "Hand over",
            "Export what is tagged or marked as one page for a colleague",
            marking.hand_over,
            _has_groups,
        ),
    ),
    "Correcting": (
        Action("R", "Rename", "Rename the group", correcting.rename, _has_group),
        Action("J", "Merge", "Merge the marked groups, or the selected one with another", correcting.merge, _has_group),
        Action("P", "Move", "Put the document in another group", correcting.move, _can_move),
        Action("B", "Ban", "Ban words from the groups and their names", correcting.ban_words, _has_words),
        Action("Z,ctrl+z", "Undo", "Undo the last correction, tag or note", correcting.undo, lambda state: state.undo),
    ),
    "Keeping": (
        Action("S", "Save", "Save this exploration under a name", keeping.save, _has_groups),
        Action("O", "Reopen", "Open or delete a saved exploration", keeping.reopen),
        Action("E", "Export", "Export the groups as HTML, Markdown, CSV or JSON", keeping.export, _has_groups),
        Action("K", "Keep", "Keep these web pages in a collection", keeping.keep_pages, _has_web_results),
    ),
    "Looking": (
        Action("tab", "Pane", "Go to the next pane", looking.next_pane),
        Action("shift+tab", "Pane", "Go to the previous pane", looking.previous_pane),
        Action("1", "Groups", "Go to the groups", looking.groups),
        Action("2", "Map", "Go to the sphere, or the view in its place", looking.map_pane),
        Action("3", "Documents", "Go to the documents", looking.documents),
        Action("4", "Preview", "Go to the preview", looking.preview),
        Action("i,5", "Similar", "Go to the similar documents", looking.similar),
        Action("d", "Dendrogram", "Swap the sphere and the dendrogram", looking.swap_map, _has_alpha),
        Action("D", "Details", "Show or hide the method's details and the exact classes", looking.switch_details),
        Action("z", "Full screen", "Give the pane the full screen, or its place back", looking.full_screen),
        Action("t", "Theme", "Switch between the dark and light themes", looking.switch_theme, lambda s: s.has_colour),
        Action("escape", "Stop", "Leave the pane or the full screen, or stop slow work", looking.escape),
        Action("ctrl+p,:", "Commands", "Open the command palette", looking.palette),
        Action("?,f1", "Help", "Show the help", looking.show_help),
        Action("q,ctrl+q", "Quit", "Quit", looking.leave),
    ),
}
BY_NAME = {action.run.__name__: action for actions in ACTIONS.values() for action in actions}
