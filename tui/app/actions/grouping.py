"""Actions on the groups: moving α, walking the layers, narrowing, and switching the method."""

import numpy as np

from repository.errors import UsageError
from tui.app.drawing.branches import leaves
from tui.app.messages import (
    Back,
    CloseNode,
    Message,
    Narrow,
    OpenNode,
    Prompt,
    Regroup,
    SelectNode,
    SetAlpha,
    ToggleMark,
)
from tui.app.method import MethodDialog
from tui.app.state.nodes import ALL, BRIDGES, OUTLIERS, strongest
from tui.app.state.state import State, step_at


def coarser(state: State) -> Message | None:
    return finer(state, -1)


def finer(state: State, by: int = 1) -> Message | None:
    steps, step = state.view.exploration.steps, step_at(state.view.exploration, state.view.alpha) + by
    return SetAlpha(steps[step][0]) if 0 <= step < len(steps) else None


def previous_group(state: State) -> Message | None:
    return next_group(state, -1)


def next_group(state: State, by: int = 1) -> Message | None:
    """In the order in which the tree lists them."""
    view = state.view
    parent = view.node.parent if view.node.group else None
    siblings = view.cut.children(parent)
    if parent is None and (root := view.exploration.dendrogram):
        siblings = [view.cut.nodes[leaf.group.key] for leaf in leaves(root, 1, lambda _: 0)]
    here = siblings.index(view.node) if view.node in siblings else min(0, -by)
    return SelectNode(siblings[(here + by) % len(siblings)]) if siblings else None


def inward(state: State) -> Message | None:
    node = state.view.node
    return next_group(state) if node.key == ALL else OpenNode(node, enter=True)


def outward(state: State) -> Message:
    view = state.view
    node = view.node if view.node.key in view.opened else view.node.parent
    return CloseNode(node) if node else SelectNode(view.cut.nodes[ALL])


def unusual(state: State) -> Message:
    view = state.view
    has_none = view.node.key != BRIDGES and not len(view.exploration.outliers)
    return SelectNode(view.cut.nodes[BRIDGES if view.node.key == OUTLIERS or has_none else OUTLIERS])


def switch_method(state: State) -> Message:
    dialog = MethodDialog(state.options, state.view.results.features is not None)
    return Prompt(dialog, lambda options: None if options == state.options else Regroup(options))


def mark(state: State) -> Message:
    return ToggleMark(state.view.node)


def regroup(state: State) -> Message:
    nodes = state.view.chosen
    return Narrow(np.concatenate([node.members for node in nodes]), " + ".join(node.label for node in nodes))


def drop(state: State) -> Message:
    """A document stays if it belongs more to a sibling of the dropped group."""
    view, nodes = state.view, state.view.chosen
    kept = np.ones(len(view.results), bool)
    for node in nodes:
        members = node.members
        if node.group:
            siblings = view.cut.children(node.parent)
            members = np.flatnonzero(strongest(siblings, len(kept)) == siblings.index(node))
        kept[members] = False
    if not kept.any():
        raise UsageError("That would drop every document.")
    return Narrow(np.flatnonzero(kept), f"without {', '.join(node.label for node in nodes)}")


def back(state: State) -> Message:
    return Back(0 if state.conversation else 1)
