"""Actions on the list and on the selected document."""

from dataclasses import replace

from search.query.filters import filter_text
from tui.app.messages import AppCommand, Back, Fetch, Message, OpenConversation, SetDisplay, Sort, StepHit
from tui.app.state.library import Request
from tui.app.state.state import State
from tui.app.state.view import Order

MAX_ALIKE = 100


def next_hit(state: State) -> Message:
    return StepHit(1)


def previous_hit(state: State) -> Message:
    return StepHit(-1)


def orders(state: State) -> list[Order]:
    """Those that the list can be sorted in."""
    view = state.view
    usable: dict[Order, object] = {"membership": view.node.group, "relevance": True, "date": view.has_dates}
    return [order for order, is_usable in usable.items() if is_usable]


def switch_order(state: State) -> Message:
    usable, order = orders(state), state.view.sorted_by
    following = usable[(usable.index(order) + 1) % len(usable)] if order in usable else usable[0]
    return Sort("membership" if following == usable[0] else following)  # which is relevance outside a group


def conversation(state: State) -> Message:
    return Back(0) if state.conversation else OpenConversation()


def switch_threads(state: State) -> Message:
    return SetDisplay(replace(state.display, by_thread=not state.display.by_thread))


def switch_quotes(state: State) -> Message:
    return SetDisplay(replace(state.display, quotes=not state.display.quotes))


def more_like_this(state: State, select: str = "") -> Message:
    """Groups the documents of the whole collection that are most like the selected one."""
    view, entry = state.reading, state.entry
    assert entry is not None
    request = Request(view.request.target, filter_text("like", entry.uid or entry.id), MAX_ALIKE)
    return Fetch(request, len(state.trail), f"like {view.title(view.document or 0)}", select, keeps_order=False)


def copy_location(state: State) -> Message:
    return AppCommand("copy")


def open_original(state: State) -> Message:
    return AppCommand("browse")


def edit_original(state: State) -> Message:
    return AppCommand("edit")
