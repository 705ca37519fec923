"""Prints an exploration or a ranked list: for people, as JSON, or as bare locations."""

import json
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from repository.counting import counted
from tui.commands.choices import Choices
from tui.commands.console import progress_bars, say
from tui.plain import line

if TYPE_CHECKING:
    from rich.text import Text

    from repository.collection import Collection
    from search.facets import Facet
    from search.query.result_reader import ResultReader
    from search.query.result_set import ResultSet


def show(
    results: "ResultSet",
    choices: Choices,
    as_json: bool,
    collection: "Collection | None" = None,
    facet_names: Sequence[str] = (),
    handover: bool = False,
    paths: bool = False,
) -> None:
    """Groups a result set and prints it. `handover` makes an export one for a colleague, with local `paths` or not."""
    from search.exploration import explore
    from search.query.result_reader import ResultReader
    from search.report import report

    facets = _facets(ResultReader(results, collection), facet_names)
    with progress_bars() as progress:
        exploration = explore(results, choices.options, progress, collection)
    for note in exploration.notes:
        say(note)
    data = report(exploration, choices.depth, facets) if as_json or choices.export else {}
    if choices.export:
        from tui.exports.formats import write_report

        only = range(len(results)) if handover else None
        write_report(data, choices.depth, exploration.reader, choices.export, only, paths)
    if as_json:
        print_json(data)
    elif len(results):
        from tui.commands.layout import group_lines

        _print_lines(group_lines(exploration, choices.depth, facets))


def show_list(reader: "ResultReader", as_json: bool, facet_names: Sequence[str]) -> None:
    """Prints a result set as a plain ranked list."""
    from search.features.duplicates import originals
    from search.report import ranked

    facets = _facets(reader, facet_names)
    for note in reader.results.notes:
        say(note)
    if as_json:
        print_json(ranked(reader, originals(reader), facets))
    elif len(reader.results):
        from tui.commands.layout import list_lines

        _print_lines(list_lines(reader, originals(reader), facets))


def show_locations(results: "ResultSet", separator: str) -> None:
    """Prints where the full matches are, each place once. Another program could not tell a partial match from them."""
    for note in results.notes:
        say(note)
    full = results.entries[: results.full_count]
    locations = list(dict.fromkeys(entry.location or entry.id for entry in full))
    if sys.stdout.isatty():
        locations = list(map(line, locations))
    whole = [location for location in locations if separator not in location]
    if len(whole) < len(locations):
        say(f"Left out {counted(len(locations) - len(whole), 'location')} with a line break in the name. Use -0.")
    sys.stdout.buffer.writelines(os.fsencode(location + separator) for location in whole)
    sys.stdout.buffer.flush()


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, check_circular=False), flush=True)  # in ASCII, so no control character reaches a terminal


def _facets(reader: "ResultReader", names: Sequence[str]) -> "list[Facet]":
    from search.facets import Facet

    return [Facet(reader, name) for name in dict.fromkeys(names)]


def _print_lines(lines: "list[Text]") -> None:
    from rich.console import Console
    from rich.text import Text

    if sys.stdout.isatty():
        Console().print(Text("\n").join(lines), overflow="ellipsis", no_wrap=True)
    else:
        print("\n".join(text.plain for text in lines), flush=True)
