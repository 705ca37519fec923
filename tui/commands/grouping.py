"""The commands that print groups: `search` for a collection, and `cluster` for files."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from repository.errors import UsageError
from search.options import limit_of
from tui.commands.browse import open_results
from tui.commands.choices import Choices, with_choices
from tui.commands.console import DEFAULT_COLLECTION, AsJson, CollectionName, progress_bars
from tui.commands.printing import show, show_list

commands = typer.Typer()


@commands.command()
@with_choices
def search(
    choices: Choices,
    query: Annotated[list[str] | None, typer.Argument(help="None is the whole collection.", metavar="QUERY")] = None,
    collection: CollectionName = DEFAULT_COLLECTION,
    as_json: AsJson = False,
    as_list: Annotated[bool, typer.Option("--list", help="Print the ranked list, not groups.")] = False,
) -> None:
    """Print the groups that a query's matches fall into."""
    from repository.catalog import open_collection
    from search.query.lookup import look_up

    if as_list and choices.export:
        raise UsageError("--export writes groups, so it cannot go with --list.")
    text = " ".join(query or ())
    with progress_bars() as progress:
        opened = open_collection(collection, progress=progress)
    with closing(opened):
        if as_list:
            show_list(look_up(opened, text, limit_of(choices.asked_limit)), as_json, opened)
        else:
            show(look_up(opened, text, limit_of(choices.asked_limit, text)), choices, as_json, opened)


@commands.command()
@with_choices
def cluster(
    choices: Choices,
    files: Annotated[
        list[Path], typer.Argument(help="Result lists, records, or tables of numbers.", metavar="FILE...")
    ],
    as_json: AsJson = False,
    browse: Annotated[bool, typer.Option("--browse", help="Open the groups in the app.")] = False,
    text_column: Annotated[str | None, typer.Option(metavar="NAME", help="The field that holds the text.")] = None,
) -> None:
    """Group the documents or rows of each file, without indexing them."""
    from search.files import results_of_files

    if browse and (as_json or len(files) > 1):
        raise UsageError("--browse opens one file, and cannot use --json.")
    if choices.export and len(files) > 1:
        raise UsageError("--export writes the groups of one file.")
    for file in files:
        results = results_of_files(file, text_column)
        if choices.asked_limit and choices.asked_limit < len(results):
            results = replace(results.subset(range(choices.asked_limit)), total=results.total)
        if not len(results):
            results = replace(results, notes=(*results.notes, f"{file} holds no documents."))
        chosen = choices if results.features is None else replace(choices, options=choices.typed)
        if browse:
            open_results(results, chosen)
        else:
            show(results, chosen, as_json)
