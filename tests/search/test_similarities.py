"""WordNet and embeddings bring together texts that share no word."""

import json
import os
import subprocess
import sys
from contextlib import closing

import pytest

from repository.catalog import open_collection
from repository.documents import Document
from repository.errors import AlphacutError
from repository.progress import Progress
from search import wordnet_data
from search.exploration import explore
from search.options import Options, Similarity
from search.query.lookup import look_up
from tests.topics import explored

KIN = [["car", "automobile", "motorcar"], ["doctor", "physician", "doc"], ["baby", "infant", "babe"]]
TEXTS = [Document(word, "", f"It was the {word} that they had.") for words in KIN for word in words]


def partition(exploration):
    return sorted(sorted(exploration.results.entries[m].id for m in group.members) for group in exploration.groups)


def test_wordnet(tmp_path):
    if wordnet_data.installed(tmp_path) is None:
        pytest.skip("WordNet is not installed")
    assert partition(explored(TEXTS, "")) == []
    assert partition(explored(TEXTS, "", similarity=Similarity.WORDNET)) == sorted(map(sorted, KIN))


class Counter(Progress):
    steps = 0

    def step(self, task, done, total):
        self.steps += 1


@pytest.mark.skipif(not os.environ.get("ALPHACUT_TEST_MODEL"), reason="ALPHACUT_TEST_MODEL allows the download")
def test_embeddings_are_computed_once(alphacut, tmp_path):
    (tmp_path / "a.jsonl").write_text("".join(f"{json.dumps({'id': d.id, 'text': d.text})}\n" for d in TEXTS))
    alphacut("add", tmp_path / "a.jsonl")
    with closing(open_collection("default")) as collection:
        for computed in True, False:
            counter, options = Counter(), Options(similarity=Similarity.EMBEDDING)
            found = partition(explore(look_up(collection, "", None), options, counter, collection))
            assert any({"car", "automobile"} <= set(group) and "baby" not in group for group in found)
            assert bool(counter.steps) == computed


def test_a_wrong_model_folder_is_named(tmp_path):
    pytest.importorskip("onnxruntime")
    with pytest.raises(AlphacutError, match="is no model folder"):
        explored(TEXTS, similarity=Similarity.EMBEDDING, model=str(tmp_path))


def test_says_how_to_get_the_extra(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "a car"}\n')
    script = "import sys; sys.modules['onnxruntime'] = None; from tui.commands.main import run; run()"
    call = [sys.executable, "-c", script, "cluster", tmp_path / "a.jsonl", "--similarity", "embedding"]
    done = subprocess.run(call, capture_output=True, text=True)
    assert done.returncode == 1
    assert "[embedding]" in done.stderr
