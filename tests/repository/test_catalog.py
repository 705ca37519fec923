"""Named collections: where they live, their format's version, and their lock."""

import os
import sqlite3
import threading
from contextlib import closing

import pytest

from repository.catalog import collection_folder, collection_names, delete_collection, open_collection, writing
from repository.errors import AlphacutError, UsageError
from repository.progress import SILENT, Progress
from repository.store.migrations import FILE
from repository.store.schema import FORMAT
from tests.repository.filling import found, put


def test_collections_are_apart_and_can_be_listed_and_deleted():
    put(["fern"], "plants")
    put(["owl"], "Ocells de nit")
    assert collection_names() == ["Ocells de nit", "plants"]
    assert found("", "plants") == ["fern"]
    delete_collection("plants")
    assert collection_names() == ["Ocells de nit"]
    with pytest.raises(AlphacutError, match=r"no collection named plants.*Ocells de nit"):
        open_collection("plants")


@pytest.mark.parametrize("name", ["", ".", "..", "../x", "a/b", "a\\b", ".hidden", "x" * 65, "a\n"])
def test_a_name_cannot_be_a_path(name):
    with pytest.raises(UsageError, match="cannot name a collection"):
        put([], name)


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_only_the_owner_can_enter(home, monkeypatch):
    monkeypatch.setenv("ALPHACUT_HOME", str(home / "new"))
    put(["fern"])
    assert {folder.stat().st_mode & 0o777 for folder in (home / "new", collection_folder("default"))} == {0o700}


def test_a_newer_format_is_refused_untouched():
    put(["fern"])
    folder = collection_folder("default")
    with closing(sqlite3.connect(folder / FILE)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")

    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = contents()
    for attempt in (lambda: found("fern"), lambda: put(["moss"])):
        with pytest.raises(AlphacutError, match="Upgrade alphacut"):
            attempt()
    assert contents() == before


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_ruined_store_is_named_and_can_be_deleted(content):
    put(["fern"])
    (collection_folder("default") / FILE).write_bytes(content)
    with pytest.raises(AlphacutError, match=f"{FILE}.*backup"):
        found("fern")
    delete_collection("default")
    assert collection_names() == []


def test_a_second_writer_waits_and_says_so():
    told, entered = threading.Event(), threading.Event()

    class Told(Progress):
        def say(self, message):
            assert "Waiting" in message
            told.set()

    def second():
        with writing("default", Told()):
            entered.set()

    put(["fern"])
    thread = threading.Thread(target=second)
    with writing("default", SILENT):
        thread.start()
        assert told.wait(30)
        assert found("fern") == ["fern"]
        assert not entered.is_set()
    thread.join()
    assert entered.is_set()
