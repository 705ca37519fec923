"""Actions on the groups: moving α, walking the layers, narrowing, and switching the method."""

from typing import TYPE_CHECKING

import numpy as np

from repository.errors import UsageError
from tui.app.method import MethodDialog
from tui.app.places import ALL, BRIDGES, OUTLIERS, TreeNode, strongest
from tui.app.state import step_at

if TYPE_CHECKING:
    from tui.app.explorer import Explorer


def coarser(explorer: "Explorer") -> None:
    finer(explorer, -1)


def finer(explorer: "Explorer", by: int = 1) -> None:
    view = explorer.state.view
    alphas = [alpha for alpha, _ in view.exploration.steps]
    if 0 <= (step := step_at(alphas, view.alpha or 0) + by) < len(alphas):
        explorer.state.set_alpha(alphas[step])


def previous_group(explorer: "Explorer") -> None:
    next_group(explorer, -1)


def next_group(explorer: "Explorer", by: int = 1) -> None:
    view = explorer.state.view
    parent = view.place.parent if view.place.group else None
    if siblings := [place for place in explorer.panels.groups.outline() if place.group and place.parent is parent]:
        here = siblings.index(view.place) if view.place in siblings else min(0, -by)
        _select(explorer, siblings[(here + by) % len(siblings)])


def inward(explorer: "Explorer") -> None:
    place = explorer.state.view.place
    if place.key == ALL:
        next_group(explorer)
    else:
        explorer.state.open(place, enter=True)


def outward(explorer: "Explorer") -> None:
    view = explorer.state.view
    place = view.place if view.place.key in view.opened else view.place.parent
    _select(explorer, place or view.cut.places[ALL])
    if place:
        explorer.state.close(place)


def unusual(explorer: "Explorer") -> None:
    view = explorer.state.view
    if OUTLIERS in view.cut.places:
        has_none = view.place.key != BRIDGES and not len(view.exploration.outliers)
        _select(explorer, view.cut.places[BRIDGES if view.place.key == OUTLIERS or has_none else OUTLIERS])


async def switch_method(explorer: "Explorer") -> None:
    state = explorer.state
    options = await explorer.app.push_screen_wait(MethodDialog(state.options, state.view.results.features is not None))
    if options is None or options == state.options:
        return
    if len(state.view.results):
        state.regroup(options)
    else:
        state.options = options
        state.changed()


def mark(explorer: "Explorer") -> None:
    explorer.state.view.marked ^= {explorer.state.view.place.key}
    explorer.state.changed()


def chosen(explorer: "Explorer") -> list[TreeNode]:
    """What narrowing works on: the marked groups that show, or else the selected place."""
    view = explorer.state.view
    marked = [place for key, place in view.cut.places.items() if key in view.marked]
    return marked or [view.place] * (view.place.key != ALL and len(view.place.members) > 0)


def regroup(explorer: "Explorer") -> None:
    places = chosen(explorer)
    explorer.state.narrow(np.concatenate([place.members for place in places]), " + ".join(p.label for p in places))


def drop(explorer: "Explorer") -> None:
    """A document stays if it belongs more to a sibling of the dropped group."""
    view, places = explorer.state.view, chosen(explorer)
    kept = np.ones(len(view.results), bool)
    for place in places:
        members = place.members
        if place.group:
            siblings = view.cut.inside(place.parent)
            members = np.flatnonzero(strongest(siblings, len(kept)) == siblings.index(place))
        kept[members] = False
    if not kept.any():
        raise UsageError("That would drop every document.")
    explorer.state.narrow(np.flatnonzero(kept), f"without {', '.join(place.label for place in places)}")


def back(explorer: "Explorer") -> None:
    explorer.state.back()


def _select(explorer: "Explorer", place: TreeNode) -> None:
    explorer.state.view.select(place)
    explorer.state.changed()
