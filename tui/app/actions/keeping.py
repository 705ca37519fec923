"""Actions that keep what was found: saving, reopening, exporting, and keeping web pages."""

import re
from typing import TYPE_CHECKING

from repository.errors import AlphacutError
from tui.app import saved
from tui.app.actions.asking import ask_collection, change_collection, typed_path
from tui.app.dialogs import Ask, Choose
from tui.exports.formats import FORMATS, check_export_path, write_export

if TYPE_CHECKING:
    from tui.app.explorer import Explorer


async def save(explorer: "Explorer") -> None:
    state = explorer.state
    advice = "Open it again with O, or with: alphacut browse --open NAME"
    name = await explorer.app.push_screen_wait(Ask("Save this exploration as", advice, _suggestion(explorer)))
    if name and (not saved.saved_path(name).exists() or await _may_replace(explorer, name)):
        kept = saved.Saved(state.request, list(state.trail))
        state.jobs.start(
            f"save {name}", lambda _: saved.save(name, kept), lambda _: state.tell(f"Saved {name}."), title="Saving"
        )


async def reopen(explorer: "Explorer") -> None:
    if not (names := saved.saved_names()):
        raise AlphacutError("No exploration has been saved yet. Save one with S.")
    chosen = await explorer.app.push_screen_wait(Choose("Open a saved exploration", [(name, "") for name in names]))
    if chosen is not None:
        explorer.reopen(names[chosen])


async def export(explorer: "Explorer") -> None:
    state = explorer.state
    advice = f"The name's ending picks the format: {', '.join(FORMATS)}."
    usual = re.sub(r"\W+", "-", _suggestion(explorer)).strip("-") or "groups"
    if (
        typed := await explorer.app.push_screen_wait(Ask("Export the groups to", advice, f"{usual}.html", paths=True))
    ) is None:
        return
    check_export_path(path := typed_path(typed).absolute())
    if not path.exists() or await _may_replace(explorer, path.name):
        cut = state.view.cut
        depth = max((len(place.group.lineage) for place in cut.places.values() if place.group), default=1)
        state.jobs.start(
            f"export {path}",
            lambda _: write_export(cut.exploration, path, depth),
            lambda _: state.tell(f"Wrote {path}"),
            title="Exporting",
        )


async def keep_pages(explorer: "Explorer") -> None:
    from search.web import save_pages

    view, engine = explorer.state.view, explorer.state.request.source.name
    results = view.exploration.reader.documents(range(len(view.results)))
    if name := await ask_collection(explorer):
        change_collection(explorer, name, "Keeping", lambda progress: save_pages(name, results, engine, progress))


def _suggestion(explorer: "Explorer") -> str:
    request = explorer.state.request
    return (
        (request.query.strip() or request.source.name)
        .encode(errors="replace")[: saved.MAX_NAME_BYTES]
        .decode(errors="ignore")
    )


async def _may_replace(explorer: "Explorer", name: str) -> bool:
    return await explorer.app.push_screen_wait(Choose(f"{name} exists", [("Keep it", ""), ("Replace it", "")])) == 1
