"""How a model is found, and used as its files state."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from repository.errors import AlphacutError
from search.embeddings.encoder import Encoder
from search.embeddings.models import DEFAULT_MODEL, full_name, read_model
from search.features.embedding import Embeddings
from tests.search.embeddings.notes import NOTES


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return folder


def test_a_name_is_a_folder_if_there_is_one(tmp_path):
    (tmp_path / "owner/here").mkdir(parents=True)
    names = [full_name(typed, tmp_path) for typed in ("", "owner/elsewhere", "owner/here", "mini")]
    assert names == [DEFAULT_MODEL, "owner/elsewhere", str(tmp_path / "owner/here"), str(tmp_path / "mini")]


def test_a_portable_quantised_file_is_preferred_and_faults_are_named(tmp_path):
    with pytest.raises(AlphacutError, match="optimum-cli export onnx"):
        read_model(write(tmp_path, {"config.json": {}, "tokenizer.json": {}}))
    write(tmp_path, {f"onnx/model{kind}.onnx": 0 for kind in ("", "_O4", "_qint8_arm64", "_quint8_avx2")})
    assert read_model(tmp_path).weights.name == "model_quint8_avx2.onnx"
    with pytest.raises(AlphacutError, match="malformed"):
        read_model(write(tmp_path, {"1_Pooling/config.json": [1]}))


def test_a_hub_model_without_onnx_says_how_to_export_it(alphacut, monkeypatch, tmp_path):
    pytest.importorskip("onnxruntime")

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if "/tree/" in self.path else 404)
            self.end_headers()
            self.wfile.write(b'[{"type": "file", "path": "model.safetensors", "size": 1, "oid": "1"}]')

    alphacut("add", write(tmp_path, {"a.txt": "words"}) / "a.txt")
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        said = alphacut("embed", "--model", "owner/plain", code=1).stderr
        server.shutdown()
    assert "optimum-cli export onnx -m owner/plain" in said


@pytest.mark.parametrize(
    "files",
    [
        {"1_Pooling/config.json": {"pooling_mode_cls_token": True}},
        {"1_Pooling/config.json": {"pooling_mode": "max"}},
        {"config_sentence_transformers.json": {"prompts": {"passage": "A line from an old novel: "}}},
    ],
)
def test_pooling_and_prompts_make_it_another_model(model, model_copy, files):
    fingerprint = Encoder(read_model(model)).fingerprint
    assert Encoder(read_model(model_copy)).has_fingerprint(fingerprint)
    assert not Encoder(read_model(write(model_copy, files))).has_fingerprint(fingerprint)


def test_the_query_prompt_and_the_length_are_followed(model, model_copy):
    files = {"config_sentence_transformers.json": {"prompts": {"query": "baking "}}}
    stated = Encoder(read_model(write(model_copy, files | {"sentence_bert_config.json": {"max_seq_length": 52}})))
    plain = Encoder(read_model(model))
    assert stated.query("bread") == pytest.approx(plain.query("baking bread"))
    assert [len(each.texts([("", "word " * 200)])[0]) for each in (plain, stated)] == [1, 4]


def test_a_batch_gives_what_single_texts_give(model):
    encoder = Encoder(read_model(model))
    texts = [("", text) for text in NOTES.values()] + [("A title alone", ""), ("", "stray \udcff byte")]
    *together, empty = encoder.texts([*texts, ("", "")])
    assert not len(empty)
    assert all(own[0] @ encoder.texts([text])[0][0] > 0.97 for text, own in zip(texts, together, strict=True))
    assert os.environ["ORT_DISABLE_TELEMETRY"]


def test_with_a_multilingual_model_subjects_outweigh_languages():
    from scipy import sparse

    subjects, languages = np.arange(24) % 4, np.arange(24) % 3
    terms = sparse.csr_array(np.eye(3, dtype=np.float32)[languages])
    vectors = np.hstack([np.eye(4)[subjects], 2 * np.eye(3)[languages]]) / 5**0.5
    blended = Embeddings(vectors, np.array(["en", "es", "ca"])[languages]).blended_into(terms).toarray()
    cosines, same = blended @ blended.T, subjects[:, None] == subjects
    assert cosines[same].min() > cosines[~same].max()
