"""Hits and snippets."""

import random

import pytest

from repository.analysis.analyser import terms
from repository.documents import Document, Zone
from repository.queries import Phrase
from search.query.hits import hits
from search.query.parser import parse
from search.query.result_set import results_of_documents
from search.query.snippets import snippets
from tests.repository.oracle import matches, random_document, random_query


def marked(snippet):
    return [snippet.text[start:end] for start, end in snippet.hits]


def snippet_of(document, text):
    results = results_of_documents([document])
    (stored,), (analysed,) = (snippets(results.documents, parse(text), given) for given in (results.entries, None))
    assert stored == analysed
    return stored


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("lock", ["Locks", "lock"]),
        ('"spin lock" spin', ["spin\n lock"]),
        ("lock*", ["Locks", "lock", "lockdep"]),
        ("cafe -lock", ["cafe\u0301"]),
        ("予算", ["予算"]),
        ("title:lock", []),
    ],
)
def test_hits(query, expected):
    document = Document("", "Lock", "Locks: a spin\n lock, lockdep, 😀 cafe\u0301 市の予算案", language="en")
    assert [document.text[start:end] for start, end in hits(document, parse(query))] == expected


def test_a_hit_is_shown_wherever_it_lies():
    document = Document("", "Title", "Filler words go here.\n" * 100_000 + "\f\fThe   rare\nferns.", type="pdf")
    snippet = snippet_of(document, "fern")
    assert snippet.text.startswith("…")
    assert snippet.text.endswith("The rare ferns.")
    assert (marked(snippet), snippet.page) == (["ferns"], 3)
    assert hits(document, parse("fern")) == [(len(document.text) - 6, len(document.text) - 1)]


def test_the_place_with_most_of_the_query_wins():
    filler = " stone" * 60
    snippet = snippet_of(Document("", "", f"fern{filler} moss{filler} moss and fern{filler}"), "fern moss")
    assert marked(snippet) == ["moss", "fern"]


def test_without_a_hit_the_text_opens():
    snippet = snippet_of(Document("", "Fern", "A plant.\n\n" + "word " * 100), "fern")
    assert snippet.text.startswith("A plant. word")
    assert snippet.text.endswith("word…")
    assert (snippet.hits, snippet.page) == ((), None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Tree\nFerns\nThey grow.", "They grow."), ("Tree Ferns grow.", "Tree Ferns grow."), ("Tree Ferns", "Tree Ferns")],
)
def test_an_opening_does_not_repeat_the_title(text, expected):
    assert snippet_of(Document("", "Tree Ferns", text), "moss").text == expected


def test_an_endless_word_or_rule_gives_a_short_snippet():
    for text in ("fern" + "x" * 5000, "fern " + "=" * 5000 + " end"):
        assert len(snippet_of(Document("", "", text), "fern*").text) < 500


def test_random_documents_have_hits_exactly_when_they_match():
    chance = random.Random(0)
    documents = [random_document(chance, str(number)) for number in range(40)]
    entries = results_of_documents(documents).entries
    for query in (random_query(chance, documents, 0) for _ in range(60)):
        if isinstance(query, Phrase) and not query.in_title:
            for document, snippet in zip(documents, snippets(documents, query, entries), strict=True):
                assert bool(snippet.hits) == matches(query, Document("", "", document.text, language=document.language))
                assert "\n" not in snippet.text
                assert all(word and word == word.strip() for word in marked(snippet))


def test_words_with_one_hash_are_not_confused():
    assert len(set(terms(["plumless", "buckeroo"]).tolist())) == 1
    filler = " stone" * 400
    snippet = snippet_of(Document("", "", f"plumless{filler} buckeroo{filler}"), "buckeroo")
    assert (marked(snippet), snippet.offset) == (["buckeroo"], 9 + len(filler))
    assert hits(Document("", "", "plumless"), parse("buckeroo")) == []


@pytest.mark.parametrize(
    ("query", "expected"), [("invoices", "exportInvoice"), ("invo*", "exportInvoice"), ("2750", "2,750")]
)
def test_a_word_inside_another_is_marked(query, expected):
    assert marked(snippet_of(Document("", "", "Call exportInvoice for 2,750 of 12,750 euros."), query)) == [expected]


def test_boilerplate_is_shown_only_where_the_hit_is_nowhere_else():
    document = Document("", "Plants", "Home Fern Shop\nA fern likes shade.", zones=(Zone(0, 14, "boilerplate"),))
    assert snippet_of(document, "fern").text == "…A fern likes shade."
    assert snippet_of(document, "plants").text == "A fern likes shade."
    assert marked(snippet_of(document, "shop")) == ["Shop"]


@pytest.mark.parametrize(
    ("about", "place"),
    [
        ({"type": "pptx"}, "slide 2"),
        ({"type": "xlsx", "fields": {"sheets": ("A", "Costs")}}, "sheet Costs"),
        ({}, "page 2"),
    ],
)
def test_a_hit_names_its_place(about, place):
    assert snippet_of(Document("", "", "moss\ffern", **about), "fern").place == place
