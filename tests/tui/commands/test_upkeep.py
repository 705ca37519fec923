"""The upkeep commands, as a user runs them."""

import json
import subprocess
import threading

from repository.catalog import existing_folder
from repository.store.marks import Marks
from repository.vectors import Model, create_vectors
from tests.repository.filling import put


def test_a_collection_from_add_to_delete(alphacut, command, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "fern.txt").write_text("A fern.")
    (notes / "bad.pdf").write_bytes(b"%PDF-1.4")
    added = alphacut("add", notes, "-c", "plants")
    assert added.stdout == ""
    assert "1 added, 1 skipped" in added.stderr

    status = json.loads(alphacut("status", "--json", "-c", "plants").stdout)
    assert status["documents"] == 1
    assert [set(skip) for skip in status["skipped"]] == [{"location", "reason", "kind"}]
    assert status["skipped"][0]["reason"] in alphacut("status", "-c", "plants").stdout
    assert status["vectors"] is None
    assert "2 unchanged" in alphacut("update", "-c", "plants").stderr
    assert "1 document" in alphacut("rebuild", "-c", "plants").stderr
    assert json.loads(alphacut("export", "-c", "plants").stdout)["text"] == "A fern."
    assert alphacut("collections").stdout.startswith("plants: 1 document, updated ")
    assert "Removed 1 document" in alphacut("remove", notes, "-c", "plants").stderr

    assert subprocess.run([*command, "delete", "plants"], input=b"n\n", capture_output=True).returncode == 1
    alphacut("delete", "plants", "--yes")
    assert json.loads(alphacut("collections", "--json").stdout) == []
    assert (notes / "fern.txt").read_text() == "A fern."


def test_status_tells_of_the_vectors(alphacut):
    put(["A fern."])
    create_vectors(existing_folder("default"), Model("tiny", "/nowhere", [0.0] * 8, False))
    assert "Vectors: 0 documents, by tiny" in alphacut("status").stdout
    assert json.loads(alphacut("status", "--json").stdout)["vectors"] == {"model": "tiny", "documents": 0}


def test_failures_name_their_cause(alphacut, tmp_path):
    assert "no collection named default" in alphacut("update", code=1).stderr
    assert "alphacut crawl" in alphacut("add", "https://example.org/", code=1).stderr
    (table := tmp_path / "table.csv").write_text("left,right\n1,2\n")
    assert "--text-column" in alphacut("add", table, code=1).stderr


def test_all_that_is_not_read_is_counted_by_kind_and_a_long_list_is_summed_up(alphacut, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for name in [*(f"photos/{n}.jpg" for n in range(1100)), "logo.png", "talk.mp3", "prod.env", ".hidden"]:
        (tmp_path / name).write_text("x")
    (tmp_path / "fern.txt").write_text("A fern.")
    told = alphacut("add", tmp_path, "-c", "my plants").stderr
    assert "Not read: 1,101 pictures, 1 recording, 1 secret. For the list: alphacut status -c 'my plants'" in told
    assert "left out: 1 hidden" in told
    assert "prod.env" in told
    assert ".jpg" not in told
    status = alphacut("status", "-c", "my plants").stdout
    assert len(status.splitlines()) < 20
    assert all(part in status for part in (f"1,100 in {photos}:", "logo.png", "talk.mp3", "prod.env"))
    assert alphacut("status", "--all", "-c", "my plants").stdout.count(".jpg") == 1100
    assert json.loads(alphacut("status", "--json", "-c", "my plants").stdout)["not_read"]["picture"] == 1101


def test_remove_and_delete_say_how_many_marks_they_would_destroy_and_ask(alphacut, command, tmp_path):
    for name in "abc":
        (tmp_path / name).mkdir()
        (tmp_path / name / "note.txt").write_text(f"A note on {name}.")
    alphacut("add", *tmp_path.iterdir())
    documents = map(json.loads, alphacut("export").stdout.splitlines())
    Marks(existing_folder("default")).tag("keep", [each["uid"] for each in documents if "on c" not in each["text"]])
    assert alphacut("export").stdout.count('"tags": ["keep"]') == 2
    for arguments, count in ((["remove", tmp_path / "a"], "1 document."), (["delete", "default"], "2 documents.")):
        refused = subprocess.run([*command, *arguments], input="n\n", capture_output=True, text=True)
        assert refused.returncode == 1
        assert f"tags and notes on {count}" in refused.stderr
    assert "tags" not in alphacut("remove", tmp_path / "c").stderr
    assert "Removed 1 document" in alphacut("remove", tmp_path / "a", "--yes").stderr


def test_watch_follows_folders_and_files_and_leaves_the_lock_free(alphacut, command, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "fern.txt").write_text("A fern.")
    (single := tmp_path / "single.txt").write_text("An owl.")
    alphacut("add", notes)
    with subprocess.Popen([*command, "update", "--watch"], stderr=subprocess.PIPE, text=True) as process:
        deadline = threading.Timer(120, process.kill)
        deadline.start()

        def wait_for(words):
            assert any(words in line for line in process.stderr)

        try:
            wait_for("Watching")
            (notes / "deep").mkdir()
            (tmp_path / "draft").write_text("A moss.")
            (tmp_path / "draft").rename(notes / "deep" / "moss.txt")
            wait_for("1 added, 1 unchanged")
            (notes / "fern.txt").unlink()
            wait_for("1 removed, 1 unchanged")
            alphacut("add", single)
            (tmp_path / "draft").write_text("A heron.")
            (tmp_path / "draft").replace(single)
            wait_for("1 changed, 1 unchanged")
        finally:
            deadline.cancel()
            process.kill()
    assert {json.loads(line)["text"] for line in alphacut("export").stdout.splitlines()} == {"A moss.", "A heron."}
