"""The command that ties a collection to an OpenSearch index."""

from typing import Annotated

import typer

from tui import DEFAULT_COLLECTION
from tui.commands.console import CollectionName, progress_bars, say

commands = typer.Typer()


@commands.command()
def connect(
    nodes: Annotated[list[str], typer.Argument(metavar="URL", help="One or more nodes of the cluster.")],
    index: Annotated[str, typer.Option(metavar="NAME", help="The index. By default, alphacut-COLLECTION.")] = "",
    shards: Annotated[int | None, typer.Option(metavar="N", min=1, help="How many shards a new index gets.")] = None,
    text_field: Annotated[str, typer.Option(metavar="FIELD", help="Only read an index of yours, by this text.")] = "",
    title_field: Annotated[str, typer.Option(metavar="FIELD", help="Where that index keeps titles.")] = "",
    url_field: Annotated[str, typer.Option(metavar="FIELD", help="Where that index keeps URLs.")] = "",
    date_field: Annotated[str, typer.Option(metavar="FIELD", help="Where that index keeps dates.")] = "",
    collection: CollectionName = DEFAULT_COLLECTION,
) -> None:
    """Keep a collection in OpenSearch, or explore an index that you already have."""
    from repository import connecting
    from repository.index.opensearch.link import IndexLink

    index = index or f"alphacut-{collection.lower().replace(' ', '-')}"
    link = IndexLink(
        nodes, index, text_field=text_field, title_field=title_field, url_field=url_field, date_field=date_field
    )
    with progress_bars() as progress:
        say(connecting.connect(collection, link, shards, progress))
