"""The commands that print groups: `search` for a collection, and `cluster` for files."""

import os
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from repository.errors import UsageError
from search.options import limit_of
from tui import DEFAULT_COLLECTION
from tui.commands.browse import open_results
from tui.commands.choices import Choices, with_choices
from tui.commands.console import AsJson, CollectionName, progress_bars
from tui.commands.printing import show, show_list, show_locations

commands = typer.Typer()

Facets = Annotated[
    list[str] | None,
    typer.Option(
        "--facet", metavar="FIELD", help="Count a field, or year, month, type, lang, folder, site or tag. May repeat."
    ),
]


@commands.command()
@with_choices
def search(
    choices: Choices,
    query: Annotated[list[str] | None, typer.Argument(help="None is the whole collection.", metavar="QUERY")] = None,
    collection: CollectionName = DEFAULT_COLLECTION,
    as_json: AsJson = False,
    as_list: Annotated[bool, typer.Option("--list", help="Print the ranked list, not groups.")] = False,
    locations: Annotated[
        bool, typer.Option("--locations", "-l", help="Print only where all the full matches are, one a line.")
    ] = False,
    null: Annotated[bool, typer.Option("--null", "-0", help="As -l, with a NUL after each, for xargs -0.")] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Require every word, and correct none.")] = False,
    sort: Annotated[Literal["relevance", "date"], typer.Option(help="By date, the newest come first.")] = "relevance",
    facets: Facets = None,
    paths: Annotated[bool, typer.Option("--paths", help="Keep local paths in the export of a tag: query.")] = False,
) -> None:
    """Print the groups that a query's matches fall into."""
    from repository.catalog import open_collection
    from search.query.filters import asks_for_marks
    from search.query.lookup import look_up
    from search.query.result_reader import ResultReader

    locations |= null
    if locations and (as_json or facets or choices.export):
        raise UsageError("-l prints nothing but locations, so it cannot go with --json, --facet or --export.")
    if as_list and choices.export:
        raise UsageError("--export writes groups, so it cannot go with --list.")
    text = " ".join(query or ())
    handover = bool(choices.export) and asks_for_marks(text)
    if paths and not handover:
        raise UsageError("--paths goes with --export and a tag: query. Other exports have their paths anyway.")
    wants_all = locations or handover
    limit = (choices.asked_limit or None) if wants_all else limit_of(choices.asked_limit, None if as_list else text)
    with progress_bars() as progress:
        opened = open_collection(collection, progress=progress)
    with closing(opened):
        lazy = not (as_list or locations or as_json or choices.export)
        results = look_up(opened, text, limit, exact=exact, sort=sort, complete=as_list or locations, lazy=lazy)
        if results.held_back:
            results = replace(results, notes=(*results.notes[:-1], f"{results.notes[-1]} --limit 0 shows them too."))
        if locations:
            show_locations(results, "\0" if null else "\n")
        elif as_list:
            show_list(ResultReader(results, opened), as_json, facets or ())
        else:
            show(results, choices, as_json, opened, facets or (), handover, paths)


@commands.command()
@with_choices
def cluster(
    choices: Choices,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Documents, folders, result lists, records or tables. None, or -, takes paths from stdin.",
            metavar="FILE...",
        ),
    ] = None,
    as_json: AsJson = False,
    browse: Annotated[bool, typer.Option("--browse", help="Open the groups in the app.")] = False,
    text_column: Annotated[str | None, typer.Option(metavar="NAME", help="The field that holds the text.")] = None,
    null: Annotated[
        bool, typer.Option("--null", "-0", help="Paths on stdin end in NUL. [default: if there is one]")
    ] = False,
    facets: Facets = None,
) -> None:
    """Group documents together without indexing them. Each result list or table is grouped by itself."""
    from search.files import results_of_paths

    if browse and (as_json or facets):
        raise UsageError("--browse cannot use --json or --facet.")
    named = [file for file in files or () if file != Path("-")]
    piped = _paths_on_stdin(null) if not files or named != files else []
    with progress_bars() as progress:
        answers = list(results_of_paths([*named, *piped], text_column, progress, together=bool(piped)))
    if len(answers) > 1 and (browse or choices.export):
        raise UsageError(f"--{'browse' if browse else 'export'} takes one result list or table, or else documents.")
    for name, results in answers:
        if choices.asked_limit and choices.asked_limit < len(results):
            results = replace(results.subset(range(choices.asked_limit)), total=results.total)
        if not len(results):
            results = replace(results, notes=(*results.notes, f"{name} holds no documents."))
        chosen = choices if results.features is None else replace(choices, options=choices.typed)
        if browse:
            _take_keys_from_terminal()
            open_results(results, chosen)
        else:
            show(results, chosen, as_json, facet_names=facets or ())


def _paths_on_stdin(null: bool) -> list[Path]:
    data = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    if not (names := list(filter(None, data.split(b"\0") if null or b"\0" in data else data.splitlines()))):
        raise UsageError("There is nothing to group. Name some files, or pipe their paths in.")
    return [Path(os.fsdecode(name)) for name in dict.fromkeys(names)]


def _take_keys_from_terminal() -> None:
    """After a pipe has brought the paths, the app needs the terminal as its input."""
    if not sys.stdin.isatty() and sys.stdout.isatty() and os.name == "posix":
        with Path(os.ttyname(sys.stdout.fileno())).open() as terminal:
            os.dup2(terminal.fileno(), sys.stdin.fileno())
