"""Actions on where the documents come from: more of them, another source, adding and updating."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from repository import catalog
from repository.errors import AlphacutError
from repository.progress import Progress
from tui.app.dialogs import Ask, Choose
from tui.app.sources import Source
from tui.commands.console import DEFAULT_COLLECTION

if TYPE_CHECKING:
    from tui.app.explorer import Explorer

_GROWTH = 4


def has_more(explorer: "Explorer") -> bool:
    state = explorer.state
    return len(state.trail[0].results) < state.trail[0].results.total and state.request.source.kind != "file"


def more(explorer: "Explorer") -> None:
    state = explorer.state
    state.fetch(replace(state.request, limit=_GROWTH * max(1, len(state.trail[0].results))))


async def switch_source(explorer: "Explorer") -> None:
    from search.web import ENGINES

    engines = sorted(ENGINES, key=lambda name: name != explorer.settings.engine)
    sources = [
        *(Source("collection", name) for name in catalog.collection_names()),
        *(Source("web", e) for e in engines),
    ]
    rows = [(each.title, "Enter sends your query to it" if each.kind == "web" else "collection") for each in sources]
    current = sources.index(explorer.state.source) if explorer.state.source in sources else 0
    chosen = await explorer.app.push_screen_wait(Choose("Search in", [*rows, ("Add a folder…", "")], current))
    if chosen == len(sources):
        await add(explorer)
    elif chosen is not None:
        explorer.use(sources[chosen])


async def add(explorer: "Explorer") -> None:
    from repository import upkeep

    advice = "Its documents are indexed. The files themselves are never changed."
    if (typed := await explorer.app.push_screen_wait(Ask("Add a folder or a file", advice, paths=True))) is None:
        return
    if not (path := typed_path(typed)).exists():
        raise AlphacutError(f"There is no file or folder {path}.")
    if name := await ask_collection(explorer):
        change_collection(explorer, name, "Adding", lambda progress: upkeep.add(name, [path], progress))


def update(explorer: "Explorer") -> None:
    from repository import upkeep

    name = explorer.state.source.name
    change_collection(explorer, name, "Updating", lambda progress: upkeep.update(name, progress))


async def ask_collection(explorer: "Explorer") -> str | None:
    source = explorer.state.source
    usual = source.name if source.kind == "collection" and source.name != "demo" else DEFAULT_COLLECTION
    return await explorer.app.push_screen_wait(Ask("To which collection?", "A new name makes a new collection.", usual))


def change_collection(explorer: "Explorer", name: str, title: str, work: Callable[[Progress], object]) -> None:
    """Searching goes on meanwhile. At the end the collection is shown, unless the user has gone on to other things."""
    state, source, view = explorer.state, Source("collection", name), explorer.state.view
    if "upkeep" in state.jobs.running:
        raise AlphacutError("A collection is already being changed. Wait for that, or stop it with Escape.")

    def done(changes: object) -> None:
        if changes is not None:
            state.tell(f"{name}: {changes}")
        if state.view is view and len(state.trail) == 1 and changes is not None:
            explorer.use(source, explorer.box.value if state.source == source else "")
        else:
            explorer.check_freshness()

    state.jobs.start("upkeep", work, done, title=title)


def typed_path(typed: str) -> Path:
    """A path as people type or drop it: perhaps in quotes, perhaps from their home folder."""
    try:
        return Path(typed.strip("'\"")).expanduser()
    except RuntimeError:
        raise AlphacutError(f"There is no home folder for {typed}.") from None
