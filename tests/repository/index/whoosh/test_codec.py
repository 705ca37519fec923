"""The index is Whoosh's: `open_dir` opens it, and Whoosh's own matchers find what ours do."""

import random
from contextlib import closing

import pytest
from whoosh import index, query
from whoosh.qparser import MultifieldParser

from repository.analysis.languages import stems
from repository.catalog import collection_folder, open_collection
from repository.documents import Document
from repository.index.whoosh.batch import FIELDS
from repository.queries import And, Not, Or, Phrase
from tests.repository import oracle
from tests.repository.filling import put


@pytest.fixture
def searcher():
    put([Document("a", "Ferns", "the spin lock"), Document("b", "", "lock the spin", fields={"author": ("Ada",)})])
    put([Document("c", "", "a lock, a lock and a key"), Document("a", "Ferns", "the spin lock again")])
    with index.open_dir(collection_folder("default") / "index").searcher() as opened:
        yield opened


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("lock", "abc"), ('"spin lock"', "a"), ("title:ferns", "a"), ("sp* NOT again", "b"), ("yew", "")],
)
def test_whoosh_parses_and_answers_queries(searcher, typed, expected):
    hits = searcher.search(MultifieldParser(["title", "text"], searcher.schema).parse(typed))
    assert "".join(sorted(hit["id"] for hit in hits)) == expected


def test_whoosh_reads_terms_counts_and_fields(searcher):
    assert searcher.doc_count() == 3
    assert list(searcher.reader().expand_prefix("text", "a")) == [b"a", b"again", b"and"]
    assert (searcher.frequency("text", "lock"), searcher.doc_frequency("text", "lock")) == (4, 3)
    assert searcher.search(query.Term("text", "lock"), limit=1)[0]["id"] == "c"
    assert searcher.document(fields="author:Ada")["id"] == "b"
    assert [hit["id"] for hit in searcher.search(query.FuzzyTerm("text", "kay"))] == ["c"]


def by_whoosh(searcher, asked, language, words):
    """The ids of the matches in one language. Only the Boolean operators are not Whoosh's, since its NOT leaks."""
    match asked:
        case Not(part):
            return by_whoosh(searcher, And(()), language, words) - by_whoosh(searcher, part, language, words)
        case And(parts) if parts:
            return set.intersection(*(by_whoosh(searcher, part, language, words) for part in parts))
        case Or(parts):
            return set.union(*(by_whoosh(searcher, part, language, words) for part in parts))
    found = {hit["id"] for hit in searcher.documents(fields=f"lang:{language}")}
    if not isinstance(asked, Phrase):
        return found
    slots = [[word for word, stem in words.items() if [stem] == stems([each], language)] for each in asked.words]
    if asked.prefix:
        slots[-1] = [word for word in words if word.startswith(asked.words[-1])]
    ways = [
        query.SpanNear2([query.SpanOr([query.Term(field, word) for word in slot]) for slot in slots], mindist=1)
        for field in FIELDS[: 1 if asked.in_title else 3]
        if all(slots)
    ]
    return found & {searcher.stored_fields(doc)["id"] for way in ways for doc in searcher.docs_for_query(way)}


def test_random_queries_agree_with_whooshs_matchers():
    chance = random.Random(3)
    documents = [oracle.random_document(chance, f"d{number}") for number in range(80)]
    put(documents[:50])
    put(documents[50:])
    telling = 0
    stock = index.open_dir(collection_folder("default") / "index")
    with closing(open_collection("default")) as ours, stock.searcher() as searcher:
        words = sorted({term.decode() for field in FIELDS for term in searcher.lexicon(field)})
        stemmed = {d.language: dict(zip(words, stems(words, d.language), strict=True)) for d in documents}
        for _ in range(120):
            asked = oracle.random_query(chance, documents, plain=True)
            expected = set().union(*(by_whoosh(searcher, asked, *each) for each in stemmed.items()))
            assert {entry.id for entry in ours.entries(ours.match(asked, None).keys)} == expected, asked
            telling += 0 < len(expected) < len(documents)
    assert telling > 60
