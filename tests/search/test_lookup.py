"""Queries as people type them: what is forgiven, what binds, and what is said."""

from contextlib import closing

import pytest

from repository.catalog import open_collection, writing
from repository.documents import Document, Zone
from repository.progress import SILENT
from search.query.lookup import look_up
from tests.repository.filling import put

pytestmark = pytest.mark.usefixtures("either_index")


def answer(text, limit=100, **options):
    with closing(open_collection("default")) as collection:
        return look_up(collection, text, limit, **options)


def found(text, limit=100, **options):
    """Each hit's id, with the words that it lacks."""
    results = answer(text, limit, **options)
    return {entry.id: results.lacks(index) for index, entry in enumerate(results.entries)}


def test_partial_matches_follow_and_say_what_they_lack():
    put(["the pump was very loud in the old cellar", "pump pump", "why is my tea cold"])
    results = answer("Why is my pump LOUD?")
    assert (results.total, results.count_text(), results.notes) == (1, "1 document and 1 partial match", ())
    assert list(found("Why is my pump LOUD?").values()) == [(), ("LOUD",)]
    assert results.scores == sorted(results.scores, reverse=True)
    assert results.subset([1]).count_text() == "1 partial match"
    assert found("why is my pump loud", exact=True) == {}


@pytest.mark.parametrize(
    "query", ["heat AND pump", '"heat pump"', "title:heat pump", "heat pump type:pdf", "(heat pump) AND sink"]
)
def test_what_is_written_out_binds(query):
    put(["heat sink", "water pump"])
    assert found(query) == {}


def test_partial_matches_keep_to_the_conditions():
    put(["heat sink", "water pump", "heat wave"])
    assert found("heat pump -sink -water") == {"heat wave": ("pump",)}
    assert found('"heat sink" pump') == {"heat sink": ("pump",)}


@pytest.mark.parametrize(("full", "listed"), [(0, 20), (3, 10), (19, 24), (20, 20)])
def test_weak_partial_matches_are_few(full, listed):
    put([f"rare common {n}" for n in range(full)] + [f"common {n}" for n in range(100)])
    assert len(answer("rare common")) == listed
    assert len(answer("rare common", limit=4)) == 4


@pytest.mark.parametrize(
    ("query", "total"),
    [
        ("the vitamin", 2),
        ("vitamin D", 1),
        ("IT vitamin", 0),
        ("vitamin -d", 1),
        ("what's Ann's vitamin", 1),
        ("to be", 0),
    ],
)
def test_which_words_are_stop_words(query, total):
    put(["vitamin D", "vitamin C, says Ann"])
    assert answer(query).total == total


def test_a_question_without_spaces_is_split_unless_a_document_has_it_whole():
    put(
        [
            Document(str(n), "", text, language="ja")
            for n, text in enumerate(["大阪の予算案", "予算は大阪で", "東京の予算"])
        ]
    )
    assert found("大阪の予算") == {"0": ()}
    assert found("大阪の予算はどれですか") == {"0": (), "1": (), "2": ("大阪",)}


def test_stop_words_are_those_of_the_collection_s_languages():
    put([Document("es", "", "Bomba solar", language="es"), "die casting", "casting vote"])
    assert answer("una bomba para la solar").total == answer("die casting").total == 1


@pytest.mark.parametrize(
    ("text", "meant"),
    [("memroy", "memory"), ("the memary barier -memroy", "the memory barrier -memroy"), ("alocattion", "allocation")],
)
def test_a_slip_is_corrected_and_said_so(text, meant):
    put(["memory barrier", "allocation"])
    results = answer(text)
    assert (results.corrected, results.total, results.notes) == (meant, 1, (f"Corrected to: {meant}",))
    assert answer(text, exact=True).corrected is None


@pytest.mark.parametrize("text", ["slow", "shows", "barr*", "os.memroy", "memory2", '"memroy"'])
def test_what_is_not_corrected(text):
    put(["show memory barrier", "os.memory"])
    assert answer(text).corrected is None


def test_a_word_that_the_collection_all_but_lacks_is_corrected_and_still_found():
    put(["one comit", "a comet", *(f"commit {n}" for n in range(40))])
    assert (answer("comit").corrected, answer("comit").total) == ("commit", 41)
    assert "one comit" in found("comit")
    assert answer("comet").corrected is None


def test_the_word_being_typed_is_corrected_only_if_it_starts_none():
    put(["memory", "memo"])
    assert answer("memor", prefix_last=True).notes == ()
    assert answer("memroy", prefix_last=True).corrected == "memory"


def test_when_nothing_matches():
    put([])
    assert "alphacut add" in answer("fern").notes[0]
    put(["memory barrier", "allocation", "fern"])
    assert answer('"memory barier" type:text').notes[0].endswith('Did you mean: "memory barrier" type:text')
    assert answer('memory "fern_pkey"').notes[0].endswith("Try it without the quotes.")
    with writing("default", SILENT) as writer:
        writer.delete(["allocation"])
    for text in ('"...moss"', '"memroy fern"', "alocation", "zzzzzz"):
        assert answer(text).notes == (f"No document matches {text}.",)


def test_an_exclusion_that_documents_write_just_so_is_text():
    put(["Run rm -rf build", "NOT NULL constraint failed", "a lock file", "a lock"])
    assert found("rm -rf") == {"Run rm -rf build": ()}
    assert "rm -rf is taken as text" in answer("rm -rf").notes[0]
    assert answer("NOT NULL constraint").total == 1
    assert found("rm NOT rf") == {}
    assert found("lock -file") == {"a lock": ()}


def test_a_field_filters_and_an_unknown_one_is_text():
    put([Document("a", "", "fern", fields={"last_name": ("Roe",)}), "colour green fern"])
    assert found("fern Last-Name:roe") == {"a": ()}
    assert found("colour:green") == {"colour green fern": ()}
    assert "field named colour" in answer("colour:green").notes[0]
    assert "field" not in answer("colour: green https://a.test std::fern").notes[0]


def test_matches_in_boilerplate_come_last_and_do_not_swamp():
    footed = [
        Document(f"f{n}", "", f"text {n}. fern fern club", zones=(Zone(7, 99, "boilerplate"),)) for n in range(40)
    ]
    put([*footed, "fern" + " filler" * 200])
    assert next(iter(found("fern"))).startswith("fern filler")
    assert (len(answer("fern")), answer("fern").total) == (20, 41)
    assert "21" in answer("fern").notes[0]
    assert len(answer("fern", complete=True)) == len(answer("fern", None)) == len(answer("club")) + 1 == 41


@pytest.mark.parametrize("limit", range(1, 8))
def test_by_date_the_limit_keeps_the_newest(limit):
    dates = ["2024-01-02", "", "2023-05-05", "2024-01-02", "2025-01-01", "2020-01-01"]
    put([Document(str(n), "", "fern " * (n + 1), date=date) for n, date in enumerate(dates)])
    results = answer("fern", limit, sort="date")
    assert ([entry.date for entry in results.entries], results.total) == (sorted(dates, reverse=True)[:limit], 6)
