"""Commands are killed at random moments, again and again: nothing is lost or doubled, and the next run finishes.

ALPHACUT_TEST_KILLS=1000 sets how many kills all the tests make together.
"""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from repository import catalog, upkeep
from repository.readers.ocr import is_installed
from repository.store.marks import Marks
from tests.repository.filling import found
from tests.repository.readers.samples import pdf
from tests.repository.readers.test_ocr import ENGLISH, pixels, scan

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork")

KILLS = int(os.environ.get("ALPHACUT_TEST_KILLS", "12"))
FILES = 150
# Forks each command from a process that has loaded the program, so that the kills fall in its work and not its start.
_SERVER = """
import json, os, signal, sys, time
import repository.index.whoosh.collection, repository.upkeep, search.query.lookup
from tui.commands.main import run

for line in sys.stdin:
    arguments, seconds = json.loads(line)
    if not (child := os.fork()):
        sys.argv[1:], sys.stdout = arguments, sys.stderr
        try:
            run()
        except SystemExit as end:
            os._exit(end.code or 0)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.fixture
def run():
    """Runs a command, and kills it after some seconds if it is given any. Returns the exit code."""
    with subprocess.Popen([sys.executable, "-c", _SERVER], stdin=-1, stdout=-1, text=True, bufsize=1) as server:

        def ask(*arguments, seconds=None):
            print(json.dumps([list(map(str, arguments)), seconds]), file=server.stdin)
            return int(server.stdout.readline())

        yield ask


@pytest.fixture
def torment(run, home, tmp_path):
    """From the present data folder, kills a command up to three times and lets it finish, until its share is made."""

    def kill_often(arguments, share, after_kill, at_the_end):
        start = shutil.copytree(home, tmp_path / "start")
        chance, kills, seconds = random.Random(0), 0, None
        while kills < share * KILLS:
            shutil.rmtree(home)
            shutil.copytree(start, home)
            for _ in range(3 if seconds else 0):
                code = run(*arguments, seconds=chance.uniform(0, seconds))
                assert code in (0, -9)
                if code == 0:
                    seconds *= 0.9
                    break
                kills += 1
                if chance.random() < 0.7:  # looking heals the index, so at times the next run meets it as it is
                    after_kill()
            began = time.monotonic()
            assert run(*arguments) == 0
            seconds = max(seconds or 0, time.monotonic() - began)
            at_the_end()

    return kill_often


@pytest.fixture
def notes(tmp_path):
    folder, chance = tmp_path / "notes", random.Random(1)
    folder.mkdir()
    for number in range(FILES):
        filler = " ".join(f"w{chance.randrange(2000)}" for _ in range(1500))
        (folder / f"{number}.txt").write_text(f"note{number} fern {filler}")
    return folder


def stored():
    """Each document's first two words, by its uid. The index must find just those documents, each once."""
    if "default" not in catalog.collection_names():
        return {}
    documents = [json.loads(line) for line in upkeep.export("default")]
    words = {document["uid"]: " ".join(document["text"].split()[:2]) for document in documents}
    assert len(set(words.values())) == len(documents) == len(set(found("")))
    return words


def marks():
    return Marks(catalog.collection_folder("default"))


def test_add(torment, notes):
    def is_whole():
        assert len(stored()) == len(found("fern")) == FILES

    torment(["add", notes], 0.2, stored, is_whole)


def test_update(torment, run, notes):
    run("add", notes)
    before = stored()
    marks().tag("keep", before)
    for number in range(0, FILES, 3):
        edited = notes / f"{number}.txt"
        edited.write_text(edited.read_text().replace("fern", "moss"))
        (notes / f"{number + 1}.txt").rename(notes / f"moved{number}.txt")
    after = {
        uid: words.replace("fern", "moss") if int(words[4:-5]) % 3 == 0 else words for uid, words in before.items()
    }

    def is_old_or_new():
        now = stored()
        assert all(words in (before[uid], after[uid]) for uid, words in now.items())
        assert all(uid in now for uid, words in before.items() if int(words[4:-5]) % 3 != 1)

    def is_new():
        assert stored() == after
        assert len(found("tag:keep")) == FILES
        assert len(found("moss")) == FILES // 3

    torment(["update"], 0.2, is_old_or_new, is_new)


def test_tag(torment, run, notes):
    run("add", notes)
    marks().note(min(stored()), "earlier")

    def is_all_or_none(counts=(0, FILES)):
        assert len(marks().tagged("new")) in counts
        assert [mark.note for mark in marks().everything().values() if mark.note] == ["earlier"]

    torment(["tag", "new", "--query", "fern"], 0.25, is_all_or_none, lambda: is_all_or_none([FILES]))


def test_upgrade(torment, home):
    with tarfile.open(Path(__file__).parent / "store/format1.tar.gz") as archive:
        archive.extractall(home / "collections", filter="data")
    with closing(sqlite3.connect(home / "collections/default/store.sqlite")) as connection, connection:
        for number in range(100, 100 + FILES):
            about = "item, ?, title, location, source, type, language, date FROM documents WHERE title = 'Yew' LIMIT 1"
            connection.execute(f"INSERT INTO documents SELECT ?, {about}", (number, str(number)))
            connection.execute("INSERT INTO texts VALUES (?, ?, '')", (number, f"note{number} " + "fir " * 2000))

    def is_whole():
        assert len(stored()) == FILES + 8
        assert len(found("fir")) == FILES

    torment(["search", "--list", "wall"], 0.25, is_whole, is_whole)


@pytest.mark.skipif(not os.environ.get("ALPHACUT_TEST_MODEL"), reason="needs the embedding model")
def test_embed(torment, run, tmp_path, home):
    (tmp_path / "a.jsonl").write_text("".join(f'{{"text": "note{n} on ferns and moss"}}\n' for n in range(FILES)))
    run("add", tmp_path / "a.jsonl")

    def is_embedded():
        assert len(stored()) == upkeep.status("default").vectors.documents == FILES

    torment(["embed"], 0.06, lambda: upkeep.status("default"), is_embedded)


@pytest.mark.skipif(not is_installed(), reason="needs Tesseract")
def test_ocr(torment, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(pdf(*(scan(pixels([line])) for line in ENGLISH[:2])))

    def is_read():
        [document] = map(json.loads, upkeep.export("default"))
        assert document["text"].split("\f") == ENGLISH[:2]

    torment(["add", tmp_path / "scan.pdf"], 0.04, stored, is_read)
