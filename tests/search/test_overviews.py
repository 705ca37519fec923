"""Large result sets: a sample shapes the groups, the others are streamed, and the result is kept."""

import itertools
import json
import random
from contextlib import closing
from dataclasses import asdict, replace

import pytest

from repository import upkeep
from repository.catalog import open_collection
from repository.progress import SILENT
from search import model, overviews
from search.exploration import explore
from search.options import Options
from search.query.lookup import look_up
from search.report import report
from tests.topics import documents, ids, text_on, topics_in


def add(path, given):
    path.write_text("".join(f"{json.dumps(asdict(document))}\n" for document in given))
    upkeep.add("default", [path], SILENT)


@pytest.fixture
def collection(tmp_path):
    add(tmp_path / "notes.jsonl", documents(2600))
    with closing(open_collection("default")) as opened:
        yield opened


def overview(collection):
    return explore(look_up(collection, "", None), Options(), collection=collection)


def test_documents_past_the_held_sample_are_streamed(collection, monkeypatch):
    for module in "result_set", "result_reader":
        monkeypatch.setattr(f"search.query.{module}.MAX_HELD", 500)
    exploration = overview(collection)
    assert not any(entry.words for entry in exploration.results.entries)
    assert [len(topics_in(exploration, group)) for group in exploration.groups] == [1, 1, 1]
    assert sum(len(group.members) for group in exploration.groups) + len(exploration.outliers) == 2600
    assert "sample" in exploration.notes[0]
    largest = exploration.groups[0]
    assert {member for child in exploration.children(largest) for member in child.members} == set(largest.members)


def test_streamed_documents_fold_only_if_they_are_the_same_throughout(tmp_path, monkeypatch):
    for module in "result_set", "result_reader":
        monkeypatch.setattr(f"search.query.{module}.MAX_HELD", 20)
    opening = text_on("solar system", random.Random(0), 80)
    given = [replace(each, title="A", text=f"{opening} {each.text}") for each in documents(50)]
    add(tmp_path / "notes.jsonl", [*given, *(replace(each, id=f"{each.id}-copy") for each in given)])
    with closing(open_collection("default")) as collection:
        exploration = overview(collection)
    names = [name.removesuffix("-copy") for name in ids(exploration, range(100))]
    assert exploration.originals.tolist() == [names.index(name) for name in names]


def test_entries_that_are_read_only_as_needed_give_the_same_report(collection, monkeypatch):
    for module in "result_set", "result_reader":
        monkeypatch.setattr(f"search.query.{module}.MAX_HELD", 500)
    read, entries = [], collection.entries
    monkeypatch.setattr(
        collection, "entries", lambda keys, words=True: read.extend(keys * (not words)) or entries(keys, words=words)
    )
    lazy = explore(look_up(collection, "", None, lazy=True), Options(), collection=collection)
    assert len(read) == 500
    assert lazy.results.entries[-1].key == lazy.results.keys[-1]
    assert report(lazy) == report(overview(collection))


def test_an_overview_is_kept_until_the_collection_changes(collection, tmp_path, monkeypatch):
    made, top_partition = [], model.top_partition
    monkeypatch.setattr(model, "top_partition", lambda *given: made.append(1) or top_partition(*given))
    first = report(overview(collection), depth=2)
    assert report(overview(collection), depth=2) == first
    assert len(made) == 1

    add(tmp_path / "more.jsonl", documents(10, seed=1))
    assert overview(collection).results.total == 2610
    assert len(made) == 2


def test_an_overview_that_is_damaged_in_any_way_is_made_again(collection):
    first = report(overview(collection))
    (path,) = collection.cache.glob("overview-*")
    file = overviews.file_for(overview(collection).reader, Options())
    whole, chance = path.read_bytes(), random.Random(0)
    places = [*range(200), *range(len(whole) - 900, len(whole)), *chance.sample(range(len(whole)), 50)]
    flipped = (whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :] for at in places)
    for damaged in itertools.chain([b"", whole[:3], whole[:1000], whole + b"\0", bytes(len(whole))], flipped):
        path.write_bytes(damaged)
        assert overviews.load(file) is None
    assert report(overview(collection)) == first
    assert overviews.load(file) is not None
