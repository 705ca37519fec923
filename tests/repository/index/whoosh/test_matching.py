"""The local index gives the right matches, in an order that its history does not affect."""

import random
from contextlib import closing
from dataclasses import replace

import pytest

from repository.analysis import analyser
from repository.catalog import open_collection, writing
from repository.documents import Document
from repository.index.whoosh import arrays, postings, segments
from repository.progress import SILENT
from repository.queries import EVERYTHING, And, Filter, Or, Phrase
from tests.repository.filling import found, put
from tests.repository.oracle import matches, random_document, random_query


def ranked(collection, query, limit=None):
    best = collection.match(query, limit)
    return [(entry.id, score) for entry, score in zip(collection.entries(best.keys), best.scores, strict=True)]


@pytest.mark.parametrize("seed", range(2))
def test_random_queries_agree_with_brute_force_whatever_the_history(seed, monkeypatch):
    monkeypatch.setattr(segments, "FULL", 3000)
    monkeypatch.setattr(arrays, "_CHUNK", 100)
    chance, held = random.Random(seed), {}
    for _ in range(14):
        batch = [random_document(chance, f"d{n}") for n in chance.sample(range(120), chance.randint(1, 25))]
        put(batch)
        held |= {document.id: document for document in batch}
        with writing("default", SILENT) as writer:
            writer.delete([held.pop(name).id for name in chance.sample(sorted(held), len(held) // 12)])
    put(held.values(), "fresh")

    telling = 0
    with closing(open_collection("default")) as worn, closing(open_collection("fresh")) as fresh:
        for _ in range(200):
            query = random_query(chance, list(held.values()))
            whole = ranked(worn, query)
            assert {name for name, _ in whole} == {name for name in held if matches(query, held[name])}, query
            assert whole == ranked(fresh, query)
            assert ranked(worn, query, 10) == whole[:10]
            assert worn.match(query, 10).total == len(whole)
            telling += 0 < len(whole) < len(held)
        drawn = [[entry.id for entry in c.entries(c.sample(EVERYTHING, 20, 7))] for c in (worn, fresh)]
        assert drawn[0] == drawn[1]
        assert len(set(drawn[0])) == 20
        assert worn.sample(EVERYTHING, 20, 7) != worn.sample(EVERYTHING, 20, 8)
    assert telling > 100


@pytest.mark.parametrize("query", ["fern ANDNOT moss", "fern NOT moss", "fern -moss", "fern AND NOT moss"])
def test_negation(query):
    put(["moss", "fern moss", "fern"])
    assert found(query) == ["fern"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("C++", ["C++ R IT vitamin D"]),
        ("C", ["only C"]),
        ("R", ["C++ R IT vitamin D"]),
        ("vitamin D", ["C++ R IT vitamin D"]),
        ("profit", ["proﬁt"]),
        ("cafe", ["cafe\u0301", "café"]),
        ("café", ["cafe\u0301", "café"]),
        ("予算", ["大阪市の予算案"]),
        ("算予", []),
        ("running*", ["running"]),
        ("run", ["running", "runs"]),
        ('"to be or not to be"', ["to be, or not to be"]),
        ('"be to"', []),
        ('"only runs*"', []),
        ('"to buckeroo"', []),
        ("plumless", ["plumless", "to plumless"]),  # it has the CRC-32 of "buckeroo"
    ],
)
def test_awkward_words(query, expected):
    texts = "C++ R IT vitamin D|only C|proﬁt|café|cafe\u0301|大阪市の予算案|running|runs|to be, or not to be"
    put([*texts.split("|"), "plumless", "buckeroo", "to plumless"])
    assert sorted(found(query)) == sorted(expected)


def test_one_query_finds_the_inflections_of_each_language():
    put(
        [
            Document("es", "", "Las canciones de los niños se cantan en las escuelas de la ciudad."),
            Document("ca", "", "Les xarxes de la ciutat són les més ràpides que hi ha en aquest país."),
            Document("en", "", "The networks of the city are faster than they were."),
        ]
    )
    assert [found(word) for word in ("canción", "xarxa", "network", "lang:ca")] == [["es"], ["ca"], ["en"], ["ca"]]


def test_titles_frequency_and_rarity_raise_the_rank():
    filler = "stone wall garden path "
    put(
        [
            Document("once", "Plants", f"fern {filler * 3}"),
            Document("often", "Plants", f"fern fern fern {filler * 3}"),
            Document("titled", "Fern", f"fern fern fern {filler * 3}"),
            Document("rare", "Plants", f"orchid {filler * 3}"),
        ]
    )
    assert found("fern") == ["titled", "often", "once"]
    assert found("fern OR orchid")[0] == "rare"


def test_a_phrase_does_not_run_from_the_title_into_the_text():
    put([Document("apart", "Spin", "lock"), Document("together", "", "spin_lock()")])
    assert found('"spin lock"') == ["together"]


def test_a_long_document_is_indexed_as_if_in_one_piece(monkeypatch):
    chance = random.Random(0)
    texts = ["\n".join(random_document(chance, "").text for _ in range(20)) for _ in range(5)]
    documents = [replace(random_document(chance, str(n)), text=text) for n, text in enumerate(texts)]
    put(documents, "whole")
    monkeypatch.setattr(analyser, "BATCH_CHARACTERS", 200)
    put(documents, "pieces")
    with closing(open_collection("whole")) as whole, closing(open_collection("pieces")) as pieces:
        for query in (random_query(chance, documents) for _ in range(50)):
            assert ranked(whole, query) == ranked(pieces, query)


def test_an_open_collection_sees_changes_and_removed_documents_come_back_empty():
    put(["fern", "moss"])
    with closing(open_collection("default")) as collection:
        keys, revision = collection.match(EVERYTHING, None).keys, collection.revision()
        with writing("default", SILENT):
            assert collection.revision() == revision
        with writing("default", SILENT) as writer:
            writer.delete(["fern"])
        assert collection.revision() != revision
        assert collection.match(EVERYTHING, None).total == 1
        assert [entry.id for entry in collection.entries(keys)] == ["moss"]
        assert sorted(document.text for document in collection.documents(keys)) == ["", "moss"]


def test_documents_without_words_are_kept():
    put([Document("blank", "", "")])
    assert found("") == found("-fern") == ["blank"]
    assert found("fern*") == []


def test_many_values_are_filtered_as_each_is_alone():
    chance = random.Random(0)

    def text(most):
        return "".join(
            chance.choices(["a", "B", "é", "E", " ", "/", "\\", "%20", "[", "*", "?"], k=chance.randint(1, most))
        )

    values = [text(8) for _ in range(200)]
    for condition in (Filter("path", text(2)) for _ in range(100)):
        assert condition.holds_for_each(values) == list(map(condition.holds, values)), condition


def test_a_phrase_first_asked_of_few_documents_is_then_found_in_all():
    put(["spin lock held", "spin lock"])
    phrase = Phrase(("spin", "lock"))
    with closing(open_collection("default")) as collection:
        assert [collection.count(query) for query in (And((Phrase(("held",)), phrase)), phrase)] == [1, 2]


def test_more_words_than_are_read_at_once_or_kept_all_count(monkeypatch):
    monkeypatch.setattr(postings, "_MAX_KEPT_BYTES", 1000)
    words = [f"w{number}x" for number in range(300)]
    put(words)
    with closing(open_collection("default")) as collection:
        assert collection.document_frequencies([*words, "fern"]) == [1] * 300 + [0]
        assert all(collection.match(Or(tuple(Phrase((word,)) for word in words)), None).scores)
        assert collection.count(Or(tuple(Phrase((word,)) for word in words))) == 300
