"""Search and groups by meaning, with the real model. Each test runs on both kinds of collection."""

import re

import pytest

from repository.documents import Document
from repository.progress import SILENT
from search.embeddings.upkeep import embed
from search.exploration import explore
from search.options import Options, Similarity
from search.query.lookup import look_up
from search.query.result_reader import ResultReader
from search.query.result_snippets import snippets_of
from tests.repository.filling import put
from tests.search.embeddings.notes import DOCUMENTS, NOTES, QUESTION, ids


@pytest.fixture
def notes(collection, model):
    put(DOCUMENTS)
    embed("default", SILENT)
    return collection


def test_finds_documents_that_share_no_word_as_partial_matches(notes):
    results = look_up(notes, QUESTION, None)
    assert results.entries[0].id.startswith("gc")
    assert {entry.id for entry in results.entries} == {"gc-1", "gc-2", "gc-3", "sale"}
    assert (results.total, results.corrected, results.lacks(0)[:2]) == (0, None, ("reclaiming", "heap"))


def test_a_hit_by_meaning_alone_shows_its_nearest_sentence(notes):
    baking = " ".join(NOTES[name] for name in NOTES if name.startswith("food"))
    illness = " ".join(NOTES[name] for name in NOTES if name.startswith("ill"))
    put([Document("long", "", "\f".join([f"{baking} " * 7, f"{illness} " * 30, baking]))])
    embed("default", SILENT)
    results = look_up(notes, "doctor", None)
    [snippet] = snippets_of(ResultReader(results, notes), [[entry.id for entry in results.entries].index("long")])
    assert re.search("physician|surgeon", snippet.text)
    assert snippet.place == "page 2"


def test_conditions_bind_and_exact_stays_exact(notes):
    assert ids(notes, f"{QUESTION} shelf:2") == ["gc-2"]
    assert set(ids(notes, f"{QUESTION} -garbage -rent")) == {"gc-2"}
    assert ids(notes, f'{QUESTION} "live objects"') == ["gc-3"]
    assert ids(notes, "doctor AND hospital") == ids(notes, '"doctor"') == ids(notes, "doctor", exact=True) == []
    assert "ill-1" in ids(notes, "doctor")


@pytest.mark.parametrize("query", ["xqzt wvblk", "asdfghjkl", "48213", "volcanic eruption on Jupiter", "火山"])
def test_nonsense_and_other_subjects_find_nothing(notes, query):
    assert ids(notes, query) == []


def test_full_matches_come_first_and_a_limit_only_cuts_the_list(notes):
    put([f"Day {number}: we drove to the coast and the doctor came too." for number in range(25)])
    embed("default", SILENT)
    results = look_up(notes, "doctor", None)
    assert results.total == results.full_count == 25
    assert list(results.scores) == sorted(results.scores, reverse=True)
    assert "ill-3" in [entry.id for entry in results.entries[25:]]
    assert ids(notes, "doctor", 7) == ids(notes, "doctor")[:7]


def test_a_passage_deep_in_a_long_document_is_found(notes):
    filler = " ".join(f"Train {number} leaves platform {number % 9} after the express." for number in range(400))
    stars = "Astronomers pointed the telescope at a distant galaxy and measured the light of its stars. " * 8
    put([Document("long", "Timetable", f"{filler} {stars} {filler[:3000]}")])
    embed("default", SILENT)
    assert ids(notes, "stargazing with an observatory instrument") == ["long"]


def test_documents_without_vectors_are_found_by_words_and_counted(notes):
    put(["Fresh garbage"])
    results = look_up(notes, "garbage", None)
    assert results.total == 3 and "1 document without vectors" in results.notes[0]


def test_groups_use_the_vectors_unless_told_not_to(notes):
    def groups(**options):
        found = explore(results := look_up(notes, "-rent", None), Options(**options), collection=notes)
        return sorted(sorted(results.entries[member].id for member in group.members) for group in found.groups)

    subjects = [[name for name in NOTES if name.startswith(subject)] for subject in ("food", "gc", "ill")]
    assert groups() == groups(similarity=Similarity.EMBEDDING) == subjects != groups(similarity=Similarity.LEXICAL)
