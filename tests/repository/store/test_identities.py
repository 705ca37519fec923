"""A document keeps its uid, and so its marks, through what users do to files and collections."""

import json
import shutil
from contextlib import closing

import pytest

from repository import catalog, upkeep
from repository.progress import SILENT
from repository.store.marks import Mark
from search.query.lookup import look_up


@pytest.fixture
def notes(tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    for word in ("fern", "moss"):
        (folder / f"{word[0]}.txt").write_text(f"about {word}")
    write_records(folder / "trees.jsonl", "oak", "yew")
    upkeep.add("default", [folder], SILENT)
    return folder


def write_records(path, *words):
    path.write_text("".join(json.dumps({"title": word.split()[0], "text": f"about {word}"}) + "\n" for word in words))


def uid(word, name="default"):
    with closing(catalog.open_collection(name)) as collection:
        [entry] = look_up(collection, word, None, exact=True).entries
    return entry.uid


def marks(name="default"):
    with closing(catalog.open_collection(name)) as collection:
        return collection.marks


def test_an_edit_a_move_and_a_rebuild_keep_it_and_a_new_file_in_the_old_place_gets_another(notes):
    before = uid("fern")
    (notes / "f.txt").write_text("more about fern")
    upkeep.update("default", SILENT)
    (notes / "f.txt").rename(notes / "moved.txt")
    upkeep.update("default", SILENT)
    (notes / "moved.txt").write_text("all about fern")
    (notes / "f.txt").write_text("about lichen")
    upkeep.update("default", SILENT)
    upkeep.rebuild("default", SILENT)
    assert uid("fern") == before != uid("lichen")


def test_a_copy_of_the_old_text_does_not_take_it_from_the_edited_file(notes):
    before = uid("fern")
    shutil.copy(notes / "f.txt", notes / "backup.txt")
    (notes / "f.txt").write_text("about bracken")
    upkeep.update("default", SILENT)
    assert uid("bracken") == before != uid("fern")


def test_numbered_records_keep_theirs_when_others_are_put_before_them(notes):
    before = uid("oak"), uid("yew")
    write_records(notes / "trees.jsonl", "ash", "oak", "yew")
    upkeep.update("default", SILENT)
    write_records(notes / "trees.jsonl", "ash", "oak and acorns", "yew")
    upkeep.update("default", SILENT)
    assert (uid("oak"), uid("yew")) == before
    assert uid("ash") not in before


def test_marks_wait_for_a_file_that_is_away(notes, tmp_path):
    marks().tag("keep", [uid("fern")])
    (notes / "f.txt").rename(tmp_path / "away.txt")
    upkeep.update("default", SILENT)
    upkeep.add("default", [tmp_path / "away.txt"], SILENT)
    assert marks().tagged("keep") == [uid("fern")]


def test_marks_follow_a_record_into_a_file_that_is_read_first(notes):
    marks().note(uid("yew"), "poisonous")
    write_records(notes / "archive.jsonl", "yew")
    upkeep.update("default", SILENT)
    write_records(notes / "trees.jsonl", "oak")
    upkeep.update("default", SILENT)
    assert marks().everything() == {uid("yew"): Mark(note="poisonous")}


def test_an_export_carries_uids_and_marks(notes, tmp_path):
    marks().tag("Keep", [uid("fern")])
    marks().note(uid("yew"), "poisonous")
    (tmp_path / "export.jsonl").write_bytes(b"".join(upkeep.export("default")))
    upkeep.add("copy", [tmp_path / "export.jsonl"], SILENT)
    assert marks("copy").everything() == {uid("fern", "copy"): Mark(("Keep",)), uid("yew"): Mark(note="poisonous")}


def test_removing_a_source_takes_only_its_own_marks(notes, tmp_path):
    (tmp_path / "other.txt").write_text("about lichen")
    upkeep.add("default", [tmp_path / "other.txt"], SILENT)
    marks().tag("keep", [uid("fern"), uid("yew"), uid("lichen")])
    assert (catalog.marked_count("default", str(notes)), catalog.marked_count("default")) == (2, 3)
    with catalog.writing("default", SILENT) as writer:
        writer.remove(str(notes))
    assert marks().tagged("keep") == [uid("lichen")]
