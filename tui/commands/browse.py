"""The commands that open the app: `browse` and `demo`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from repository.errors import UsageError
from tui import DEFAULT_COLLECTION
from tui.commands.choices import Choices, with_choices
from tui.commands.console import progress_bars, say

if TYPE_CHECKING:
    from search.query.result_set import ResultSet
    from tui.app.messages import Message
    from tui.app.state.library import Target

DEMO, DEMO_QUERY = "demo", "line"

commands = typer.Typer()


@commands.command()
@with_choices
def browse(
    choices: Choices,
    query: Annotated[list[str] | None, typer.Argument(help="None is the whole collection.", metavar="QUERY")] = None,
    collection: Annotated[
        str | None, typer.Option("--collection", "-c", metavar="NAME", help="The collection to use.")
    ] = None,
    saved: Annotated[str | None, typer.Option("--open", metavar="NAME", help="Open a saved exploration.")] = None,
) -> None:
    """Open the app. With nothing indexed, it opens on the demo."""
    from repository.catalog import collection_names, existing_folder

    text = " ".join(query or ())
    if saved is not None:
        from tui.app.messages import Reopen
        from tui.app.saved import load

        if text or collection:
            raise UsageError("--open brings its own query and collection: give neither.")
        return _run(load(saved)[0].request.target, choices, Reopen(saved))
    if collection is None:
        own = [name for name in collection_names() if name != DEMO]
        if not own:
            return _open_demo(choices, text or DEMO_QUERY)
        collection = DEFAULT_COLLECTION if DEFAULT_COLLECTION in own else own[0]
    existing_folder(collection)
    _open_collection(collection, choices, text)


@commands.command()
@with_choices
def demo(
    choices: Choices,
    build_only: Annotated[bool, typer.Option("--build-only", help="Build the collection, and do not open it.")] = False,
) -> None:
    """Build a collection from the docstrings of Python's standard library, and open it."""
    if build_only:
        say(f"The collection {DEMO} has {build_demo():,} documents.")
    else:
        _open_demo(choices, DEMO_QUERY)


def open_results(results: "ResultSet", choices: Choices) -> None:
    """Opens the app on documents or rows that are in no collection."""
    from tui.app.messages import UseResults
    from tui.app.state.library import Target

    locations = {entry.location for entry in results.entries}
    _run(
        Target("file", Path(locations.pop()).name if len(locations) == 1 else "documents"), choices, UseResults(results)
    )


def build_demo() -> int:
    """Builds the collection unless this Python has done so already. Gives its number of documents."""
    from dataclasses import replace

    from repository.catalog import writing
    from repository.demo import demo_documents
    from repository.store.manifest import Item, Source

    source, signature = "Python's standard library", f"{sys.base_prefix} {sys.version}"
    with progress_bars() as progress, writing(DEMO, progress) as writer:
        if writer.manifest.signatures(source).get(source) != signature:
            documents = []
            for document in demo_documents():
                documents.append(replace(document, source=source))
                progress.step("Reading Python's docstrings", len(documents), None)
            writer.manifest.save(Source(source, "demo"))
            writer.put(source, [Item(source, signature, documents)])
            writer.manifest.finish(source)
        return writer.store.count()


def _open_demo(choices: Choices, query: str) -> None:
    _check_use(choices)
    build_demo()
    _open_collection(DEMO, choices, query)


def _open_collection(name: str, choices: Choices, query: str) -> None:
    from tui.app.messages import UseTarget
    from tui.app.state.library import Target

    _run(target := Target("collection", name), choices, UseTarget(target, query))


def _run(target: "Target", choices: Choices, first: "Message") -> None:
    _check_use(choices)
    from tui.app.app import Alphacut
    from tui.settings import load_settings

    app = Alphacut(target, choices.options, choices.asked_limit, load_settings(), first)
    app.run()
    if app.return_code:
        raise typer.Exit(app.return_code)


def _check_use(choices: Choices) -> None:
    if choices.export:
        raise UsageError("The app cannot use --export: press E in it, or use: alphacut search QUERY --export FILE")
    if choices.depth > 1:
        raise UsageError("The app cannot use --depth: press → in it to split a group.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("The app needs a terminal. To print groups instead, use: alphacut search QUERY")
