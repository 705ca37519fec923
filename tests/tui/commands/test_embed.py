"""The embed command, and the commands that keep its vectors current."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from repository.catalog import collection_folder
from repository.collection import VECTORS
from repository.vectors import open_vectors
from tests.search.embeddings.conftest import model, model_copy  # noqa: F401
from tests.search.embeddings.notes import NOTES, QUESTION


@pytest.fixture
def folder(alphacut, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    for name, text in NOTES.items():
        (folder / f"{name}.txt").write_text(text)
    alphacut("add", folder)
    return folder


def without_extra(*arguments):
    script = "import sys; sys.modules['onnxruntime'] = None; from tui.commands.main import run; run()"
    return subprocess.run([sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True)


def embedded_count():
    with open_vectors(collection_folder("default")) as store:
        return store.count()


@pytest.mark.usefixtures("model")
def test_vectors_are_computed_once_kept_current_and_switched_off(alphacut, folder, read_only):
    assert "Embedded 10 documents" in alphacut("embed").stderr
    assert "Embedded 0 documents" in alphacut("embed").stderr
    (folder / "gc-1.txt").rename(folder / "moved.txt")
    assert "Embedded" not in alphacut("update").stderr
    (folder / "dog.txt").write_text("The puppy barked at the postman.")
    assert "Embedded 1 document." in alphacut("update").stderr
    assert "dog.txt" in read_only("search", "--list", "dogs making noise").stdout
    assert "moved.txt" in read_only("search", "--list", QUESTION).stdout
    read_only("search", QUESTION, "--similarity", "embedding")
    alphacut("embed", "--off")
    assert not list(collection_folder("default").glob(f"{VECTORS}*"))
    assert "moved.txt" not in alphacut("search", "--list", QUESTION).stdout


@pytest.mark.usefixtures("model")
def test_a_killed_run_resumes(alphacut, command, tmp_path):
    count = 150 * os.cpu_count()
    records = ({"id": number, "text": f"{number} {' '.join(NOTES.values())}"} for number in range(count))
    (tmp_path / "a.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    alphacut("add", tmp_path / "a.jsonl")
    with subprocess.Popen([*command, "embed"]) as running:
        while running.poll() is None and not ((collection_folder("default") / VECTORS).exists() and embedded_count()):
            time.sleep(0.02)
        running.kill()
    assert 0 < (saved := embedded_count()) < count
    assert f"Embedded {count - saved:,} documents. {count:,} in all" in alphacut("embed").stderr


def test_the_model_is_remembered_and_known_again_in_another_folder(alphacut, folder, model_copy):  # noqa: F811
    alphacut("embed", "--model", model_copy)
    assert str(model_copy) in alphacut("embed").stderr
    moved = shutil.move(model_copy, model_copy.with_name("elsewhere"))
    assert "is gone" in alphacut("search", "--list", "garbage").stderr
    assert "no model folder" in alphacut("embed", "--model", model_copy, code=1).stderr
    assert "Embedded 0 documents" in alphacut("embed", "--model", moved).stderr
    (moved / "config_sentence_transformers.json").write_text('{"prompts": {"document": "From an old novel: "}}')
    assert "Embedded 10 documents" in alphacut("embed").stderr


@pytest.mark.usefixtures("model")
def test_once_the_extra_is_gone_words_are_searched_and_vectors_still_removed(alphacut, folder):
    alphacut("embed")
    (folder / "new.txt").write_text("More garbage")
    assert "got no vectors" in without_extra("update").stderr
    done = without_extra("search", "garbage")
    assert "words alone" in done.stderr and "new.txt" in done.stdout
    assert without_extra("remove", folder).returncode == embedded_count() == 0


def test_without_the_extra_nothing_is_downloaded(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    done = without_extra("embed")
    assert done.returncode == 1 and "[embedding]" in done.stderr
    assert not (tmp_path / "hub").exists() and not (collection_folder("default") / VECTORS).exists()


def test_a_collection_without_vectors_loads_no_model(command, folder):
    done = subprocess.run([command[0], "-X", "importtime", *command[1:], "search", "garbage"], capture_output=True)
    assert b"numpy" in done.stderr and not any(
        name in done.stderr for name in (b"onnx", b"repository.vectors", b"huggingface")
    )
