"""Prints an exploration or a ranked list, for people or as JSON."""

import json
import sys
from typing import TYPE_CHECKING, Any

from repository.counting import counted
from tui.commands.choices import Choices
from tui.commands.console import progress_bars, say
from tui.plain import line, plain

if TYPE_CHECKING:
    from rich.text import Text

    from repository.collection import Collection
    from search.exploration import Exploration
    from search.groups import Group
    from search.query.result_reader import ResultReader
    from search.query.result_set import ResultSet

_SHOWN_OUTLIERS = 3


def show(results: "ResultSet", choices: Choices, as_json: bool, collection: "Collection | None" = None) -> None:
    """Groups a result set and prints it."""
    from search.exploration import explore
    from search.report import report

    with progress_bars() as progress:
        exploration = explore(results, choices.options, progress, collection)
    for note in exploration.notes:
        say(note)
    if choices.export:
        from tui.exports.formats import write_export

        write_export(exploration, choices.export, choices.depth)
    if as_json:
        _print_json(report(exploration, choices.depth))
    elif len(results):
        _print_lines(_outline(exploration, choices.depth))


def show_list(results: "ResultSet", as_json: bool, collection: "Collection | None" = None) -> None:
    """Prints a result set as a plain ranked list."""
    from search.query.result_reader import ResultReader
    from search.report import ranked

    for note in results.notes:
        say(note)
    if as_json:
        _print_json(ranked(ResultReader(results, collection)))
    elif len(results):
        _print_lines(_ranking(ResultReader(results, collection)))


def _print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, check_circular=False), flush=True)  # in ASCII, so no control character reaches a terminal


def _print_lines(lines: "list[Text]") -> None:
    from rich.console import Console
    from rich.text import Text

    if sys.stdout.isatty():
        Console().print(Text("\n").join(lines), overflow="ellipsis", no_wrap=True)
    else:
        print("\n".join(text.plain for text in lines), flush=True)


def _count(results: "ResultSet") -> str:
    some = f"{len(results):,} of " if len(results) < results.total else ""
    return some + counted(results.total, "document")


def _outline(exploration: "Exploration", depth: int) -> "list[Text]":
    from rich.text import Text

    results = exploration.results

    def title(document: int) -> Text:
        entry = results.entries[document]
        where = line(entry.location if entry.id in entry.location else entry.id)
        return Text.assemble(line(entry.title), "  " if entry.title else "", (where, "dim"))

    def described(group: "Group", level: int) -> list[Text]:
        indent = "    " * level
        cell = f"  cell {group.position[0]},{group.position[1]}" if group.grid else ""
        terms = ", ".join(map(line, group.terms))
        head = Text.assemble(
            indent, (line(group.label), "bold cyan"), f" ({len(group.members):,}){cell}  ", (terms, "dim")
        )
        children = exploration.children(group) if level + 1 < depth else ()
        if children:
            return [head, *(text for child in children for text in described(child, level + 1))]
        degree = dict(zip(group.members.tolist(), group.memberships.tolist(), strict=True))
        return [
            head,
            *(Text.assemble(f"{indent}  {degree[typical]:.2f}  ", title(typical)) for typical in group.typical),
        ]

    cut = "" if exploration.alpha is None else f" at α = {exploration.alpha:g}"
    asked = f"{line(results.query)}: " if results.query.strip() else ""
    lines = [Text(f"{asked}{_count(results)} in {counted(len(exploration.groups), 'group')}{cut}", "bold")]
    for group in exploration.groups:
        lines += [Text(), *described(group, 0)]
    if len(exploration.outliers):
        lines += [Text(), Text.assemble(("Outliers", "bold"), f" ({len(exploration.outliers):,})")]
        lines += [Text.assemble("        ", title(document)) for document in exploration.outliers[:_SHOWN_OUTLIERS]]
    return lines


def _ranking(reader: "ResultReader") -> "list[Text]":
    import numpy as np
    from rich.text import Span, Text

    from search.report import snippets_of

    results = reader.results
    lines = [Text(_count(results), "bold")]
    for rank, (entry, snippet) in enumerate(
        zip(results.entries, snippets_of(reader, np.arange(len(results))), strict=True), 1
    ):
        page = f", page {snippet.page}" if snippet.page else ""
        marked = Text(plain(snippet.text), spans=[Span(*hit, "bold yellow") for hit in snippet.hits])
        lines += [
            Text(),
            Text.assemble(f"{rank:>3}. ", (line(entry.title or entry.id), "bold cyan")),
            Text(f"     {line(entry.location or entry.id)}{page}", "dim"),
            Text.assemble("     ", marked),
        ]
    return lines
