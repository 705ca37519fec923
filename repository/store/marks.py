"""The user's tags and notes. They hang on uids, in a file of their own that can be written while `add` runs."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from repository.errors import UsageError, check_format
from repository.store.database import TEXT, Database
from repository.store.locks import marking

FILE = "marks.sqlite"
FORMAT = 1
MAX_TAG_CHARACTERS = 100
MAX_NOTE_CHARACTERS = 100_000

_SCHEMA = (
    "CREATE TABLE tags (uid TEXT, folded TEXT, name TEXT NOT NULL, PRIMARY KEY (uid, folded)) WITHOUT ROWID",
    "CREATE INDEX tags_by_name ON tags (folded)",
    "CREATE TABLE notes (uid TEXT PRIMARY KEY, note TEXT NOT NULL) WITHOUT ROWID",
)
_NOT_IN_TAG = re.compile('["“”„\x00-\x1f\x7f-\x9f\ud800-\udfff]')  # a filter could not spell the quotes


@dataclass(frozen=True)
class Mark:
    tags: tuple[str, ...] = ()
    note: str = ""


def tag_name(typed: str) -> str:
    """Raises UsageError for what cannot be a tag."""
    name = " ".join(typed.split())
    if not 0 < len(name) <= MAX_TAG_CHARACTERS or _NOT_IN_TAG.search(name):
        raise UsageError(f"A tag takes 1 to {MAX_TAG_CHARACTERS} characters, and no double quotes.")
    return name


class Marks:
    """Safe to use from any thread. Tags compare without case, and keep the spelling that they first had."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE

    def of(self, uids: Iterable[str]) -> dict[str, Mark]:
        """The marks of those of the documents that have any."""
        return self._read(f"WHERE uid IN (SELECT value FROM json_each({TEXT}))", json.dumps(list(uids)))

    def everything(self) -> dict[str, Mark]:
        return self._read("")

    def tagged(self, name: str) -> list[str]:
        if not self._path.exists():
            return []
        with self._opened() as database:
            return _tagged(database, " ".join(name.split()))

    def tag(self, name: str, uids: Iterable[str]) -> list[str]:
        """Returns the uids that did not have the tag."""
        name = tag_name(name)
        with self._opened(write=True) as database:
            return _tag(database, name, uids)

    def untag(self, name: str, uids: Iterable[str]) -> list[str]:
        """Returns the uids that had the tag."""
        name = tag_name(name)
        with self._opened(write=True) as database:
            changed = sorted(set(_tagged(database, name)).intersection(uids))
            rows = ((uid, name.casefold()) for uid in changed)
            database.each(f"DELETE FROM tags WHERE uid = {TEXT} AND folded = {TEXT}", rows)
        return changed

    def note(self, uid: str, text: str) -> str:
        """Replaces a document's note, or with no text deletes it. Returns the earlier one."""
        if len(text) > MAX_NOTE_CHARACTERS:
            raise UsageError(f"A note takes up to {MAX_NOTE_CHARACTERS:,} characters.")
        with self._opened(write=True) as database:
            earlier = _note(database, uid)
            _set_note(database, uid, text.strip())
        return earlier

    def merge(self, marks: Mapping[str, Mark]) -> None:
        """Adds marks to those that the documents have. A different note goes under the one that is there."""
        with self._opened(write=True) as database:
            by_tag: dict[str, list[str]] = {}
            for uid, mark in marks.items():
                for name in mark.tags:
                    by_tag.setdefault(name, []).append(uid)
                if mark.note not in (earlier := _note(database, uid)):
                    _set_note(database, uid, f"{earlier}\n\n{mark.note}".strip())
            for name, uids in by_tag.items():
                _tag(database, name, uids)

    def forget(self, uids: Iterable[str]) -> None:
        if marked := list(self.of(uids)):
            with self._opened(write=True) as database:
                for table in "tags", "notes":
                    database.each(f"DELETE FROM {table} WHERE uid = {TEXT}", zip(marked))
            with closing(Database(self._path)) as database:
                database.shrink()

    def _read(self, condition: str, *values: str) -> dict[str, Mark]:
        if not self._path.exists():
            return {}
        with self._opened() as database:
            tags = database.rows(f"SELECT uid, name FROM tags {condition} ORDER BY uid, folded", *values)
            notes = database.rows(f"SELECT uid, note FROM notes {condition}", *values)
        marks = {uid: Mark(note=note) for uid, note in notes}
        for uid, name in tags:
            mark = marks.get(uid, Mark())
            marks[uid] = replace(mark, tags=(*mark.tags, name))
        return marks

    @contextmanager
    def _opened(self, *, write: bool = False) -> Iterator[Database]:
        if write and not self._path.exists():
            with marking(self._path.parent):
                self._create()
        with closing(Database(self._path)) as database, database.transaction(write=write):
            check_format(database.format, FORMAT, str(self._path))
            yield database

    def _create(self) -> None:
        if not self._path.exists():
            draft = self._path.with_name(f".{os.urandom(8).hex()}.part")
            Database.create(draft, _SCHEMA, FORMAT)
            draft.rename(self._path)


def _tagged(database: Database, name: str) -> list[str]:
    return [uid for (uid,) in database.rows(f"SELECT uid FROM tags WHERE folded = {TEXT}", name.casefold())]


def _tag(database: Database, name: str, uids: Iterable[str]) -> list[str]:
    name = database.value(f"SELECT name FROM tags WHERE folded = {TEXT} LIMIT 1", name.casefold()) or name
    changed = sorted(set(uids).difference(_tagged(database, name)))
    database.each(
        f"INSERT INTO tags VALUES ({TEXT}, {TEXT}, {TEXT})", ((uid, name.casefold(), name) for uid in changed)
    )
    return changed


def _note(database: Database, uid: str) -> str:
    return database.value(f"SELECT note FROM notes WHERE uid = {TEXT}", uid) or ""


def _set_note(database: Database, uid: str, text: str) -> None:
    database.rows(f"DELETE FROM notes WHERE uid = {TEXT}", uid)
    if text:
        database.rows(f"INSERT INTO notes VALUES ({TEXT}, {TEXT})", uid, text)
