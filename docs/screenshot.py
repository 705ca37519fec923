"""Makes the README's picture, docs/screenshot.svg, by driving the app on the demo's documents.

Run it from the checkout: python docs/screenshot.py
"""

import asyncio
import os
import re
import sysconfig
import tempfile
from dataclasses import replace
from pathlib import Path

from textual.pilot import Pilot

from repository.catalog import writing
from repository.demo import demo_documents
from repository.progress import SILENT
from repository.store.manifest import Item
from repository.store.manifest import Target as Origin
from search.options import Options
from tui.app.app import Alphacut
from tui.app.messages import UseTarget
from tui.app.state.library import Target
from tui.commands.browse import DEMO, DEMO_QUERY
from tui.settings import Settings


def build() -> None:
    """The demo, with paths as they are in Python's own sources and not on this machine."""
    root = sysconfig.get_path("stdlib")
    documents = [replace(each, location=f"Lib/{os.path.relpath(each.location, root)}") for each in demo_documents()]
    with writing(DEMO, SILENT) as writer:
        writer.manifest.save(Origin(DEMO, DEMO))
        writer.put(DEMO, [Item(DEMO, documents=documents)])
        writer.manifest.finish(DEMO)


async def picture() -> str:
    source = Target("collection", DEMO)
    app = Alphacut(source, Options(), None, Settings(), UseTarget(source, DEMO_QUERY))

    async def commit(pilot: Pilot[None]) -> None:
        await pilot.pause(0.7)
        while app.state.jobs.running:
            await pilot.pause(0.2)

    async with app.run_test(size=(156, 48)) as pilot:
        await commit(pilot)
        view = app.state.view
        view.select(view.cut.inside(None)[1])
        view.select_document(
            max(view.node.members[:8].tolist(), key=lambda each: len(view.results.entries[each].words))
        )
        app.state.changed()
        await commit(pilot)
        return re.sub(r"@font-face \{.*?\}\s*", "", app.export_screenshot(simplify=True), flags=re.DOTALL)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as os.environ["ALPHACUT_HOME"]:
        build()
        Path(__file__).with_suffix(".svg").write_text(asyncio.run(picture()), encoding="utf-8")
