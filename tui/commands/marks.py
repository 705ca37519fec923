"""The commands that mark documents: `tag`, `untag` and `note`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from repository.counting import counted
from repository.errors import UsageError
from tui import DEFAULT_COLLECTION
from tui.commands.console import CollectionName, progress_bars, say

if TYPE_CHECKING:
    from repository.collection import Collection

commands = typer.Typer()

_Name = Annotated[str, typer.Argument(help="The tag.", metavar="NAME")]
_Ids = Annotated[list[str] | None, typer.Argument(help="Documents, by id or path.", metavar="ID...")]
_Query = Annotated[
    str | None, typer.Option("--query", "-q", metavar="QUERY", help="All the documents that match this in full.")
]


@commands.command()
def tag(name: _Name, ids: _Ids = None, query: _Query = None, collection: CollectionName = DEFAULT_COLLECTION) -> None:
    """Put a tag on documents, which tag:NAME then finds."""
    with _opened(collection) as opened:
        uids = _chosen(opened, ids, query)
        new = opened.marks.tag(name, uids)
    already = f" {len(uids) - len(new):,} had it already." if len(new) < len(uids) else ""
    say(f"Tagged {counted(len(new), 'document')} as {name}.{already}")


@commands.command()
def untag(name: _Name, ids: _Ids = None, query: _Query = None, collection: CollectionName = DEFAULT_COLLECTION) -> None:
    """Take a tag off documents."""
    with _opened(collection) as opened:
        changed = opened.marks.untag(name, _chosen(opened, ids, query))
    say(f"Took {name} off {counted(len(changed), 'document')}.")


@commands.command()
def note(
    document: Annotated[str, typer.Argument(help="The document, by id or path.", metavar="ID")],
    text: Annotated[list[str], typer.Argument(help='The note. "" deletes it.', metavar="TEXT")],
    collection: CollectionName = DEFAULT_COLLECTION,
) -> None:
    """Write a note on a document, in place of the one that it has."""
    from search.query.identifiers import find_entry

    written = " ".join(text).strip()
    with _opened(collection) as opened:
        earlier = opened.marks.note(find_entry(opened, document).uid, written)
    if earlier and earlier != written:
        say(f"The earlier note was: {earlier}")
    say("Noted." if written else "It has no note now.")


@contextmanager
def _opened(name: str) -> Iterator["Collection"]:
    from repository.catalog import open_collection

    with progress_bars() as progress, closing(open_collection(name, progress=progress)) as collection:
        yield collection


def _chosen(collection: "Collection", ids: list[str] | None, query: str | None) -> set[str]:
    """The uids of the documents that were named. One unknown id stops the command before it changes anything."""
    from search.query.identifiers import find_entries, matching_entries
    from search.query.lookup import look_up

    if bool(ids) == (query is not None):
        raise UsageError("Name the documents by their ids, or with --query.")
    if query is None:
        return {entry.uid for name in ids or () for entry in find_entries(collection, name)}
    results = look_up(collection, query, 1)
    if results.corrected:  # a guess is no ground for changing marks
        raise UsageError(f"Little or nothing matches {query}. Did you mean: {results.corrected}")
    return {entry.uid for entry in matching_entries(collection, results.parsed)}
