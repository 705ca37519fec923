"""The command that groups a web engine's results."""

from typing import Annotated

import typer

from search.options import limit_of
from tui import DEFAULT_COLLECTION
from tui.commands.choices import Choices, with_choices
from tui.commands.console import AsJson, CollectionName, progress_bars
from tui.commands.printing import show
from tui.commands.upkeep import after_change

commands = typer.Typer()


@commands.command()
@with_choices
def web(
    choices: Choices,
    query: Annotated[list[str], typer.Argument(help="In the engine's own syntax.", metavar="QUERY")],
    engine: Annotated[
        str, typer.Option(metavar="NAME", help="wikipedia (the default), searxng, brave, arxiv or pubmed.")
    ] = "",
    save: Annotated[bool, typer.Option("--save", help="Keep the results' pages in the collection.")] = False,
    collection: CollectionName = DEFAULT_COLLECTION,
    as_json: AsJson = False,
) -> None:
    """Group a web engine's results. This sends the query off your machine."""
    from search.web import save_pages, web_results
    from tui.settings import load_settings

    settings = load_settings()
    engine = engine or settings.engine
    with progress_bars() as progress:
        results = web_results(" ".join(query), engine, limit_of(choices.asked_limit), progress, settings.contact)
    show(results, choices, as_json)
    if save and len(results):
        with progress_bars() as progress:
            save_pages(collection, results.documents, engine, progress)
            after_change(collection, progress)
