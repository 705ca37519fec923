"""Describes a view apart from the results that it was made of, and makes it again from the collection as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from repository.counting import counted
from repository.progress import Progress
from search.corrections import Anchor, Correction, corrected
from search.exploration import Exploration, explore
from search.options import Options
from search.query.result_set import ResultSet
from tui.app.state.library import Library, Request
from tui.app.state.nodes import Cut, TreeNode, cut_of
from tui.app.state.view import Order, View

NodeName = Anchor | str
"""A group by its documents, or any node by its key."""


@dataclass(frozen=True)
class Snapshot:
    """One step of the trail. Documents are indices in `ids`."""

    request: Request
    crumb: str
    is_subset: bool
    ids: Sequence[str]
    uids: Sequence[str]
    """Each is empty where the document had none."""
    options: Options
    alpha: float | None
    corrections: Sequence[Correction]
    opened: Sequence[NodeName]
    marked: Sequence[NodeName]
    node: NodeName
    document: int | None
    order: Order
    held: ResultSet | None = None
    """The results themselves, where they are in no collection."""


def snapshot_of(view: View) -> Snapshot:
    def name(node: TreeNode) -> NodeName:
        return Anchor.of(node.group) if node.group else node.key

    entries, nodes = view.results.entries, view.cut.nodes
    return Snapshot(
        view.request,
        view.crumb,
        view.is_subset,
        [entry.id for entry in entries],
        [entry.uid for entry in entries],
        view.exploration.options,
        view.exploration.alpha,
        view.corrections,
        [name(node) for key, node in nodes.items() if key in view.opened],
        [name(node) for key, node in nodes.items() if key in view.marked],
        name(view.node),
        view.document,
        view.order,
        None if view.is_subset or view.request.target.kind == "collection" else view.results,
    )


def restore(snapshots: Sequence[Snapshot], library: Library, progress: Progress, *, fresh: bool) -> list[View]:
    """The trail with the documents that it had or, if `fresh`, with those that its requests find now."""
    trail: list[View] = []
    for snapshot in snapshots:
        if snapshot.is_subset:
            results = replace(_only_saved(trail[-1].results, snapshot), notes=())
        elif snapshot.held is not None:
            results = snapshot.held
        else:
            results = library.results(snapshot.request, progress) if fresh else _find_saved(snapshot, library, progress)
        exploration = explore(results, snapshot.options, progress, library.collection(snapshot.request.target))
        if snapshot.alpha is not None:
            exploration = exploration.at(snapshot.alpha)
        trail.append(_view(_renumbered(snapshot, results), exploration, progress))
    return trail


def _find_saved(snapshot: Snapshot, library: Library, progress: Progress) -> ResultSet:
    """The saved documents that still match, though they may no longer be among the best."""
    results = library.results(snapshot.request, progress)
    if results.full_count < results.total and (_new_indices(snapshot, results) < 0).any():
        results = library.results(replace(snapshot.request, limit=None), progress)
    found = replace(_only_saved(results, snapshot), total=results.total)
    if (missing := len(snapshot.ids) - len(found)) > 0:
        return replace(
            found, notes=(f"Gone from the collection, or no longer a match: {counted(missing, 'document')}.",)
        )
    return found


def _only_saved(results: ResultSet, snapshot: Snapshot) -> ResultSet:
    indices = _new_indices(snapshot, results)
    return results.subset(indices[indices >= 0])


def _new_indices(snapshot: Snapshot, results: ResultSet) -> np.ndarray:
    """Each saved document's index in the results, or -1. Its uid follows it through a move; failing that, its id."""
    by_id = {entry.id: index for index, entry in enumerate(results.entries)}
    by_uid = {entry.uid: index for index, entry in enumerate(results.entries) if entry.uid}
    pairs = zip(snapshot.ids, snapshot.uids, strict=True)
    return np.array([by_uid.get(uid, by_id.get(id_, -1)) for id_, uid in pairs], np.intp)


def _renumbered(snapshot: Snapshot, results: ResultSet) -> Snapshot:
    """The snapshot with its documents as indices in the results, less those that are gone."""
    new = _new_indices(snapshot, results)

    def anchor(old: Anchor) -> Anchor:
        return Anchor(old.depth, (members := new[old.members])[members >= 0])

    def name(old: NodeName) -> NodeName:
        return anchor(old) if isinstance(old, Anchor) else old

    corrections = [
        replace(each, groups=tuple(map(anchor, each.groups)), document=int(new[each.document]))
        for each in snapshot.corrections
        if each.kind != "move" or new[each.document] >= 0
    ]
    document = None if snapshot.document is None or new[snapshot.document] < 0 else int(new[snapshot.document])
    opened, marked = list(map(name, snapshot.opened)), list(map(name, snapshot.marked))
    return replace(
        snapshot, corrections=corrections, opened=opened, marked=marked, node=name(snapshot.node), document=document
    )


def _view(snapshot: Snapshot, exploration: Exploration, progress: Progress) -> View:
    exploration = corrected(exploration, snapshot.corrections)
    cut = _opened(exploration, snapshot.opened, progress)
    if not _keys_hold(snapshot, cut):
        snapshot = _by_selected_document(snapshot, exploration, progress)
        cut = _opened(exploration, snapshot.opened, progress)
    view = View(cut, snapshot.request, snapshot.crumb, is_subset=snapshot.is_subset)
    view.corrections, view.order = tuple(snapshot.corrections), snapshot.order
    view.marked = {node.key for name in snapshot.marked if (node := _find(name, cut))}
    if node := _find(snapshot.node, cut):
        view.select(node)
    elif snapshot.document is not None:
        view.select(view.strongest_node(snapshot.document))
    if snapshot.document is not None:
        view.select_document(snapshot.document)
    return view


def _find(name: NodeName, cut: Cut) -> TreeNode | None:
    if isinstance(name, str):
        return cut.nodes.get(name)
    return None if (group := name.find(cut.groups)) is None else cut.nodes[group.key]


def _opened(exploration: Exploration, names: Sequence[NodeName], progress: Progress) -> Cut:
    """Opens the named nodes, a layer at a time."""
    keys: set[str] = set()
    while True:
        cut = cut_of(exploration, keys, progress)
        found = {node.key for name in names if (node := _find(name, cut))}
        if found <= keys:
            return cut
        keys |= found


def _group_keys(snapshot: Snapshot) -> list[str]:
    """The groups that are named by key, as in the first format. Such a key starts with a digit."""
    names = [*snapshot.opened, *snapshot.marked, snapshot.node]
    return [name for name in names if isinstance(name, str) and name[:1].isdigit()]


def _keys_hold(snapshot: Snapshot, cut: Cut) -> bool:
    """Whether the groups seem to have come out as they did when their keys were saved."""
    if not all(key in cut.nodes for key in _group_keys(snapshot)):
        return False
    is_keyed = snapshot.node in _group_keys(snapshot) and snapshot.document is not None
    return not is_keyed or snapshot.document in cut.nodes[str(snapshot.node)].members


def _by_selected_document(snapshot: Snapshot, exploration: Exploration, progress: Progress) -> Snapshot:
    """Takes the selected group and its ancestors to be those that now hold the selected document."""
    keys = _group_keys(snapshot)
    renamed: dict[NodeName, NodeName] = {}
    parts, groups = str(snapshot.node).split("."), exploration.groups
    for depth in range(1, len(parts) + 1) if snapshot.node in keys else ():
        if holding := [group for group in groups if snapshot.document in group.members]:
            group = max(holding, key=lambda group: group.memberships[group.members == snapshot.document][0])
            renamed[".".join(parts[:depth])] = group.key
            groups = exploration.children(group, progress) if depth < len(parts) else ()

    def kept(names: Sequence[NodeName]) -> list[NodeName]:
        return [renamed.get(name, name) for name in names if name in renamed or name not in keys]

    if lost := len(set(keys) - renamed.keys()):
        progress.say(
            f"The groups come out differently now. Open or marked before, and not found: {counted(lost, 'group')}."
        )
    node = next(iter(kept([snapshot.node])), "")
    return replace(snapshot, opened=kept(snapshot.opened), marked=kept(snapshot.marked), node=node)
