"""The commands that fill a collection and keep it: add, update, remove, rebuild, status, export and the like."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from repository.counting import counted
from repository.errors import AlphacutError
from repository.progress import Progress
from tui import DEFAULT_COLLECTION
from tui.commands.console import AsJson, CollectionName, progress_bars, say
from tui.plain import plain

if TYPE_CHECKING:
    from repository.sources.changes import Changes

commands = typer.Typer()
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


@commands.command()
def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Folders and files.")],
    collection: CollectionName = DEFAULT_COLLECTION,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Leave out what matches, as in .gitignore. Repeatable.")
    ] = None,
    text_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column or field that holds a record's text.")
    ] = None,
    ocr: Annotated[bool, typer.Option("--ocr", help="Also read the text in pictures, with Tesseract.")] = False,
) -> None:
    """Index folders and files, with the archives and attachments in them. Each record or message is a document."""
    from repository import upkeep

    with progress_bars() as progress:
        changes = upkeep.add(collection, paths, progress, exclude or (), text_column, ocr=ocr)
    _report(changes, collection)
    if changes.read_nothing:
        raise typer.Exit(1)


@commands.command()
def update(
    collection: CollectionName = DEFAULT_COLLECTION,
    retry: Annotated[bool, typer.Option("--retry", help="Also read again the files that were skipped.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep following the folders, until Ctrl-C.")] = False,
) -> None:
    """Read what has changed in the collection's folders, files and sites."""
    from repository import upkeep

    with progress_bars() as progress:
        changes = upkeep.update(collection, progress, retry=retry)
    _report(changes, collection)
    if watch:
        _follow(collection)


@commands.command()
def remove(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A folder, file or URL, as status lists it.")],
    collection: CollectionName = DEFAULT_COLLECTION,
    yes: Yes = False,
) -> None:
    """Take a source's documents out of the collection, with their tags and notes. The files themselves stay."""
    from repository import catalog, upkeep

    with progress_bars() as progress:
        source = upkeep.source_named(collection, source, progress)
    if _warn_of_marks(catalog.marked_count(collection, source)) and not yes:
        typer.confirm(f"Remove {plain(source)}?", abort=True, err=True)
    with progress_bars() as progress:
        count = upkeep.remove(collection, source, progress)
    say(f"Removed {counted(count, 'document')}.")


@commands.command()
def rebuild(collection: CollectionName = DEFAULT_COLLECTION) -> None:
    """Make the index again from the stored documents."""
    from repository import upkeep

    with progress_bars() as progress:
        count = upkeep.rebuild(collection, progress)
    say(f"Indexed {counted(count, 'document')}.")


@commands.command()
def status(
    collection: CollectionName = DEFAULT_COLLECTION,
    as_json: AsJson = False,
    everything: Annotated[bool, typer.Option("--all", help="List all that was not read, however much.")] = False,
) -> None:
    """Show the collection's sources, and what was not read and why."""
    from repository import upkeep
    from tui.commands import status_report

    with progress_bars() as progress:
        found = upkeep.status(collection, progress)
    print(json.dumps(status_report.as_json(found)) if as_json else status_report.as_text(found, everything))


@commands.command()
def export(collection: CollectionName = DEFAULT_COLLECTION) -> None:
    """Write every document to stdout as JSONL, which add reads back whole."""
    from repository import upkeep

    with progress_bars() as progress:
        sys.stdout.buffer.writelines(upkeep.export(collection, progress))
    sys.stdout.buffer.flush()


@commands.command()
def collections(as_json: AsJson = False) -> None:
    """List the collections."""
    from repository import catalog, upkeep
    from tui.commands import status_report

    found = []
    for name in catalog.collection_names():
        try:
            found.append(upkeep.status(name))
        except AlphacutError as error:
            say(f"{name}: {error}")
    if as_json:
        print(json.dumps(list(map(status_report.as_json, found))))
    elif found:
        print(*map(status_report.summary, found), sep="\n")
    else:
        say("There is no collection to list. Make one with: alphacut add PATH")


@commands.command()
def delete(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The collection to delete.")],
    yes: Yes = False,
) -> None:
    """Delete a collection, with its tags and notes. The files that it was made from stay."""
    from repository import catalog

    catalog.existing_folder(name)
    with suppress(AlphacutError):  # a damaged collection can be deleted all the same
        _warn_of_marks(catalog.marked_count(name))
    if not yes:
        typer.confirm(f"Delete the collection {name}?", abort=True, err=True)
    with progress_bars() as progress:
        catalog.delete_collection(name, progress)
    say(f"Deleted the collection {name}.")


def after_change(collection: str, progress: Progress) -> None:
    """Brings what is computed from the documents up to date. It follows add, crawl and each round of update."""
    from search.embeddings.current import keep_current

    keep_current(collection, progress)


def _warn_of_marks(count: int) -> bool:
    """Says how many documents are about to lose their marks, and returns whether any are."""
    if count:
        say(f"This destroys the tags and notes on {counted(count, 'document')}. To keep a copy: alphacut export")
    return bool(count)


def _report(changes: "Changes", collection: str) -> None:
    say(str(changes))
    with progress_bars() as progress:
        after_change(collection, progress)


def _follow(collection: str) -> None:
    from repository import upkeep
    from repository.sources.watching import possible_changes

    say("Watching the folders. Ctrl-C stops.")
    for _ in possible_changes(lambda: upkeep.sources(collection)):
        with progress_bars() as progress:
            changes = upkeep.update(collection, progress, sites=False)
        if changes.files.total() > changes.files["unchanged"]:
            _report(changes, collection)
