"""One bad file never stops a run, whatever it does to its parser."""

from pathlib import Path

import psutil
import pytest

from repository import upkeep
from repository.catalog import writing
from repository.progress import SILENT, Progress
from repository.readers.guard import watchdog
from repository.sources import reading
from repository.sources.file_items import read_task
from tests.repository.filling import found
from tests.repository.sources.parsers import misbehaving


@pytest.fixture(autouse=True)
def parser(monkeypatch):
    monkeypatch.setattr(reading, "read_task", misbehaving)


def fill(folder, *names):
    for name in names:
        (folder / f"{name}.txt").write_text(f"The text of {name}.")


@pytest.mark.parametrize(
    ("name", "reason"), [("hangs", "did not finish"), ("crashes", "crashed"), ("raises", "xref"), ("grows", "memory")]
)
def test_a_bad_file_is_skipped_and_its_neighbours_are_read(tmp_path, monkeypatch, name, reason):
    if name == "hangs":
        monkeypatch.setattr(watchdog, "MAX_SECONDS", 2)
    monkeypatch.setattr(watchdog, "MAX_MEMORY", 250 * 2**20)
    fill(tmp_path, "a", name, "prints", "z")
    upkeep.add("default", [tmp_path], SILENT)
    assert sorted(Path(path).stem for path in found("text")) == ["a", "prints", "z"]
    (skipped,) = upkeep.status("default").skipped
    assert Path(skipped.location).stem == name
    assert reason in skipped.reason


def test_an_unchanged_file_keeps_its_document_if_a_newer_reader_fails_at_it(tmp_path, monkeypatch):
    fill(tmp_path, "raises")
    with monkeypatch.context() as earlier:
        earlier.setattr(reading, "read_task", read_task)
        upkeep.add("default", [tmp_path], SILENT)
    with writing("default", SILENT) as writer:
        writer.database.rows("UPDATE items SET signature = signature || '0'")
    changes = upkeep.update("default", SILENT)
    assert (changes.documents, changes.not_read) == (1, {"unreadable": 1})
    (tmp_path / "raises.txt").write_text("Another text.")
    assert upkeep.update("default", SILENT).documents == 0


def test_a_huge_text_is_read_by_itself(tmp_path):
    fill(tmp_path, "a", "z")
    (tmp_path / "huge.txt").write_text(("filler" + " " * 70 + "\n") * 110_000 + "The last text.")
    assert upkeep.add("default", [tmp_path], SILENT).documents == len(found("text")) == 3


def test_cancelling_stops_a_hung_parser(tmp_path):
    class Cancelled(Exception):
        pass

    class Cancelling(Progress):
        def step(self, task, done, total):
            if set(psutil.Process().children()) - before:
                raise Cancelled

    fill(tmp_path, "hangs")
    before = set(psutil.Process().children())
    with pytest.raises(Cancelled):
        upkeep.add("default", [tmp_path], Cancelling())
    assert set(psutil.Process().children()) <= before


def test_files_in_the_current_folder_are_not_imported(tmp_path, monkeypatch):
    for module in ("pickle", "signal", "repository", "search"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('fern')")
    monkeypatch.chdir(tmp_path)
    upkeep.add("default", [Path()], SILENT)
    assert len(found("fern")) == 4


RECORDS = range(3000)
LARGE_FILES = {
    "a.jsonl": "".join(f'{{"id": {n % 2900}, "text": "fern {n} {"x" * 300}"}}\n' for n in RECORDS) + "no JSON\n",
    "a.csv": "text,size\n" + "".join(f'"fern\n{n} {"x" * 300}",{n}\n' for n in RECORDS),
    "INBOX": "".join(
        f"From a Mon Jan 1 10:00:00 2024\nFrom: a@b.c\nSubject: {n}\n\n{'x' * 300}\n\n" for n in range(999)
    ),
    "README": "fern " * 80_000,
    "bad.csv": "left,right\n" + "1,2\n" * 100_000,
}


@pytest.mark.parametrize("name", LARGE_FILES)
def test_a_file_divided_among_workers_gives_what_one_worker_gives(tmp_path, monkeypatch, name):
    def read_into(collection):
        counts = +upkeep.add(collection, [tmp_path], SILENT).files
        assert +upkeep.update(collection, SILENT).files == {"unchanged": 1}
        status = upkeep.status(collection)
        return counts, status.sources[0][1], status.skipped, sorted(upkeep.export(collection))

    (tmp_path / name).write_text(LARGE_FILES[name])
    whole = read_into("whole")
    monkeypatch.setattr(reading, "MIN_DIVIDED_BYTES", 1)
    monkeypatch.setattr(reading, "worker_count", lambda: 3)
    assert read_into("divided") == whole


def test_a_divided_file_is_read_again_whole_if_one_worker_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MIN_DIVIDED_BYTES", 1)
    monkeypatch.setattr(reading, "worker_count", lambda: 2)
    (tmp_path / "share crashes.jsonl").write_text(LARGE_FILES["a.jsonl"])
    changes = upkeep.add("default", [tmp_path], SILENT)
    assert (+changes.files, changes.documents, changes.not_read) == ({"added": 1}, len(RECORDS), {"unreadable": 1})
