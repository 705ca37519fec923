"""Actions that tag and annotate documents, and hand the marked ones over as a page."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from repository.counting import counted
from repository.errors import AlphacutError
from repository.queries import OneOf
from search.query.identifiers import matching_entries
from search.selection import Selection
from tui.app.actions.keeping import export_job, file_stem
from tui.app.dialogs import Ask, Choose
from tui.app.messages import ChangeMarks, Message, Prompt
from tui.app.state.display import READING
from tui.app.state.library import Request
from tui.app.state.nodes import Cut
from tui.app.state.state import State
from tui.exports.formats import write_export

_MAX_SUGGESTED_TAGS = 12


def tag(state: State) -> Message:
    documents, described = _selection(state)
    used = Counter(name for mark in state.marks.values() for name in mark.tags)
    advice = "Separate tags with commas. -name takes a tag away. Search for one with tag:name."
    if used:
        advice += f" In use: {', '.join(name for name, _ in used.most_common(_MAX_SUGGESTED_TAGS))}."

    def change(typed: str) -> Message:
        names = [name.strip() for name in typed.split(",") if name.strip()]
        add = tuple(name.lstrip("#") for name in names if not name.startswith("-"))
        return ChangeMarks(documents, add, tuple(name[1:].lstrip("#") for name in names if name.startswith("-")))

    return Prompt(Ask(f"Tag {described}", advice, state.last_tag), change)


def tag_again(state: State) -> Message:
    assert state.entry is not None
    uid, name = state.entry.uid, state.last_tag
    has_it = uid in state.marks and name.casefold() in map(str.casefold, state.marks[uid].tags)
    return ChangeMarks([uid], remove=(name,)) if has_it else ChangeMarks([uid], add=(name,))


def annotate(state: State) -> Message:
    documents, described = _selection(state)
    if isinstance(documents, Request) or len(documents) > 1:
        dialog = Ask(f"A note on {described}", "It is added to the note of each document.")
    else:
        note = state.marks[documents[0]].note if documents[0] in state.marks else ""
        dialog = Ask(f"A note on {described}", "An empty note deletes it.", note, edits=True)
    return Prompt(dialog, lambda note: ChangeMarks(documents, note=note))


def hand_over(state: State, paths: bool = False) -> Message:
    """Asks what to hand over: what has a mark, what has one tag, or the marked groups."""
    view = state.view
    offers: list[tuple[str, Sequence[str] | np.ndarray]] = []
    if state.marks:
        offers.append(("All that has a tag or a note", list(state.marks)))
    for name in sorted({name for mark in state.marks.values() for name in mark.tags}):
        offers.append((f"#{name}", [uid for uid, mark in state.marks.items() if name in mark.tags]))
    if nodes := view.chosen:
        label = "The marked groups" if nodes[0].key in view.marked else f"The group {nodes[0].label}"
        offers.append((label, np.unique(np.concatenate([node.members for node in nodes]))))
    if not offers:
        raise AlphacutError("There is nothing to hand over yet. Tag documents with T, or mark groups with Space.")

    def ask_path(chosen: int) -> Message:
        if chosen == len(offers):
            return hand_over(state, not paths)
        write = partial(_write_hand_over, view.cut, offers[chosen][1], paths)
        advice = "One page with their groups, a timeline, your notes, and the passages that matched."
        dialog = Ask("Hand over as", advice, f"{file_stem(state)}-findings.html", paths=True)
        return Prompt(dialog, lambda typed: export_job(typed, write))

    rows = [(label, counted(len(documents), "document")) for label, documents in offers]
    switch = ("Hide local paths", "they now show") if paths else ("Show local paths", "they are now left out")
    # The tag in use is offered first, so that those of other work are not sent along by a quick Enter.
    current = next(
        (at for at, (label, _) in enumerate(offers) if label.casefold() == f"#{state.last_tag}".casefold()), 0
    )
    return Prompt(Choose("Hand over to a colleague", [*rows, switch], current), ask_path)


def _write_hand_over(cut: Cut, documents: Sequence[str] | np.ndarray, paths: bool, path: Path) -> None:
    """`documents` are indices of results, or uids from anywhere in the collection."""
    exploration, collection = cut.exploration, cut.exploration.reader.collection
    if isinstance(documents, np.ndarray):
        return write_export(exploration, path, cut.depth, documents.tolist(), paths)
    assert collection is not None
    if not (entries := matching_entries(collection, OneOf("uid", tuple(documents)))):
        raise AlphacutError("None of those documents is in the collection now.")
    write_export(Selection(exploration, entries), path, cut.depth, range(len(entries)), paths)


def _selection(state: State) -> tuple[Sequence[str] | Request, str]:
    """What a mark goes to, with its description: the document being read, the chosen groups, or all matches."""
    view = state.view
    if state.entry and (state.display.pane in READING or state.conversation):
        return [state.entry.uid], f"“{state.reading.title(state.reading.document or 0)}”"
    if nodes := view.chosen:
        members = np.unique(np.concatenate([node.members for node in nodes])).tolist()
        described = f"the {counted(len(members), 'document')} of {', '.join(node.label for node in nodes)}"
        return [view.results.entries[index].uid for index in members], described
    if view.has_more:
        return view.request, f"all {view.results.total:,} matches"
    return [entry.uid for entry in view.results.entries], f"all {counted(len(view.results), 'document')}"
