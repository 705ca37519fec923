"""Makes the README's picture, docs/screenshot.svg, by driving the app on the library reference of Python's manual.

Debian has the manual in python3.11-doc, under the PSF licence. Run this from the checkout:
python -m docs.screenshot /usr/share/doc/python3.11/html
"""

import argparse
import asyncio
import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from repository.catalog import writing
from repository.documents import Document
from repository.progress import SILENT
from repository.readers.formats import read_file
from repository.store.manifest import Item, Source
from search.options import Options
from tui.app.app import Alphacut
from tui.app.messages import SelectNode, UseTarget
from tui.app.state.library import Target
from tui.settings import Settings

SITE = "https://docs.python.org/3.11/library"
MANUAL = Target("collection", "python")
QUERY = "encoding"
SIZE = 170, 47


def build(manual: Path) -> None:
    """Each page is given the address that it has on the web, in place of its path and its file's date."""
    pages = [
        replace(page, id=f"{SITE}/{path.name}", location=f"{SITE}/{path.name}", source=SITE, date="")
        for path in sorted(manual.glob("library/*.html"))
        for page in read_file(path)
        if isinstance(page, Document)
    ]
    with writing(MANUAL.name, SILENT) as writer:
        writer.manifest.save(Source(SITE, "demo"))
        writer.put(SITE, [Item(SITE, documents=pages)])
        writer.manifest.finish(SITE)


async def picture() -> str:
    app = Alphacut(MANUAL, Options(), None, Settings(), UseTarget(MANUAL, QUERY))
    async with app.run_test(size=SIZE) as pilot:

        async def settle() -> None:
            await pilot.pause(1)
            while app.state.jobs.running:
                await pilot.pause(0.5)

        await settle()
        app.explorer.post(SelectNode(app.state.view.cut.children(None)[0]))
        await settle()
        return re.sub(r"@font-face \{.*?\}\s*", "", app.export_screenshot(simplify=True), flags=re.DOTALL)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manual", type=Path, help="the folder of the manual's HTML pages")
    manual = parser.parse_args().manual
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as os.environ["ALPHACUT_HOME"]:
        build(manual)
        Path(__file__).with_suffix(".svg").write_text(asyncio.run(picture()), encoding="utf-8")
