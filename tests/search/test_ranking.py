"""What puts one match before another."""

import pytest

from repository.documents import Document
from tests.repository.filling import put
from tests.search.test_lookup import answer, found
from tests.topics import documents

pytestmark = pytest.mark.usefixtures("either_index")

FILLER = [f"unrelated {n}" for n in range(10)]


@pytest.mark.parametrize(
    ("query", "better", "worse"),
    [
        ("heat pump", "old heat pump here", "heat old here pump"),
        ("locking", "locking doors", "locks doors"),
        ("vitamin d", "vitamin d pills", "d pills vitamin"),
        ("moss OR fern", "fern bed", "ferns bed"),
        ("fern on moss or fern", "fern fern moss", "moss moss fern"),
    ],
)
def test_the_better_of_two(query, better, worse):
    put([better, worse, *FILLER])
    results = answer(query)
    assert [entry.id for entry in results.entries] == [better, worse]
    assert results.scores[0] > results.scores[1]


def test_feedback_favours_the_subject_of_the_top_hits():
    top = [f"jaguar speed prey rainforest cat {n}" for n in range(4)]
    put([*top, "jaguar rainforest cat", "jaguar dealer car", "dealer car", *FILLER])
    assert list(found("jaguar speed prey"))[4:] == ["jaguar rainforest cat", "jaguar dealer car"]


def test_the_order_is_the_same_at_any_limit():
    put(documents(60))
    for query in ("planet orbit", "planet guitar toxic venus amalgam"):
        assert all(list(found(query, limit)) == list(found(query))[:limit] for limit in (1, 3, 8))


def test_more_like_this():
    put([*documents(60), Document("empty", "", "")])
    alike = list(found("like:solar-0"))
    assert "solar-0" not in alike
    assert all(name.startswith("solar") for name in alike[:15])
    assert set(found("like:solar-0 -orbit")) < set(alike)
    assert found("like:empty") == {}
