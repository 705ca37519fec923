"""Word similarity by WordNet's paths, and getting the data."""

import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import nltk
import numpy as np
import pytest

from repository.errors import AlphacutError
from repository.progress import Progress
from search import wordnet_data
from search.wordnet import MAX_PATH, word_similarity

WORDS = """car automobile cars truck motorcycle vehicle dog puppy wolf cat mice mouse rat doctor physician dentist
einstein physicist scientist walk ran run travel stroll big large red gun rifle weapon hotel building house""".split()  # noqa: SIM905


class Listener(Progress):
    def __init__(self):
        self.said = []

    def say(self, message):
        self.said.append(message)


def test_equals_nltk_on_the_commonest_senses(tmp_path):
    if (root := wordnet_data.installed(tmp_path)) is None:
        pytest.skip("WordNet is not installed")
    reader = wordnet_data.WordNetReader(root)
    senses = reader.commonest_senses()
    synsets = [reader.synset_from_pos_and_offset(*senses[word]) for word in WORDS]
    assert all(synset in reader.synsets(word) for word, synset in zip(WORDS, synsets, strict=True))
    expected = np.array([[a.path_similarity(b, simulate_root=False) or 0 for a in synsets] for b in synsets])
    expected[expected < 1 / (1 + MAX_PATH)] = 0
    assert set(expected.flat) == {0, 1 / 3, 1 / 2, 1}
    found = word_similarity(WORDS).toarray()
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert found[0, 1] == found[0, 2] == 1
    unknown = ["zzzqx", "予算", "car" + "s" * 40, "", "car"]
    assert word_similarity(unknown).toarray().tolist() == np.eye(5).tolist()
    assert word_similarity([]).shape == (0, 0)


def tiny_wordnet():
    files = dict.fromkeys(wordnet_data.WordNetReader._FILES, "")
    files["data.noun"] = "00000000 06 n 01 vehicle 0 000 | x\n00000035 06 n 02 car 0 auto 0 001 @ 00000000 n 0000 | x\n"
    files["index.noun"] = "auto n 1 0 1 0 00000035\ncar n 1 0 1 0 00000035\nvehicle n 1 0 1 0 00000000\n"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.mkdir("wordnet")
        for name, text in files.items():
            archive.writestr(f"wordnet/{name}", text)
    return data.getvalue()


@pytest.fixture
def replies(monkeypatch):
    """Hides every installed copy, and serves the download on loopback."""
    waiting = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = waiting.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(wordnet_data, "URL", f"http://127.0.0.1:{server.server_port}/wordnet.zip")
        monkeypatch.setattr(wordnet_data, "SYSTEM_FOLDERS", ())
        monkeypatch.setattr(nltk.data, "path", [])
        monkeypatch.delenv("WNSEARCHDIR", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield waiting
        server.shutdown()


def test_downloads_once_says_so_and_replaces_a_damaged_table(replies, home):
    replies.append((200, tiny_wordnet()))
    (home / "wordnet").mkdir()
    (home / "wordnet" / "senses-2").write_bytes(b"PK\3\4 cut short")
    listener = Listener()
    for _ in range(2):
        found = word_similarity(["cars", "auto", "vehicle"], listener)
        assert found.toarray().tolist() == [[1, 1, 0.5], [1, 1, 0.5], [0.5, 0.5, 1]]
    assert [message.split()[0] for message in listener.said] == ["Downloading", "Preparing"]


@pytest.mark.parametrize(("reply", "cause"), [((404, b""), "HTTP 404"), ((200, b"<p>Log in"), "not WordNet")])
def test_a_failed_download_names_its_cause_and_leaves_nothing(replies, home, reply, cause):
    replies.append(reply)
    with pytest.raises(AlphacutError, match=f"{cause}.*wordnet-base"):
        word_similarity(["car"])
    assert not list(home.glob("wordnet/**/*"))
