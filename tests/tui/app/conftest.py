"""A small real collection, and a user who drives the app on it."""

import asyncio
import json
import random
import shutil
import sys
from contextlib import asynccontextmanager, nullcontext

import pytest
from textual import events
from textual.keys import _character_to_key

from repository import upkeep
from repository.progress import SILENT
from search.options import Options
from tui.app.app import Alphacut
from tui.app.messages import CheckCollection, UseTarget
from tui.app.state.library import Target
from tui.settings import Settings

SENSES = {
    "planet": ("orbit crater solar telescope", "probe launch rocket mission", "transit eclipse comet horizon"),
    "metal": ("toxic vapour poisoning liquid", "amalgam dental filling tooth", "cinnabar mining smelting furnace"),
    "singer": ("queen band concert guitar", "album record studio ballad", "stadium crowd encore anthem"),
    "god": ("roman myth temple messenger", "sandals winged staff statue", "merchants festival altar priests"),
}


def records():
    """Twelve texts on each of three sides of four senses of a word, then a bridge, an outlier and some copies."""
    chance = random.Random(0)
    for sense, sides in SENSES.items():
        for number in range(36):
            words = [*chance.choices(sides[number % 3].split(), k=14), *chance.choices(" ".join(sides).split(), k=8)]
            text = f"{' '.join(words[:9])} mercury {sense} {' '.join(words[9:])}."
            yield {"id": f"{sense}-{number}", "title": f"The {sense}, part {number}", "text": text}
    yield {"id": "both", "title": "Both", "text": " ".join(["mercury", *SENSES["planet"], *SENSES["singer"]])}
    yield {"id": "odd", "title": "Odd one", "text": "mercury outboard dinghy propeller"}
    for number in range(3):
        yield {"id": f"copy-{number}", "title": "A copy", "text": f"mercury {' '.join(SENSES['god'])} of old"}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "texts.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALPHACUT_HOME", str(folder / "home"))
        upkeep.add("default", [folder / "texts.jsonl"], SILENT)
    return folder / "home"


class User:
    def __init__(self, pilot, told, complaints):
        self.pilot, self.app, self.told, self.complaints = pilot, pilot.app, told, complaints
        self.state, self.panels, self.box = self.app.state, self.app.explorer.panels, self.app.explorer.box

    @property
    def view(self):
        return self.state.view

    @property
    def tops(self):
        return self.view.cut.children(None)

    @property
    def ids(self):
        return {entry.id for entry in self.view.results.entries}

    @property
    def selected(self):
        return self.view.results.entries[self.view.document].id

    async def wait(self):
        """Until all slow work has ended and is drawn."""
        async with asyncio.timeout(120):
            await self.pilot.pause(0.001)
            await self.app.typeahead.join()
            while self.state.jobs.running:
                await self.pilot.pause(0.005)
            await self.pilot.pause(0.001)
            while self.state.jobs.running:  # drawing asks for snippets and sentences
                await self.pilot.pause(0.005)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.wait()

    async def burst(self, *inputs):
        """Sends keys, and clicks given as a column and a row, all at once, as one write to the terminal does."""
        for each in inputs:
            if isinstance(each, str):
                self.app.post_message(
                    events.Key(_character_to_key(each), each) if len(each) == 1 else events.Key(each, None)
                )
            else:
                for kind in (events.MouseMove, events.MouseDown, events.MouseUp):
                    self.app.post_message(kind(None, *each, 0, 0, 1, False, False, False))
        await self.wait()

    async def check_collection(self):
        """What the app does every few seconds."""
        self.app.explorer.post(CheckCollection())
        await self.wait()

    async def fill(self, text):
        """Replaces the text of the box that has the focus, and presses Enter."""
        self.app.focused.value = text
        await self.press("enter")

    async def click(self, text, within=None):
        """On the first place where the text shows."""
        region = (within or self.app.screen).region
        [y, row], *_ = [(y, row) for y, row in enumerate(self.text(within).split("\n")) if text in row]
        await self.burst((region.x + row.index(text), region.y + y))

    def text(self, within=None):
        """What the terminal shows."""
        region = (within or self.app.screen).region
        strips = self.app.screen._compositor.render_strips()[region.y : region.bottom]
        return "\n".join(strip.crop(region.x, region.right).text.rstrip() for strip in strips)


@pytest.fixture
def using(built, home, monkeypatch):
    """Opens the app. A complaint that the test does not take from `complaints` fails it."""
    shutil.copytree(built, home, dirs_exist_ok=True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    # The pilot would wait for the processor to fall idle after each key. `User.wait` knows better when to go on.
    monkeypatch.setattr("textual.app.wait_for_idle", lambda *_: asyncio.sleep(0))

    @asynccontextmanager
    async def opened(query="mercury", *, size=(160, 48), collection="default", first=None, limit=None, **options):
        told, complaints = [], []
        monkeypatch.setattr(Alphacut, "_tell", lambda _, message: told.append(message))
        monkeypatch.setattr(Alphacut, "_complain", lambda _, message: complaints.append(message))
        target = Target("collection", collection) if collection else Target("file", "table.csv")
        app = Alphacut(target, Options(**options), limit, Settings(), first or UseTarget(target, query))
        app.animation_level = "none"
        async with app.run_test(size=size) as pilot:
            user = User(pilot, told, complaints)
            await user.wait()
            yield user
        assert not complaints

    return opened


@pytest.fixture
def add_files(tmp_path):
    """Makes the collection `files` of some files, given their names and texts."""

    def add(files):
        (folder := tmp_path / "files").mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        upkeep.add("files", [folder], SILENT)
        return folder

    return add


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets an editor named vim. Gives a function that returns the arguments and the file's text of each of its runs."""
    log, program = tmp_path / "editor.log", tmp_path / "vim"
    code = f"print(json.dumps([sys.argv[1:], open(sys.argv[-1]).read()]), file=open({str(log)!r}, 'a'), flush=True)"
    program.write_text(f"#!{sys.executable}\nimport json, sys\n{code}\n")
    program.chmod(0o700)
    monkeypatch.setenv("VISUAL", str(program))
    monkeypatch.setattr(Alphacut, "suspend", lambda _: nullcontext())  # the pilot has no terminal to hand over
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]
