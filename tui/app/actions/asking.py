"""Actions on where the documents come from: more of them, another source, adding and updating."""

from collections.abc import Callable
from dataclasses import replace

from repository import catalog
from repository.errors import AlphacutError
from repository.progress import Progress
from tui import DEFAULT_COLLECTION
from tui.app.dialogs import Ask, Choose, typed_path
from tui.app.messages import ChangeCollection, Fetch, Message, Prompt, Refresh, Search, UseTarget
from tui.app.state.library import Target
from tui.app.state.state import State

_GROWTH = 4


def can_take_more(state: State) -> bool:
    return state.view.has_more or (state.view.is_subset and state.trail[0].has_more)


def more(state: State) -> Message:
    """A subset has no more of its own, so the whole result takes its place."""
    view = state.view if state.view.has_more else state.trail[0]
    is_cut_off = len(view.results) >= (view.request.limit or 0)  # else only matches in boilerplate were left out
    request = replace(view.request, limit=_GROWTH * max(1, len(view.results)) if is_cut_off else None)
    return Fetch(request, state.trail.index(view), view.crumb)


def switch_exact(state: State) -> Message:
    return Search(state.typed, exact=not state.exact)


def refresh(state: State) -> Message:
    return Refresh()


def switch_source(state: State) -> Message:
    from search.web import ENGINES

    engines = sorted(ENGINES, key=lambda name: name != state.settings.engine)
    targets = [Target("collection", name) for name in catalog.collection_names()]
    targets += [Target("web", name) for name in engines]
    rows = [(each.title, "Enter sends your query to it" if each.kind == "web" else "collection") for each in targets]
    current = targets.index(state.target) if state.target in targets else 0
    return Prompt(
        Choose("Search in", [*rows, ("Add a folder…", "")], current),
        lambda chosen: add(state) if chosen == len(targets) else UseTarget(targets[chosen], state.typed),
    )


def add(state: State) -> Message:
    def add_path(typed: str) -> Message:
        from repository import upkeep

        if not (path := typed_path(typed)).exists():
            raise AlphacutError(f"There is no file or folder {path}.")
        return into_collection(state, "Adding", lambda name, progress: upkeep.add(name, [path], progress))

    advice = "Its documents are indexed. The files themselves are never changed."
    return Prompt(Ask("Add a folder or a file", advice, paths=True), add_path)


def update(state: State) -> Message:
    from repository import upkeep

    name = state.target.name
    return ChangeCollection(name, "Updating", lambda progress: upkeep.update(name, progress))


def into_collection(state: State, title: str, work: Callable[[str, Progress], object]) -> Message:
    """Asks for a collection's name, then has `work` change that collection."""
    target = state.target
    usual = target.name if target.kind == "collection" and target.name != "demo" else DEFAULT_COLLECTION
    return Prompt(
        Ask("To which collection?", "A new name makes a new collection.", usual),
        lambda name: ChangeCollection(name, title, lambda progress: work(name, progress)),
    )
