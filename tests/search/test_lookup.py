"""What a look-up says when nothing matches."""

from contextlib import closing

import pytest

from repository.catalog import open_collection, writing
from repository.progress import SILENT
from search.query.lookup import look_up
from tests.repository.filling import put


def notes(text, **options):
    with closing(open_collection("default", create=True)) as collection:
        return look_up(collection, text, 10, **options).notes


def test_an_empty_collection_says_how_to_fill_it():
    assert "alphacut add" in notes("fern")[0]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("memroy", "memory"),
        ("nemory barier", "memory barrier"),
        ("alocattion", "allocation"),
        ('"memory barier" AND type:text', '"memory barrier" AND type:text'),
    ],
)
def test_did_you_mean(text, meant):
    put(["memory barrier", "allocation"])
    assert notes(text, exact=True)[0].endswith(f"Did you mean: {meant}")


def test_no_suggestion_that_would_find_nothing():
    put(["memory", "allocation", "barrier", "fern", "moss"])
    with writing("default", SILENT) as writer:
        writer.delete(["barrier"])
    for text in ("memroy allocation", "barier", "zzzzzz"):
        assert notes(text, exact=True) == (f"No document matches {text}.",)


def test_a_match_has_no_note():
    put(["memory"])
    assert notes("memory") == notes("mem", prefix_last=True) == ()
