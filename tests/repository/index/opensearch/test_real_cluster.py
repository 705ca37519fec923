"""What only a cluster does: sharing, refusing documents, limiting queries, and missing shards."""

import json
import random
import subprocess
from contextlib import closing

import pytest

from repository import catalog, upkeep
from repository.documents import Document, Zone
from repository.errors import AlphacutError, CollectionGone, UsageError
from repository.index.opensearch.terms import SHORT_WORD
from repository.progress import SILENT
from repository.queries import EVERYTHING, And, Maybe, Or, Phrase
from repository.store.manifest import Item, Source
from tests.repository.cluster import URLS, ask, connect
from tests.repository.filling import found, put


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
    put([Document("odd", "", "fern", language="x" * 40_000), Document("fine", "", "fern")])
    status = upkeep.status("default")
    assert (status.documents, status.sources[0][1], found("fern")) == (1, 1, ["fine"])
    assert "OpenSearch refused odd" in status.skipped[0].reason


def test_a_write_that_the_manifest_never_learnt_of_is_taken_back(index):
    connect(index)
    with pytest.raises(KeyboardInterrupt), catalog.writing("default", SILENT) as writer:
        writer.manifest.save(Source("test", "saved"))
        documents = [Document("a", "", "fern")]
        writer.store.put(
            [Item("a", documents=documents)], [each.uid for each in documents], writer.store.prepare(documents)
        )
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


def test_any_number_of_fields_leaves_the_mapping_as_it_was(index):
    connect(index)
    before = ask("GET", f"{index}/_mapping")
    put([Document(str(n), "", "fern", fields={f"column_{n}": (f"value {n}",)}) for n in range(1500)])
    assert ask("GET", f"{index}/_mapping") == before
    with closing(catalog.open_collection("default")) as collection:
        assert collection.facet(EVERYTHING, "column_1") == {"value 1": 1}
        assert len(collection.field_names()) > 1500


def test_a_facet_has_all_its_values_past_one_page(index, monkeypatch):
    monkeypatch.setattr("repository.index.opensearch.cluster.PAGE_SIZE", 3)
    connect(index)
    names = [f'caf\udce9 "{n}"\\' for n in range(10)]
    put([Document(name, "", "fern") for name in names])
    with closing(catalog.open_collection("default")) as collection:
        assert collection.facet(EVERYTHING, "id") == dict.fromkeys(names, 1)


def test_long_words_and_their_long_prefixes_are_told_apart(index):
    connect(index)
    start = "𐐨" * 120
    put([Document(end, "", f"the {start}{end}") for end in ("ax", "ay", "b")])
    assert found(f"{start}ax") == found(f'"the {start}ax"') == ["ax"]
    assert sorted(found(f"{start}a*")) == sorted(found(f'"the {start}a"*')) == ["ax", "ay"]
    assert len(found(f"{start[:SHORT_WORD]}*")) == len(found(f"{start[: SHORT_WORD + 1]}*")) == 3


@pytest.mark.parametrize("phrase", [Phrase(("fern",)), Phrase(("fern", "moss")), Phrase(("fern",), prefix=True)])
def test_a_hit_counts_by_its_zone(index, phrase):
    connect(index)
    text = "fern moss" + " yew" * 20
    zoned = [Document(kind, "", text, zones=(Zone(0, 9, kind),)) for kind in ("heading", "quoted", "boilerplate")]
    put([*zoned, Document("body", "", text), Document("other", "", "oak")])
    with closing(catalog.open_collection("default")) as collection:
        keys = collection.match(phrase, None).keys
        assert [entry.id for entry in collection.entries(keys)] == ["heading", "body", "quoted", "boilerplate"]


def test_optional_parts_give_way_to_the_clusters_limit_and_required_ones_are_refused(index):
    connect(index)
    put([Document("plain", "", "fern"), Document("better", "", "fern word0")])
    words = [Phrase((f"word{n}",)) for n in range(1100)]
    with closing(catalog.open_collection("default")) as collection:
        keys = collection.match(And((Phrase(("fern",)), *map(Maybe, words))), None).keys
        assert [entry.id for entry in collection.entries(keys)] == ["better", "plain"]
        assert collection.document_frequencies([word.words[0] for word in words]) == [1] + [0] * 1099
        with pytest.raises(UsageError, match="more words than"):
            collection.match(Or(tuple(words)), None)


def test_a_removed_document_leaves_nothing_in_any_machines_cache_nor_in_suggestions(index):
    for machine in ("here", "there"):
        connect(index, machine)
    put(["xylophone", "fern"], "here")
    cached = []
    for machine in ("here", "there"):
        with closing(catalog.open_collection(machine)) as collection:
            cached.append(collection.cache / "overview")
            cached[-1].write_text("xylophone")
            assert collection.suggest("xylophome") == "xylophone"
    assert found("fern", "there")
    assert all(file.exists() for file in cached)
    with catalog.writing("here", SILENT) as writer:
        writer.delete(["xylophone"])
    assert not cached[0].exists()
    with closing(catalog.open_collection("there")) as collection:
        assert collection.suggest("xylophome") is None
    assert not cached[1].exists()


def test_an_open_collection_notices_that_it_was_deleted(index):
    connect(index)
    with closing(catalog.open_collection("default")) as collection:
        catalog.delete_collection("default")
        put(["fern"])
        with pytest.raises(CollectionGone):
            collection.match(EVERYTHING, 1)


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
