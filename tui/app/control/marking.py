"""Writes the user's tags and notes to the collection, and keeps the way to take each change back."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from repository.counting import counted
from repository.progress import SILENT, Progress
from tui.app.messages import ChangeMarks
from tui.app.state.library import Request
from tui.app.state.state import State

_MAX_AT_ONCE = 50  # documents that are marked before the next key is read, so that quick changes keep their order


def change_marks(state: State, change: ChangeMarks, changed: Callable[[], None]) -> None:
    target, library = state.view.request.target, state.library
    collection = library.collection(target)
    assert collection is not None
    marks, uids = collection.marks, list[str]()
    inverses: list[Callable[[], object]] = []

    def work(progress: Progress) -> None:
        if isinstance(change.documents, Request):
            uids.extend(entry.uid for entry in library.results(replace(change.documents, limit=None), progress).entries)
        else:
            uids.extend(change.documents)
        inverses.extend(partial(marks.untag, name, marks.tag(name, uids)) for name in change.add)
        inverses.extend(partial(marks.tag, name, marks.untag(name, uids)) for name in change.remove)
        if change.note is not None:
            earlier = {uid: mark.note for uid, mark in marks.of(uids).items()} if len(uids) > 1 else {}
            for done, uid in enumerate(uids):
                progress.step("Writing notes", done, len(uids))
                inverses.append(
                    partial(marks.note, uid, marks.note(uid, f"{earlier.get(uid, '')} {change.note}".strip()))
                )

    def reload() -> None:
        if state.view.request.target == target:
            stale = set(uids)
            state.marks = {uid: mark for uid, mark in state.marks.items() if uid not in stale} | marks.of(uids)
            state.marks_version += 1
        changed()

    def take_back() -> None:
        for inverse in reversed(inverses):
            inverse()
        reload()

    def finish() -> None:
        """Also after a failure, for the part that was written."""
        if inverses:
            what = (
                " ".join([*(f"#{name}" for name in change.add), *(f"-#{name}" for name in change.remove)]) or "the note"
            )
            state.undo.append((f"{what} on {counted(len(uids), 'document')}", take_back))
            reload()

    def done(_: object) -> None:
        finish()
        state.last_tag = change.add[-1] if change.add else state.last_tag
        if len(uids) > 1:
            state.jobs.tell(f"Changed the marks of {counted(len(uids), 'document')}. Z undoes it.")

    def failed(reason: str) -> None:
        finish()
        state.jobs.complain(reason)

    if isinstance(change.documents, Request) or len(change.documents) > _MAX_AT_ONCE:
        return state.jobs.start(f"marks {id(change)}", work, done, failed=failed, title="Marking")
    try:
        work(SILENT)
    except Exception:
        finish()
        raise
    done(None)
