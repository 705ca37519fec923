"""Actions that keep what was found: saving, reopening, exporting, and keeping web pages."""

import re
from collections.abc import Callable
from pathlib import Path

from repository.errors import AlphacutError
from repository.progress import Progress
from tui.app import saved
from tui.app.actions.asking import into_collection
from tui.app.dialogs import Ask, Choose, ChooseOrDelete, typed_path
from tui.app.messages import Message, Prompt, Reopen, StartJob
from tui.app.state.snapshots import snapshot_of
from tui.app.state.state import State
from tui.exports.formats import FORMATS, check_export_path, write_export
from tui.exports.recognition import is_replaceable


def save(state: State) -> Message:
    def save_as(name: str) -> Message:
        trail = [snapshot_of(view) for view in state.trail]

        def work(_: Progress) -> str:
            saved.save(name, trail)
            return f"Saved {name}."

        job = StartJob(f"save {name}", "Saving", work)
        return _confirmed(f"{name} exists", "Replace it", job) if saved.saved_path(name).exists() else job

    advice = "Open it again with O, or with: alphacut browse --open NAME"
    return Prompt(Ask("Save this exploration as", advice, _suggestion(state)), save_as)


def reopen(state: State) -> Message:
    if not (names := saved.saved_names()):
        raise AlphacutError("No exploration has been saved yet. Save one with S.")

    def open_or_delete(chosen: int) -> Message:
        name = names[chosen]

        def delete(_: Progress) -> str:
            saved.saved_path(name).unlink(missing_ok=True)
            return f"Deleted {name}."

        if dialog.deletes:
            return _confirmed(f"Delete the exploration {name}?", "Delete it", StartJob(f"save {name}", "", delete))
        return Reopen(name)

    dialog = ChooseOrDelete("Open a saved exploration", [(name, "") for name in names])
    return Prompt(dialog, open_or_delete)


def export(state: State) -> Message:
    cut = state.view.cut
    advice = f"The name's ending picks the format: {', '.join(FORMATS)}."
    return Prompt(
        Ask("Export the groups to", advice, f"{file_stem(state)}.html", paths=True),
        lambda typed: export_job(typed, lambda path: write_export(cut.exploration, path, cut.depth)),
    )


def keep_pages(state: State) -> Message:
    from search.web import save_pages

    view, engine = state.view, state.view.request.target.name
    results = view.exploration.reader.documents(range(len(view.results)))
    return into_collection(state, "Keeping", lambda name, progress: save_pages(name, results, engine, progress))


def export_job(typed: str, write: Callable[[Path], object]) -> Message:
    """Writes an export. A file that is not an earlier export is replaced only if the user says so."""
    check_export_path(path := typed_path(typed).absolute())

    def work(_: Progress) -> str:
        write(path)
        return f"Wrote {path}"

    job = StartJob(f"export {path}", "Exporting", work)
    return job if is_replaceable(path) else _confirmed(f"{path.name} exists, and is not an export", "Replace it", job)


def file_stem(state: State) -> str:
    return re.sub(r"\W+", "-", _suggestion(state)).strip("-") or "groups"


def _suggestion(state: State) -> str:
    request = state.trail[0].request
    name = request.query.strip() or request.target.name
    return name.encode(errors="replace")[: saved.MAX_NAME_BYTES].decode(errors="ignore")


def _confirmed(question: str, yes: str, message: Message) -> Message:
    return Prompt(Choose(question, [("Keep it", ""), (yes, "")]), lambda chosen: message if chosen else None)
