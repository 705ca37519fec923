"""Actions with which the user corrects the groups: rename, merge, move a document, ban a word, and undo."""

import re

from repository.errors import UsageError
from search.corrections import Anchor, Correction
from tui.app.dialogs import Ask, Choose
from tui.app.messages import BanWords, Correct, Message, Prompt, Undo
from tui.app.state.state import State
from tui.plain import line

_KEPT = "It is saved with the exploration, and shows in exports."


def rename(state: State) -> Message:
    group = state.view.node.group
    assert group is not None
    return Prompt(
        Ask("Rename the group", _KEPT, group.label),
        lambda label: Correct(Correction("rename", (Anchor.of(group),), line(label))),
    )


def merge(state: State) -> Message:
    """Merges the marked groups or, with fewer than two marked, the selected group with one that the user picks."""
    view = state.view
    groups = [node.group for node in view.chosen if node.group]

    def name_merged() -> Message:
        if len({group.parent for group in groups}) > 1:
            raise UsageError("Only groups with the same parent can be merged.")
        largest = max(groups, key=lambda group: len(group.members))
        return Prompt(
            Ask(f"Name the {len(groups)} groups together", _KEPT, largest.label),
            lambda label: Correct(Correction("merge", tuple(map(Anchor.of, groups)), line(label))),
        )

    if len(groups) > 1:
        return name_merged()
    others = [each for each in view.cut.groups if each.parent is groups[0].parent and each is not groups[0]]
    if not others:
        raise UsageError("There is no other group to merge it with.")

    def merge_with(chosen: int) -> Message:
        groups.append(others[chosen])
        return name_merged()

    rows = [(group.label, f"{len(group.members):,}") for group in others]
    return Prompt(Choose(f"Merge “{groups[0].label}” with", rows), merge_with)


def move(state: State) -> Message:
    view, groups = state.view, state.view.cut.groups
    document = view.document
    assert document is not None
    rows = [
        ("· " * (len(group.lineage) - 1) + group.label, "now here" * (document in group.members)) for group in groups
    ]
    return Prompt(
        Choose(f"Move “{view.title(document)}” to", rows),
        lambda chosen: Correct(Correction("move", tuple(map(Anchor.of, groups[chosen].lineage)), document=document)),
    )


def ban_words(state: State) -> Message:
    advice = "These words neither group nor name. They can still be searched for."
    if terms := state.view.node.group and state.view.node.group.terms:
        advice += f" This group's terms are: {', '.join(terms)}."
    typed = "".join(f"{word} " for word in state.options.ignore)

    def ban(text: str) -> Message | None:
        words = tuple(dict.fromkeys(re.findall(r"[^\s,]+", text)))
        return None if words == state.options.ignore else BanWords(words)

    return Prompt(Ask("Banned words", advice, typed, edits=True), ban)


def undo(state: State) -> Message:
    return Undo()
