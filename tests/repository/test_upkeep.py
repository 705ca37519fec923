"""Adding, updating, removing and exporting real files."""

import json
import os
import shutil
import sys
from collections import Counter

import pytest

from repository import upkeep
from repository.catalog import writing
from repository.errors import AlphacutError, UsageError
from repository.progress import SILENT
from tests.repository.filling import Heard, found
from tests.repository.readers.samples import pdf


@pytest.fixture
def folder(tmp_path):
    root = tmp_path.resolve() / "notes"
    (root / "deep").mkdir(parents=True)
    (root / "fern.txt").write_text("A fern grows.")
    (root / "deep" / "moss.md").write_text("# Moss\n\nIt spreads.")
    (root / "deep.txt").write_text("An owl calls.")
    return root


def add(*paths, name="default", **options):
    return upkeep.add(name, paths, SILENT, **options)


def update(progress=SILENT, **options):
    return +upkeep.update("default", progress, **options).files


def write_records(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))


def test_update_reads_only_what_changed_and_notices_moves_and_deletions(folder):
    add(folder)
    assert update() == Counter(unchanged=3)
    (folder / "fern.txt").rename(folder / "deep" / "moved.txt")
    (folder / "deep" / "moss.md").write_text("# Lichen")
    (folder / "deep.txt").unlink()
    (folder / "new.txt").write_text("A new heron.")
    assert update() == Counter(moved=1, changed=1, removed=1, added=1)
    assert found("fern") == [str(folder / "deep" / "moved.txt")]
    assert found("owl OR spreads") == []
    assert len(found("lichen OR heron")) == 2

    before = (folder / "new.txt").stat()
    (folder / "new.txt").write_text("A new egret.")
    os.utime(folder / "new.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert update() == Counter(unchanged=3)
    assert found("egret") == []


def test_adding_again_by_any_path_makes_no_duplicate(folder):
    (link := folder.with_name("link")).symlink_to(folder)
    for paths in ([folder / "deep"], [folder, folder], [link], [folder / "fern.txt"], [folder / "deep" / ".."]):
        add(*paths)
        update()
    assert len(found("")) == 3
    counts = {source.name: count for source, count in upkeep.status("default").sources}
    assert counts == {str(folder): 1, str(folder / "deep"): 1, str(folder / "fern.txt"): 1}


def test_an_inner_source_takes_over_only_its_own_files(folder):
    add(folder)
    assert +add(folder / "deep").files == Counter(unchanged=1)
    heard = Heard()
    assert upkeep.remove("default", str(folder / "deep"), heard) == 1
    assert "--exclude /deep" in heard.messages[0]
    assert len(found("")) == 2


def test_remove_takes_a_source_and_leaves_its_files(folder):
    add(folder)
    with pytest.raises(AlphacutError, match="only a part of the source"):
        upkeep.remove("default", str(folder / "deep"), SILENT)
    with pytest.raises(AlphacutError, match="not a source"):
        upkeep.remove("default", "https://example.org/", SILENT)
    assert upkeep.remove("default", f"{folder}{os.sep}", SILENT) == 3
    assert found("") == upkeep.status("default").sources == []
    assert (folder / "fern.txt").read_text() == "A fern grows."


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_documents_stay_while_their_drive_is_away(folder, leaves_mount_point):
    add(folder)
    away = folder.rename(folder.with_name("away"))
    if leaves_mount_point:
        folder.mkdir()
    for _ in range(2):
        update(heard := Heard())
        assert len(found("")) == 3
        assert "documents stay" in heard.messages[0]
        assert [skip.location for skip in upkeep.status("default").skipped] == [str(folder)]
    shutil.rmtree(folder, ignore_errors=True)
    away.rename(folder)
    assert update() == Counter(unchanged=3)
    assert upkeep.status("default").skipped == []


def test_documents_stay_while_a_drive_inside_the_folder_is_away(folder, monkeypatch):
    with monkeypatch.context() as mounted:
        mounted.setattr(os.path, "ismount", lambda path: path == str(folder / "deep"))
        add(folder)
    (folder / "deep" / "moss.md").unlink()
    update()
    update()
    assert len(found("moss")) == 1


def test_a_folder_that_was_emptied_loses_its_documents(folder):
    add(folder / "deep")
    (folder / "deep" / "moss.md").unlink()
    assert update() == Counter(removed=1)


def test_exclusions_last_and_take_out_what_was_added(folder):
    add(folder)
    add(folder, exclude=["deep/"])
    add(folder, exclude=["fern.*"])
    update()
    assert found("") == [str(folder / "deep.txt")]


def test_bad_requests_change_nothing(folder, home):
    with pytest.raises(AlphacutError, match="no file or folder"):
        add(folder, folder / "absent")
    with pytest.raises(UsageError, match="not a valid pattern"):
        add(folder, exclude=["!"])
    assert not any(home.iterdir())


def test_the_data_folder_is_not_indexed(folder, monkeypatch):
    monkeypatch.setenv("ALPHACUT_HOME", str(folder / "data"))
    add(folder)
    assert update() == Counter(unchanged=3)


def test_skipped_files_are_listed_until_they_are_mended(folder):
    (folder / "bad.pdf").write_bytes(b"%PDF-1.4 and no more")
    changes = add(folder)
    assert +changes.files == Counter(added=3, skipped=1)
    assert "bad.pdf" in str(changes)
    assert update() == Counter(unchanged=4)
    assert update(retry=True) == Counter(unchanged=3, skipped=1)
    assert [skip.location for skip in upkeep.status("default").skipped] == [str(folder / "bad.pdf")]
    (folder / "bad.pdf").unlink()
    update()
    assert upkeep.status("default").skipped == []


def test_a_text_column_given_later_reads_the_file_again(folder):
    (table := folder / "table.csv").write_text("id,text,other\n1,heron,egret\n")
    add(table)
    add(table, text_column="other")
    assert (found("heron"), found("egret")) == ([], ["1"])


def test_equal_ids_lose_nothing_and_show_their_source_only_where_they_collide(tmp_path):
    tmp_path = tmp_path.resolve()
    write_records(tmp_path / "a.jsonl", [{"id": 1, "text": "fern"}, {"id": 2, "text": "fern"}])
    write_records(tmp_path / "b.jsonl", [{"id": 1, "text": "fern"}])
    add(tmp_path)
    assert set(found("fern")) == {f"{tmp_path / 'a.jsonl'}:1", "2", f"{tmp_path / 'b.jsonl'}:1"}
    (tmp_path / "b.jsonl").unlink()
    update()
    assert sorted(found("fern")) == ["1", "2"]


def test_a_file_of_many_batches_is_replaced_whole(tmp_path):
    path = tmp_path / "many.jsonl"
    write_records(path, ({"id": n, "text": "fern"} for n in range(11_000)))
    add(path)
    write_records(path, ({"id": n, "text": "moss"} for n in range(500, 10_900)))
    update()
    assert found("fern") == []
    assert sorted(map(int, found("moss"))) == list(range(500, 10_900))
    assert upkeep.status("default").sources[0][1] == 10_400


def test_export_is_read_back_whole(folder, tmp_path):
    (folder / "page.html").write_text("<title>Page</title><h1>Heron</h1><p>A <b>grey</b>\u2028bird é", "utf-8")
    write_records(folder / "a.jsonl", [{"id": 1, "text": "one", "date": "2020-01-02", "url": "https://a.example/"}])
    write_records(folder / "b.jsonl", [{"id": 1, "text": "another"}])
    if sys.platform == "linux":
        (folder / os.fsdecode(b"caf\xe9.txt")).write_text("An old name.")
    add(folder)
    (dump := tmp_path / "dump.jsonl").write_bytes(b"".join(upkeep.export("default")))
    add(dump, name="copy")
    assert sorted(upkeep.export("copy")) == sorted(upkeep.export("default"))
    assert found("", "copy") == found("")
    assert len(found("")) == 6 + (sys.platform == "linux")

    dump.unlink()
    upkeep.update("copy", SILENT)
    assert found("", "copy") == found("")


def test_export_escapes_what_a_terminal_would_obey(tmp_path):
    text = "é \x9b31m \u202e \u2066 \x7f \u2028 \\\x9b"
    write_records(path := tmp_path / "a.jsonl", [{"id": 1, "text": text}])
    add(path)
    [line] = map(bytes.decode, upkeep.export("default"))
    assert line.rstrip("\n").isprintable()
    assert "é" in line
    assert json.loads(line)["text"] == text


def test_files_that_an_older_reader_read_are_read_again_once_and_moves_are_still_seen(folder):
    add(folder)
    with writing("default", SILENT) as writer:  # as release 1 left them
        writer.database.rows("UPDATE items SET signature = substr(signature, 1, length(signature) - 9)")
    (folder / "fern.txt").rename(folder / "moved.txt")
    assert update() == {"read again": 2, "moved": 1}
    assert update() == Counter(unchanged=3)


def test_an_export_added_to_its_own_collection_counts_once_the_originals_go(folder, tmp_path):
    add(folder)
    before, exported = found(""), b"".join(upkeep.export("default"))
    (dump := tmp_path / "dump.jsonl").write_bytes(exported)
    assert add(dump).documents == 3
    assert found("") == before
    assert b"".join(upkeep.export("default")) == exported
    upkeep.remove("default", str(folder), SILENT)
    assert found("") == before


def test_rebuild_needs_only_the_store(folder):
    add(folder)
    before = found("fern OR moss")
    shutil.rmtree(folder)
    assert upkeep.rebuild("default", SILENT) == 3
    assert found("fern OR moss") == before


def test_a_file_is_dated_by_its_time_unless_it_says_otherwise(folder):
    (folder / "undated.pdf").write_bytes(pdf([(10, "A paper, whose time is that of its download")]))
    for name in ("fern.txt", "undated.pdf"):
        os.utime(folder / name, (0, 1_000_000_000))
    add(folder)
    assert found("date:2001-09") == [str(folder / "fern.txt")]


def test_a_moved_file_stays_until_it_is_read_at_its_new_place(folder, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    add(folder)
    (folder / "deep").rename(folder / "deeper")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("repository.sources.reading.read_files", interrupted)
        update()
    assert b"It spreads" in b"".join(upkeep.export("default"))
    assert update() == {"moved": 1, "unchanged": 2}
    assert [b"deeper" in line for line in upkeep.export("default") if b"It spreads" in line] == [True]
