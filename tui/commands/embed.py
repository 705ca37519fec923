"""The command that gives a collection its vectors."""

from typing import Annotated

import typer

from repository.counting import counted
from repository.errors import UsageError
from tui import DEFAULT_COLLECTION
from tui.commands.console import CollectionName, progress_bars, say

commands = typer.Typer()


@commands.command()
def embed(
    collection: CollectionName = DEFAULT_COLLECTION,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="A model on the Hugging Face hub, or its folder. It is remembered.")
    ] = "",
    off: Annotated[bool, typer.Option("--off", help="Delete the vectors, and go back to words alone.")] = False,
) -> None:
    """Compute the documents' vectors, so that search and groups go by meaning too. It resumes where it stopped."""
    from search.embeddings import upkeep
    from tui.settings import load_settings

    if off and model:
        raise UsageError("--off cannot go with --model.")
    if off:
        with progress_bars() as progress:
            had_vectors = upkeep.stop_embedding(collection, progress)
        say(f"Deleted the vectors of {collection}." if had_vectors else f"{collection} has no vectors.")
        return
    with progress_bars() as progress:
        done = upkeep.embed(collection, progress, model, load_settings().model)
    say(f"Embedded {counted(done.computed, 'document')}. {done.documents:,} in all have vectors, by {done.model}.")
