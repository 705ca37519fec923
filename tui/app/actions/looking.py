"""Actions on the screen itself: which pane has the focus, which panes show, and in what theme."""

from dataclasses import replace
from typing import Literal

from search.facets import facet_names
from tui.app.dialogs import Choose
from tui.app.messages import AppCommand, Back, Focus, Message, Prompt, SetDisplay, StopJob
from tui.app.state.display import MapView, PaneName
from tui.app.state.state import State


def query(state: State) -> Message:
    return Focus("query")


def groups(state: State) -> Message:
    return Focus("groups")


def map_pane(state: State) -> Message:
    return Focus("map")


def documents(state: State) -> Message:
    return Focus("documents")


def preview(state: State) -> Message:
    return Focus("preview")


def similar(state: State) -> Message:
    return Focus("similar")


def next_pane(state: State, by: int = 1) -> Message:
    order: list[PaneName | Literal["query"]] = [*state.panes]
    if state.target.kind != "file":
        order.insert(0, "query")
    here = 0 if state.display.in_query else order.index(state.display.pane)
    return Focus(order[(here + by) % len(order)])


def previous_pane(state: State) -> Message:
    return next_pane(state, -1)


def swap_map(state: State) -> Message:
    display = state.display
    stays = display.pane in ("groups", "alpha") and not display.is_full
    view: MapView = "sphere" if display.map_view == "dendrogram" else "dendrogram"
    return SetDisplay(replace(display, map_view=view, pane=display.pane if stays else "map"))


def facets(state: State) -> Message:
    return _take_turns(state, "facets")


def timeline(state: State) -> Message:
    return _take_turns(state, "timeline")


def colour_sphere(state: State) -> Message:
    names = ["", *facet_names(state.view.exploration.reader)]
    current = names.index(state.display.colour_by) if state.display.colour_by in names else 0
    return Prompt(
        Choose("Colour the sphere by", [(name or "group", "") for name in names], current),
        lambda chosen: SetDisplay(replace(state.display, colour_by=names[chosen], map_view="sphere", pane="map")),
    )


def switch_details(state: State) -> Message:
    return SetDisplay(replace(state.display, details=not state.display.details))


def full_screen(state: State) -> Message:
    return SetDisplay(replace(state.display, is_full=not state.display.is_full))


def switch_theme(state: State) -> Message:
    return AppCommand("theme")


def escape(state: State) -> Message | None:
    """Leaves the innermost thing that the user is in."""
    display = state.display
    if display.in_query:
        return Focus(display.pane)
    if display.is_full:
        return full_screen(state)
    if "group" in state.jobs.running:
        return StopJob("group", "Stopped.")
    if state.conversation:
        return Back(0)
    if display.pane != "groups":
        return Focus("groups")
    if "upkeep" in state.jobs.running:
        return StopJob("upkeep", "Stopped. What was read is kept, and an update finishes the job.")
    return None


def palette(state: State) -> Message:
    return AppCommand("commands")


def show_help(state: State) -> Message:
    return AppCommand("help")


def leave(state: State) -> Message:
    return AppCommand("quit")


def _take_turns(state: State, view: MapView) -> Message:
    """Goes to a view in the sphere's place. From that view, it brings the sphere back."""
    display = state.display
    if (display.map_view, display.pane) == (view, "map"):
        return SetDisplay(replace(display, map_view="sphere", pane="map" if display.is_full else "groups"))
    return SetDisplay(replace(display, map_view=view, pane="map", in_query=False))
