"""Counts of a field's values, and narrowing to one."""

from contextlib import closing

import pytest

from repository.catalog import open_collection
from repository.documents import Document
from repository.errors import UsageError
from search.facets import Facet, facet_names
from search.query.lookup import look_up
from search.query.result_reader import ResultReader
from search.query.result_set import results_of_documents
from tests.repository.filling import put
from tests.search.mailbox import ANN, BO, MESSAGES

pytestmark = pytest.mark.usefixtures("either_index")

KINDS = ["sport", "transport", 'the "big" (one)', "sport"]
RECORDS = [
    Document(f"r{n}", "", f"cables {n}", f"https://{'www.' * n}a.test/", fields={"kind": (kind,)})
    for n, kind in enumerate(KINDS)
]


@pytest.fixture
def collection():
    put(MESSAGES + RECORDS)
    with closing(open_collection("default")) as opened:
        opened.marks.tag("to read", [entry.uid for entry in look_up(opened, "bridge", 3).entries])
        yield opened


def facet(collection, query, name, limit=None):
    return Facet(ResultReader(look_up(collection, query, limit), collection), name)


@pytest.mark.parametrize("limit", [1, None])
def test_counts_are_over_all_the_matches(collection, limit):
    assert facet(collection, "cables", "from", limit).counts() == [(BO, 3), (ANN, 2)]
    assert facet(collection, "cables", "year", limit).counts() == [("2024", 5), ("2023", 1)]


def test_a_person_is_found_under_every_spelling(collection):
    assert {entry.id for entry in look_up(collection, "from:ann@work.test", None).entries} == {
        "first",
        "late",
        "namesake",
    }


@pytest.mark.parametrize("query", ["", "cables", "soup OR bridge OR 1"])
def test_narrowing_to_a_value_finds_as_many_as_were_counted(collection, query):
    names = facet_names(ResultReader(look_up(collection, query, None), collection))
    assert {"author", "month", "type", "folder", "site", "kind", "tag"} <= set(names)
    assert not {"id", "references", "time"} & set(names)
    for name in names:
        counted = facet(collection, query, name, 2)
        for value, count in counted.counts():
            assert look_up(collection, counted.narrowed(query, value), 1).total == count, (name, value)


def test_some_documents_outside_any_collection():
    reader = ResultReader(results_of_documents(MESSAGES))
    assert Facet(reader, "author").counts([0, 3, 2]) == [(ANN, 2)]
    with pytest.raises(UsageError, match=r"field named colour.*year.*author"):
        Facet(reader, "colour")
