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


class MarkChange:
    """One change to the marks of some documents."""

    def __init__(self, state: State, change: ChangeMarks, changed: Callable[[], None]) -> None:
        self._state, self._change, self._changed = state, change, changed
        self._target = state.view.request.target
        collection = state.library.collection(self._target)
        assert collection is not None
        self._marks = collection.marks
        self._uids: list[str] = []
        self._inverses: list[Callable[[], object]] = []

    def start(self) -> None:
        documents = self._change.documents
        if isinstance(documents, Request) or len(documents) > _MAX_AT_ONCE:
            self._state.jobs.start(f"marks {id(self)}", self._write, self._done, failed=self._failed, title="Marking")
            return
        try:
            self._write(SILENT)
        finally:
            self._record()

    def _write(self, progress: Progress) -> None:
        change, marks, uids = self._change, self._marks, self._uids
        if isinstance(change.documents, Request):
            matches = self._state.library.results(replace(change.documents, limit=None), progress)
            uids += [entry.uid for entry in matches.entries]
        else:
            uids += change.documents
        for name in change.add:
            self._inverses.append(partial(marks.untag, name, marks.tag(name, uids)))
        for name in change.remove:
            self._inverses.append(partial(marks.tag, name, marks.untag(name, uids)))
        if change.note is not None:
            kept = marks.of(uids) if len(uids) > 1 else {}
            for done, uid in enumerate(uids):
                progress.step("Writing notes", done, len(uids))
                note = f"{kept[uid].note}\n\n{change.note}" if uid in kept else change.note
                self._inverses.append(partial(marks.note, uid, marks.note(uid, note)))

    def _done(self, _: None) -> None:
        self._record()

    def _failed(self, reason: str) -> None:
        self._record()
        self._state.jobs.complain(reason)

    def _record(self) -> None:
        """Shows what was written, even if that was only a part, and puts it on the undo stack."""
        state, change = self._state, self._change
        if not self._inverses:
            return
        tags = " ".join([*(f"#{name}" for name in change.add), *(f"-#{name}" for name in change.remove)])
        described = f"{tags or 'the note'} on {counted(len(self._uids), 'document')}"
        state.undo.append((described, self._take_back))
        state.last_tag = change.add[-1] if change.add else state.last_tag
        if len(self._uids) > 1:
            state.jobs.tell(f"Marked: {described}. Z undoes it.")
        self._reload()

    def _take_back(self) -> None:
        for inverse in reversed(self._inverses):
            inverse()
        self._reload()

    def _reload(self) -> None:
        state, stale = self._state, set(self._uids)
        if state.view.request.target == self._target:
            state.marks = {uid: mark for uid, mark in state.marks.items() if uid not in stale} | self._marks.of(stale)
            state.marks_version += 1
        self._changed()
