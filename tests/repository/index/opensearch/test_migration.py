"""An index that release 1 wrote, restored from a dump of it, with its sources gone."""

import json
import subprocess
from contextlib import closing

import pytest

from repository import catalog, upkeep
from repository.analysis.analyser import analysed_words
from repository.documents import Document
from repository.errors import AlphacutError
from repository.progress import Progress
from repository.queries import EVERYTHING
from repository.store.manifest import Item, Source
from tests.repository.cluster import RELEASE_1, URLS, ask, connect, restore_release_1
from tests.repository.filling import Heard, found


@pytest.fixture
def old(index):
    restore_release_1(index)
    connect(index)
    return index


@pytest.fixture
def one_at_a_time(monkeypatch):
    monkeypatch.setattr("repository.index.opensearch.migration._BATCH_CHARACTERS", 1)


class Meanwhile(Progress):
    """Does something once, after the first batch."""

    def __init__(self, action):
        self.actions = [action]

    def step(self, task, done, total):
        while self.actions:
            self.actions.pop()()


def documents(progress):
    with closing(catalog.open_collection("default", progress=progress)) as collection:
        keys = collection.match(EVERYTHING, None).keys
        stored = collection.documents(keys)
        assert collection.words(keys) == analysed_words(stored)[1]
    return stored


def texts():
    return sorted(record["text"] for record in RELEASE_1["documents"].values())


def test_it_opens_whole_and_is_upgraded_once(old):
    exported = sorted(upkeep.export("default"))
    stored = documents(heard := Heard())
    assert sorted(document.text for document in stored) == texts()
    assert sorted(upkeep.export("default")) == exported
    assert b"secret" not in b"".join(exported) + json.dumps(ask("GET", f"{old}/_search")).encode()
    assert found("xarxa lang:ca") == ["/tmp/notes/xarxes d'hivern.html"]
    assert found("header type:email") == ["/tmp/notes/moss.eml"]
    assert found("site:example.org") == ["1"]
    assert documents(heard) == stored
    assert len(heard.messages) == 1


def test_one_that_is_stopped_midway_is_finished_by_the_next(old, one_at_a_time):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        documents(Meanwhile(stop))
    assert sorted(document.text for document in documents(Heard())) == texts()


def test_what_another_machine_deletes_meanwhile_stays_deleted(old, one_at_a_time):
    def delete_all():
        for record_id in RELEASE_1["documents"]:
            ask("DELETE", f"{old}/_doc/{record_id}")

    assert documents(Meanwhile(delete_all)) == []


def test_several_machines_upgrade_it_at_once(old, command):
    connect(old, "there")
    searches = [[*command, "search", "moss", "--json", "-c", name] for name in ("default", "there")]
    running = [subprocess.Popen(search, stdout=subprocess.PIPE) for search in searches]
    assert [json.loads(process.communicate(timeout=120)[0])["total"] for process in running] == [2, 2]
    assert upkeep.status("default").documents == len(texts())


def test_what_a_running_release_1_still_adds_is_found_too(old):
    with closing(catalog.open_collection("default")) as collection:
        before = collection.match(EVERYTHING, None).total
        ask("PUT", f"{old}/_doc/late?refresh=true", next(iter(RELEASE_1["documents"].values())))
        assert len(collection.entries(collection.match(EVERYTHING, None).keys)) == before + 1


def test_its_own_machine_still_owns_its_documents_and_knows_their_marks(old):
    folder = catalog.existing_folder("default")
    (folder / "opensearch.json").write_text(json.dumps({**RELEASE_1["link"], "index": old, "urls": URLS}))
    with catalog.inspecting("default") as (manifest, _):
        manifest.save(Source("trees", "saved"))
        manifest.record(["trees"], [Item("/tmp/notes/trees.jsonl", documents=[Document("1", "", "")])])
    with closing(catalog.open_collection("default")) as collection:
        uids = [entry.uid for entry in collection.entries(collection.match(EVERYTHING, None).keys)]
        assert len(collection.marks.tag("read", uids)) == len(texts())
    assert catalog.marked_count("default", "trees") == 2
    with catalog.writing("default", Heard()) as writer:
        writer.remove("trees")
    assert len(documents(Heard())) == catalog.marked_count("default") == len(texts()) - 2


def test_one_that_cannot_be_written_says_who_can_upgrade_it(old):
    ask("PUT", f"{old}/_settings", {"index.blocks.write": True})
    with pytest.raises(AlphacutError, match="until a user who may write"):
        found("moss")
    assert len(list(upkeep.export("default"))) == len(texts())
