"""Typed queries, and the messages for malformed ones."""

import random
from contextlib import suppress

import pytest

from repository.errors import UsageError
from repository.queries import EVERYTHING, And, Dates, Filter, Not, OneOf, Or, Phrase
from search.query.clauses import wanted_phrases
from search.query.filters import filter_text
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
        ("subject:aa", Phrase(("aa",), in_title=True)),
        ("2,750", Or((Phrase(("2", "750")), Phrase(("2750",))))),
        ("year:2024", Dates("2024-01-01", "2024-12-31")),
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
    ("pasted", "words"),
    [
        ("git rebase -i", "git rebase i"),
        ("kill -9 gcc -O2 (-x)", "kill 9 gcc o2 x"),
        ("push --force -Dmode=on", "push force dmode on"),
        ("-bash: ls: not found", "bash ls not found"),
        ("-rw-r--r-- root", "rw r r root"),
        ("TypeError: unhashable type: 'list'", "typeerror unhashable type list"),
        ("at path: (date:) title:", "at path date title"),
        ('missing ) after "argument (list', "missing after argument list"),
        ("f(*args, **kwargs) a*b SELECT * **bold**", "f args kwargs a b select bold"),
        ('a 5" disk and a 3" tape', "a 5 disk and 3 tape"),
        ("f(x)-y", "f x y"),
    ],
)
def test_pasted_text_is_text(pasted, words):
    query = parse(pasted)
    assert all(isinstance(part, Phrase) and not part.prefix for part in query.parts)
    assert [word for phrase in query.parts for word in phrase.words] == words.split()


@pytest.mark.parametrize("excluded", ["-bb", "-2019", "-猫", "-c++", "-e-mail", '-"c"', "NOT c", "-type:pdf"])
def test_a_word_is_still_excluded(excluded):
    assert isinstance(parse(f"aa {excluded}").parts[1], Not)


@pytest.mark.parametrize("value", ["plain", "/a/b.txt", "two words", 'a "b" (c) “d”', "=x", "//host/x", ":", "-x*"])
def test_any_value_can_be_written_as_a_filter(value):
    assert parse(filter_text("path", value)) == Filter("path", value)
    assert parse(f"aa {filter_text('path', value, exact=True)} bb") == And((A, B, OneOf("path", (value,))))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NOT OR fern", "NOT needs a word after"),
        ("OR fern", "OR needs a word before"),
        ("fern AND", "AND needs a word after"),
        ("path:(a OR b)", "path: needs a value"),
        ("*", "no word"),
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
