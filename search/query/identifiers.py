"""Finds the documents that a user names on a command line or in a query."""

from pathlib import Path

from repository.collection import Collection
from repository.documents import Entry
from repository.errors import AlphacutError
from repository.queries import OneOf, Query


def matching_entries(collection: Collection, query: Query) -> list[Entry]:
    """All the matches, without their words."""
    return collection.entries(collection.match(query, None).keys, words=False)


def find_entries(collection: Collection, name: str) -> list[Entry]:
    """The document with this id or uid, or else those with this path or Message-ID. Raises AlphacutError for none.

    A path may be relative. An id that several sources have names all of those documents.
    """
    # An id that is shown with its source, as "source:id" or "source:id (2)", is stored without it.
    tails = [name[at + 1 :] for at, character in enumerate(name) if character == ":"]
    candidates = matching_entries(collection, OneOf("id", (name, *tails, *(t.rpartition(" (")[0] for t in tails))))
    if found := [entry for entry in candidates if entry.id == name]:
        return found
    paths = (name, *_absolute(name))
    for query in (
        OneOf("uid", (name,)),
        OneOf("id", paths),
        OneOf("path", paths),
        OneOf("message_id", (name.strip("<>"),)),
    ):
        if found := matching_entries(collection, query):
            return found
    raise AlphacutError(f"The collection {collection.name} has no document {name}.")


def find_entry(collection: Collection, name: str) -> Entry:
    """Like `find_entries`, where the name must stand for one document."""
    found = find_entries(collection, name)
    if len(found) > 1:
        raise AlphacutError(f"{name} names {len(found):,} documents. Give the id of one, such as {found[0].id}")
    return found[0]


def _absolute(name: str) -> tuple[str, ...]:
    try:
        path = Path(name).expanduser()
        return str(path.absolute()), str(path.resolve())
    except (OSError, RuntimeError, ValueError):  # it is no path
        return ()
