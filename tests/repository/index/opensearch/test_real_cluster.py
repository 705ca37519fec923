"""What only a cluster does: sharing, indexes that alphacut did not create, and missing shards."""

import json
import random
import subprocess
from contextlib import closing

import pytest

from repository import catalog, upkeep
from repository.documents import Document
from repository.errors import AlphacutError, UsageError
from repository.progress import SILENT
from repository.queries import EVERYTHING
from repository.store.manifest import Item, Source
from search.query.lookup import look_up
from tests.repository.cluster import URLS, ask, connect, unused_index
from tests.repository.filling import found, put


@pytest.fixture
def index():
    with unused_index() as name:
        yield name


def test_machines_add_at_once_and_each_removes_only_its_own(index, tmp_path, command, alphacut):
    folder = tmp_path / "notes"
    folder.mkdir()
    for number in range(50):
        (folder / f"{number}.txt").write_text(f"fern number {number}")
    for machine, verb in (("here", "Created"), ("there", "Joined")):
        assert verb in alphacut("connect", *URLS, "--index", index, "-c", machine).stderr
    adding = [subprocess.Popen([*command, "add", folder, "-c", machine]) for machine in ("here", "there")]
    assert [process.wait(120) for process in adding] == [0, 0]
    assert len(set(found("fern", "here"))) == 100
    alphacut("remove", folder, "-c", "here")
    assert json.loads(alphacut("search", "fern", "--json", "-c", "here").stdout)["total"] == 50
    assert "stays in OpenSearch" in alphacut("delete", "there", "--yes").stderr
    assert len(found("fern", "here")) == 50


def test_a_document_that_the_cluster_refuses_is_listed_and_the_rest_are_saved(index):
    connect(index)
    put([Document("odd", "", "fern", type="x" * 40_000), Document("fine", "", "fern")])
    status = upkeep.status("default")
    assert (status.documents, status.sources[0][1], found("fern")) == (1, 1, ["fine"])
    assert "OpenSearch refused odd" in status.skipped[0].reason


def test_a_write_that_the_ledger_never_learnt_of_is_taken_back(index):
    connect(index)
    with pytest.raises(KeyboardInterrupt), catalog.writing("default", SILENT) as writer:
        writer.manifest.save(Source("test", "saved"))
        documents = [Document("a", "", "fern")]
        writer.store.put([Item("a", documents=documents)], writer.store.prepare(documents))
        assert writer.store.count() == 1
        raise KeyboardInterrupt
    assert upkeep.update("default", SILENT).documents == 0


def test_an_index_that_took_the_name_since_is_left_alone(index):
    connect(index)
    with pytest.raises(AlphacutError), catalog.writing("default", SILENT) as writer:
        writer.manifest.save(Source("test", "saved"))
        ask("DELETE", index)
        ask("PUT", index)
        writer.put("test", [Item("a", documents=[Document("a", "", "fern")])])
    with pytest.raises(AlphacutError, match="no longer the one"):
        put(["fern"])
    assert [each["docs.count"] for each in ask("GET", f"_cat/indices/{index}*?format=json")] == ["0"]


def test_a_newer_format_is_refused(index):
    connect(index)
    ask("PUT", f"{index}/_mapping", {"_meta": {"alphacut": {"format": 99}}})
    with pytest.raises(AlphacutError, match="format 99"):
        found("fern")


def test_a_collection_with_documents_is_not_pointed_elsewhere(index):
    put(["fern"])
    with pytest.raises(AlphacutError, match="export and add"):
        connect(index)
    assert found("fern") == ["fern"]
    assert ask("GET", index)["status"] == 404


def test_a_missing_shard_gives_no_partial_answer(index):
    settings = {
        "number_of_shards": len(URLS) + 1,
        "number_of_replicas": 0,
        "routing.allocation.total_shards_per_node": 1,
    }
    mappings = {"properties": {"body": {"type": "text"}}}
    ask("PUT", index, {"mappings": mappings})
    connect(index, text_field="body")
    ask("DELETE", index)
    ask("PUT", f"{index}?timeout=1s", {"settings": settings, "mappings": mappings})
    for failing in (lambda: found("fern"), lambda: upkeep.status("default"), lambda: list(upkeep.export("default"))):
        with pytest.raises(AlphacutError, match="shards"):
            failing()


@pytest.fixture
def theirs(index):
    rows = [
        ("Spin locks", "call spin_lock first", "https://docs.example.org/kernel/a"),
        ("Cançó", ["un café amb llet", "la Straße"], "https://example.com/b"),
        ("Plain", "a cafe with locks", "https://example.com/kernel"),
    ]
    for number, (title, text, url) in enumerate(rows):
        ask("PUT", f"{index}/_doc/{number}?refresh=true", {"head": title, "page": {"body": text}, "link": url})
    return index


def test_an_index_of_the_users_is_explored_and_never_changed(theirs, tmp_path):
    def state():
        return ask("GET", theirs), ask("GET", f"{theirs}/_search?seq_no_primary_term=true")["hits"]

    before = state()
    with pytest.raises(AlphacutError, match="did not create"):
        connect(theirs)
    with pytest.raises(AlphacutError, match=r"no field body\. It has: .*page\.body"):
        connect(theirs, text_field="body")
    connect(theirs, text_field="page.body", title_field="head", url_field="link")
    answers = {
        "locks": ["0", "2"],
        "café": ["1", "2"],
        '"café amb" strasse title:cançó': ["1"],
        '"un caf"*': ["1"],
        "spin_lock": ["0"],
        "caf* -llet": ["2"],
        "site:example.org": ["0"],
        "site:example.com/kernel": ["2"],
        "path:KERNEL": ["0", "2"],
    }
    assert {query: sorted(found(query)) for query in answers} == answers
    assert found("locks")[0] == "0"
    with closing(catalog.open_collection("default")) as collection:
        results = look_up(collection, "llet", None)
        assert results.entries[0].words
        [document] = results.documents([0])
        assert (document.title, document.text) == ("Cançó", "un café amb llet\nla Straße")
        assert len(collection.sample(EVERYTHING, 2, 1)) == 2
        assert look_up(collection, "frist", None).notes[0].endswith("Did you mean: first")
    with pytest.raises(UsageError, match="no types, languages or dates"):
        found("type:pdf")
    (tmp_path / "a.txt").write_text("fern")
    for change in (lambda: upkeep.add("default", [tmp_path], SILENT), lambda: upkeep.rebuild("default", SILENT)):
        with pytest.raises(AlphacutError, match="read-only"):
            change()
    assert upkeep.status("default").documents == len(list(upkeep.export("default"))) == 3
    catalog.delete_collection("default")
    assert state() == before


def test_the_same_matches_fall_into_the_same_groups_as_in_the_embedded_index(index, alphacut):
    chance = random.Random(4)
    topics = ["fern moss lichen spore forest", "kernel driver thread mutex module", "violin sonata tempo chord opera"]
    documents = [Document(str(n), "", " ".join(chance.choices(topics[n % 3].split(), k=12))) for n in range(60)]
    connect(index, "remote")

    def groups(name):
        put(documents, name)
        printed = json.loads(alphacut("search", "--json", "-c", name).stdout)["groups"]
        return sorted((group["label"], sorted(member["id"] for member in group["members"])) for group in printed)

    remote = groups("remote")
    assert len(remote) >= 3
    assert remote == groups("embedded")
