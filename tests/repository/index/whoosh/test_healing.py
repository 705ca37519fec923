"""An index that is missing, damaged or behind heals from the store, and stays small."""

import errno
import os
import shutil
from contextlib import closing

import pytest

from repository.catalog import collection_folder, open_collection, writing
from repository.documents import Document
from repository.index.whoosh import segments
from repository.progress import SILENT
from repository.store.manifest import Item, Source
from search.query.lookup import look_up
from tests.repository.filling import found, put


@pytest.fixture
def index():
    put(["fern", "fern moss"])
    put(["moss", "ferns"])
    return collection_folder("default") / "index"


def _zeroed(path):
    path.write_bytes(bytes(path.stat().st_size))


def _one_word_changed(path):
    path.write_bytes(path.read_bytes().replace(b"fern", b"farm"))


@pytest.mark.parametrize("damage", [os.unlink, lambda path: os.truncate(path, 9), _zeroed, _one_word_changed])
@pytest.mark.parametrize("is_open", [False, True])
def test_damage_heals(index, damage, is_open):
    before = found("fern")
    with closing(open_collection("default")) as collection:
        if is_open:
            look_up(collection, "moss", None)
        damaged = set(index.glob("*.arr"))
        for path in damaged:
            damage(path)
        assert [entry.id for entry in look_up(collection, "fern", None, exact=True).entries] == before
    assert found("fern") == before
    assert is_open or not damaged & set(index.iterdir())


@pytest.mark.parametrize(("damage", "updated"), [(_zeroed, False), (_one_word_changed, True)])
def test_damage_that_leaves_size_and_time_heals_when_it_shows_or_at_the_next_update(index, damage, updated):
    for path in index.iterdir():
        before = path.stat()
        damage(path)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    if updated:
        put([])
    assert len(found("fern")) == 3


def test_a_missing_folder_heals(index):
    shutil.rmtree(index)
    assert len(found("fern")) == 3
    assert any(index.iterdir())


def test_searches_work_when_the_index_cannot_be_written(index, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    shutil.rmtree(index)
    monkeypatch.setattr(os, "fsync", full)
    assert len(found("fern")) == 3
    assert not any(index.glob("*.arr"))


def test_searches_see_what_a_running_writer_has_saved(index):
    with writing("default", SILENT) as writer:
        writer.manifest.save(Source("more", "saved"))
        writer.put("more", [Item("new", documents=[Document("new", "", "a new fern")])])
        assert "new" in found("fern")
        shutil.rmtree(index)
        assert len(found("fern")) == 4
    assert len(found("fern")) == 4


def test_many_small_changes_leave_few_segments():
    for number in range(30):
        put([f"fern {number}"])
    assert len(found("fern")) == 30
    assert len(list((collection_folder("default") / "index").glob("*.arr"))) < segments._MERGED_AT_ONCE


@pytest.mark.parametrize("edited", [False, True])
def test_nothing_is_left_of_a_removed_or_edited_document_even_while_the_collection_is_open(edited):
    put([f"fern {number}" for number in range(300)] + [Document("x", "Confidential", "confidential")])
    folder = collection_folder("default")
    with closing(open_collection("default")) as collection:
        assert look_up(collection, "confidential", None).total == 1
        (collection.cache / "names").write_text("confidential")
        if edited:
            put([Document("x", "Public", "public")])
        else:
            with writing("default", SILENT) as writer:
                writer.delete(["x"])
        files = [path for path in folder.rglob("*") if path.is_file()]
        assert [path.name for path in files if b"confidential" in path.read_bytes().lower()] == []
        assert look_up(collection, "fern", None).total == 300


@pytest.mark.parametrize("indexed", [True, False])
def test_a_read_only_collection_is_searched_listed_and_exported(index, read_only, indexed):
    if not indexed:
        shutil.rmtree(index)
    assert "3 documents" in read_only("search", "fern").stdout
    assert "4 documents" in read_only("status").stdout
    assert len(read_only("export").stdout.splitlines()) == 4


def test_a_new_analyser_reaches_unchanged_documents(index, monkeypatch):
    before = set(index.glob("*.arr"))
    monkeypatch.setattr(segments, "VERSION", "newer")
    assert len(found("fern")) == 3
    assert before.isdisjoint(index.glob("*.arr"))
