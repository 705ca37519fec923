"""The command that prints whole documents."""

from collections.abc import Iterator
from contextlib import closing
from typing import Annotated, Any

import typer

from repository.documents import PAGE_BREAK, Document
from repository.fields import DECLARED
from tui import DEFAULT_COLLECTION
from tui.commands.console import AsJson, CollectionName, progress_bars
from tui.commands.printing import print_json
from tui.plain import line, plain

commands = typer.Typer()


@commands.command()
def show(
    ids: Annotated[list[str], typer.Argument(help="A document's id, or the path of its file.", metavar="ID...")],
    collection: CollectionName = DEFAULT_COLLECTION,
    as_json: AsJson = False,
) -> None:
    """Print a document with its fields."""
    from repository.catalog import open_collection
    from search.query.identifiers import find_entries
    from search.report import document_records

    with progress_bars() as progress:
        opened = open_collection(collection, progress=progress)
    with closing(opened):
        entries = [entry for name in ids for entry in find_entries(opened, name)]
        for number, (entry, record) in enumerate(zip(entries, document_records(entries, opened), strict=True)):
            (document,) = opened.documents([entry.key])
            if as_json:
                print_json({**record, "text": document.text})
            else:
                print("\n" * (number > 0) + "\n".join((*_header(record), "", *_parts(document))), flush=True)


def _header(record: dict[str, Any]) -> Iterator[str]:
    fields = {name: values for name, values in record["fields"].items() if name not in DECLARED or DECLARED[name].shown}
    rows = [
        ("title", record["title"]),
        *((name, ", ".join(values)) for name, values in fields.items()),
        *((name, record[name]) for name in ("date", "type", "id", "parent")),
        ("location", record["location"] * (record["location"] != record["id"])),
        ("tags", ", ".join(record["tags"])),
        ("note", record["note"]),
    ]
    return (f"{line(name)}: {line(value)}" for name, value in rows if value)


def _parts(document: Document) -> Iterator[str]:
    """The text, with each page, slide or sheet under its name."""
    from search.query.places import place_name

    for number, part in enumerate(document.text.split(PAGE_BREAK), 1):
        if name := place_name(document, number):
            yield f"[{line(name)}]"
        yield plain(part.replace("\r\n", "\n")).strip("\n")
