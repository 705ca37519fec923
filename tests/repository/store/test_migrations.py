"""A collection that release 0.1 wrote opens whole, whatever happens during its upgrade.

format1.tar.gz is the folder that 0.1 made of some notes in /srv/notes, and format1.jsonl is its export of them.
"""

import json
import sqlite3
import subprocess
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from repository import upkeep
from repository.catalog import collection_folder
from repository.progress import SILENT
from repository.store import schema
from repository.store.migrations import FILE, create_store, open_store
from tests.repository.filling import Heard, found

HERE = Path(__file__).parent
EXPORTED = [json.loads(line) for line in (HERE / "format1.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def folder(home):
    with tarfile.open(HERE / "format1.tar.gz") as archive:
        archive.extractall(home / "collections", filter="data")
    return collection_folder("default")


def ask(folder, sql):
    with closing(sqlite3.connect(folder / FILE)) as connection:
        connection.text_factory = bytes
        return connection.execute(sql).fetchall()


def assert_whole(name="default"):
    exported = [json.loads(line) for line in upkeep.export(name)]
    kept = [{key: document[key] for key in EXPORTED[0] if key != "alphacut"} | {"alphacut": 1} for document in exported]
    assert sorted(kept, key=str) == sorted(EXPORTED, key=str)
    assert len({document["uid"] for document in exported}) == len(EXPORTED)
    assert found('"old wall"', name) == ["/srv/notes/ferns.txt"]
    assert found("canción", name) == ["/srv/notes/mosses.md"]
    assert sorted(found("lichen", name)) == ["/srv/notes/one.jsonl:1", "/srv/notes/two.jsonl:1"]


def test_it_opens_whole_with_its_sources_gone(folder):
    heard = Heard()
    open_store(folder, heard).close()
    assert "Upgrading" in heard.messages[0]
    assert_whole()
    status = upkeep.status("default")
    [(source, count)] = status.sources
    assert (source.name, source.settings["exclude"], count, len(status.skipped)) == ("/srv/notes", ["drafts/"], 8, 3)
    assert not list(folder.glob("index/*.trm"))
    upkeep.update("default", SILENT)
    assert_whole()


def test_it_gets_the_tables_of_a_new_store(folder, tmp_path):
    create_store(tmp_path)
    open_store(folder, SILENT).close()
    layout = "SELECT m.type, m.name, c.name FROM sqlite_master AS m LEFT JOIN pragma_table_info(m.name) AS c"
    assert sorted(ask(folder, layout), key=str) == sorted(ask(tmp_path, layout), key=str)
    assert ask(folder, "PRAGMA user_version") == [(schema.FORMAT,)]


def test_its_export_is_read_whole():
    upkeep.add("copy", [HERE / "format1.jsonl"], SILENT)
    assert_whole("copy")


def test_a_kill_during_the_upgrade_leaves_format_1(folder, command):
    before = ask(folder, "SELECT * FROM documents JOIN texts USING (number)")
    killing = (
        "import os; from repository.store import rows; insert = rows.insert; "
        "rows.insert = lambda *given: (insert(*given), os.kill(os.getpid(), 9)); "
    )
    assert subprocess.run([*command[:-1], killing + command[-1], "status"], capture_output=True).returncode == -9
    assert ask(folder, "PRAGMA user_version") == [(1,)]
    assert ask(folder, "SELECT * FROM documents JOIN texts USING (number)") == before
    assert_whole()


def test_on_a_full_disk_it_can_be_searched_and_is_upgraded_later(folder, command):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)); "

    def run(*arguments):
        return subprocess.run([*command[:-1], limit + command[-1], *arguments], capture_output=True, text=True)

    assert "disk full" in run("update").stderr
    assert "ferns.txt" in run("search", "--list", "wall").stdout
    assert ask(folder, "PRAGMA user_version") == [(1,)]
    assert_whole()


def test_on_a_read_only_disk_it_can_be_searched(folder, read_only):
    assert "ferns.txt" in read_only("search", "--list", "wall").stdout
    assert len(read_only("export").stdout.splitlines()) == len(EXPORTED)
