"""Typed queries, and the messages for malformed ones."""

import random
from contextlib import suppress

import pytest

from repository.errors import UsageError
from repository.queries import EVERYTHING, And, Dates, Filter, Not, Or, Phrase
from search.query.clauses import wanted_phrases
from search.query.parser import loose, parse

A, B, C = (Phrase((word,)) for word in ("aa", "bb", "cc"))
FIRST, LAST = "0001-01-01", "9999-12-31"


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("  ", EVERYTHING),
        ("AA bb", And((A, B))),
        ("aa AND bb OR cc", Or((And((A, B)), C))),
        ("aa (bb OR cc)", And((A, Or((B, C))))),
        ("aa -(bb OR cc)", And((A, Not(Or((B, C)))))),
        ("aa OR NOT bb", Or((A, Not(B)))),
        ("NOT NOT aa", A),
        ("aa or bb", And((A, Phrase(("or",)), B))),
        ('"OR"', Phrase(("or",))),
        ("“aa bb”", Phrase(("aa", "bb"))),
        ('-"aa bb"', Not(Phrase(("aa", "bb")))),
        ('"aa bb*"', Phrase(("aa", "bb"), prefix=True)),
        ("aa-bb", Phrase(("aa", "bb"))),
        ("aa - bb?", And((A, B))),
        ("--aa", A),
        ("aa()", A),
        ("aa*", Phrase(("aa",), prefix=True)),
        ("path::aa", Phrase(("path", "aa"))),
        ("note:aa", Phrase(("note", "aa"))),
        ("Title:(aa -bb)", And((Phrase(("aa",), in_title=True), Not(Phrase(("bb",), in_title=True))))),
        ('path:"My Notes"', Filter("path", "My Notes")),
        ("-type:.MD", Not(Filter("type", "markdown"))),
        ("site:https://Example.org/", Filter("site", "example.org")),
        ("lang:pt-BR", Filter("lang", "pt")),
        ("date:2024-02", Dates("2024-02-01", "2024-02-29")),
        ("date:2020..2021/6", Dates("2020-01-01", "2021-06-30")),
        ("date:2020..", Dates("2020-01-01", LAST)),
        ("date:..2020", Dates(FIRST, "2020-12-31")),
        ("date:>=2020", Dates("2020-01-01", LAST)),
        ("after:2020", Dates("2021-01-01", LAST)),
        ("before:2020-03-01", Dates(FIRST, "2020-02-29")),
    ],
)
def test_parse(text, query):
    assert parse(text) == query


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NOT OR fern", "NOT needs a word after"),
        ("OR fern", "OR needs a word before"),
        ("fern AND", "AND needs a word after"),
        ('"fern', '" that is never closed'),
        ("(fern", r"\( that is never closed"),
        ("fern)", "closes no bracket"),
        ("title:", "title: needs a value"),
        ("path:(a OR b)", "path: needs a value"),
        ("*", "only at the end of a word"),
        ("*fern", "only at the end of a word"),
        ("?!", "no word"),
        ("lang:english", "code"),
        ("date:2023-02-30", "no date"),
        ("date:03/04/2020", "no date"),
        ("date:2021..2020", "ends before"),
        ("(" * 500 + "a" + ")" * 500, "nests"),
        ("a " * 6000, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_malformed(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse(text)


@pytest.mark.parametrize("text", ["aa ", "aa OR", "aa NOT", "aa (", 'aa "', "aa -", "aa title:", "aa date:20", '"aa"'])
def test_what_is_unfinished_is_left_out_while_typing(text):
    assert parse(text, prefix_last=True) == A


def test_the_word_being_typed_is_also_a_prefix():
    assert parse("aa bb", prefix_last=True) == And((A, Or((B, Phrase(("bb",), prefix=True)))))
    assert parse("aa -bb", prefix_last=True) == And((A, Not(B)))


def test_any_text_gives_a_query_or_a_message():
    chance = random.Random(0)
    parts = [*'()"*-: ', " ", "OR", "NOT", "AND", "ANDNOT", "aa", "title:", "date:", "2020", "..", "lang:", "é", "<"]
    for _ in range(1500):
        text = "".join(chance.choices(parts, k=chance.randint(1, 8)))
        with suppress(UsageError):
            parse(text, prefix_last=True)
        assert all(phrase.words for phrase in wanted_phrases(loose(text)))


def test_wanted_phrases_and_loose():
    assert wanted_phrases(parse("aa -bb -(type:pdf -cc) aa")) == [A, C]
    assert loose('aa "bb') == And((A, B))
