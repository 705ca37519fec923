"""`tag`, `untag` and `note`."""

import json

import pytest

from repository.catalog import writing
from repository.progress import SILENT
from tests.repository.filling import put


@pytest.fixture(autouse=True)
def documents():
    put(["fern", "fern and moss", "moss"])


def marked(alphacut, query=""):
    listed = json.loads(alphacut("search", "--list", "--json", query).stdout)["documents"]
    return {each["id"]: (each["tags"], each["note"]) for each in listed if each["tags"] or each["note"]}


def test_tags_go_on_and_off_by_id_and_by_query(alphacut):
    alphacut("tag", "To read", "moss")
    assert "1 document" in alphacut("tag", "to READ", "--query", "fern moss").stderr  # not the partial matches
    alphacut("untag", "to read", "moss")
    assert marked(alphacut, 'tag:"to read"') == marked(alphacut) == {"fern and moss": (["To read"], "")}


def test_a_note_is_written_during_an_add_and_shows_what_it_replaces(alphacut):
    with writing("default", SILENT):
        alphacut("note", "fern", "first")
    assert "first" in alphacut("note", "fern", "second", "thoughts").stderr
    assert marked(alphacut) == {"fern": ([], "second thoughts")}


@pytest.mark.parametrize(
    ("arguments", "code"), [(["x", "fern", "yew"], 1), (["x"], 2), (['a"b', "fern"], 2), (["x", "-q", "mosss"], 2)]
)
def test_a_mistake_changes_nothing(alphacut, arguments, code):
    alphacut("tag", *arguments, code=code)
    assert marked(alphacut) == {}
