"""Folding hides nothing new."""

import random
from dataclasses import replace

import pytest

from repository.documents import Document, Zone
from search.features.duplicates import originals
from search.query.result_reader import ResultReader
from search.query.result_set import results_of_documents
from tests.topics import documents, explored, text_on

TEXT = text_on("solar system", random.Random(0), 200)
MESSAGE = Document("a", "Plans", TEXT, type="email", fields={"author": ("Ann <ann@example.org>",)})
NEWS = "However, the committee has since withdrawn its approval and wants every one of these figures checked again."


def folded(*given):
    return originals(ResultReader(results_of_documents(given))).tolist()


def reply(text, author="Bo", zones=True):
    fields = {"author": (author,), "references": ("a@example.org",)}
    quoted = (Zone(len(text), len(text) + len(TEXT) + 1, "quoted"),) if zones else ()
    return Document(text, "Re: Plans", f"{text}\n{TEXT}", type="email", fields=fields, zones=quoted)


@pytest.mark.parametrize("zones", [True, False])
def test_a_reply_is_no_duplicate_of_what_it_quotes_or_of_another_reply(zones):
    assert folded(MESSAGE, reply("Yes.", zones=zones), reply("No.", "Cy", zones)) == [0, 1, 2]


def test_two_answers_of_one_person_stay_apart():
    assert folded(reply("Yes, go ahead."), reply("No, wait for me.")) == [0, 1]


def test_a_message_that_came_through_two_lists_folds():
    footer = (Zone(len(TEXT), len(TEXT) + len(NEWS) + 1, "boilerplate"),)
    assert folded(MESSAGE, replace(MESSAGE, id="b", text=f"{TEXT}\n{NEWS}", zones=footer)) == [0, 0]


def test_a_changed_word_folds_and_a_new_sentence_does_not():
    note = Document("a", "Plans", TEXT)
    changed, added = replace(note, text=TEXT.replace("mercury", "Venus")), replace(note, text=f"{TEXT} {NEWS}")
    assert folded(note, changed, added) == [0, 0, 2]


@pytest.mark.parametrize(("added", "expected"), [("", [0, 0]), (text_on("rock band", random.Random(1), 60), [0, 1])])
def test_a_page_and_its_source_fold_unless_one_has_much_more(added, expected):
    marked = " ".join(f":func:`{word}`" if n % 12 == 0 else word for n, word in enumerate(TEXT.split()))
    page, source = Document("a", "Plans", TEXT, type="html"), Document("b", "Plans", f"{marked} {added}", type="rst")
    assert folded(page, source) == expected


@pytest.mark.parametrize(("name", "expected"), [("_sources/plans.rst.txt", [0, 0]), ("_sources/draft.rst", [0, 1])])
def test_a_page_folds_with_its_namesake_source_though_that_includes_other_files(name, expected):
    included = text_on("rock band", random.Random(1), 80)
    page = Document("manual/plans.html", "Plans", f"{TEXT} {included}", type="html")
    assert folded(page, Document(f"manual/{name}", "Plans", TEXT, type="rst")) == expected


def test_a_list_folds_as_the_groups_do():
    given = documents(30)
    given += [replace(each, id=f"copy-{each.id}", title="Copy") for each in given[5:10]]
    assert folded(*given) == explored(given).originals.tolist() == [*range(30), *range(5, 10)]
    assert folded() == []
