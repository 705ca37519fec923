"""Those who send and receive mail shape no group, unless it is about them."""

from dataclasses import replace

import numpy as np
import pytest

from repository.analysis.analyser import BOILERPLATE
from repository.analysis.tokens import folded_words
from repository.documents import Document
from search.features.correspondents import correspondents_of
from search.features.token_stream import TokenStream
from search.query.result_set import results_of_documents
from tests.topics import documents, explored

PEOPLE = ("Ann Lee <al@work.test>", "ann.teak@work.test", "Ek, Bo <bo@work.test>", "Mark Oak", "Mark Elm")


def flagged(text, title="Plans", kind="email"):
    entries = results_of_documents([Document("", title, text, type=kind, fields={"to": PEOPLE})]).entries
    words = TokenStream([entries[0].words])
    correspondents_of(entries).flag(words)
    return " ".join(np.array(folded_words(f"{title} {text}"))[words.flags & BOILERPLATE > 0])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ask Bo Ek, or Teak, Ann about the teak.", "bo ek teak ann"),
        ("Ask Bo J. Ek about it.", "bo j ek"),
        ("Ann has it, and Bo and Lee have not.", "ann"),
        ("Mark the mark with a mark.", ""),
    ],
)
def test_finds_full_names_and_common_first_names(text, names):
    assert flagged(text) == names


def test_leaves_the_person_whom_a_mail_is_about():
    assert not flagged("Bo Ek retires in May.", title="Bo Ek")


def test_leaves_other_documents_alone():
    assert not flagged("As Bo Ek has shown.", kind="pdf")


def test_lists_of_recipients_in_the_text_make_no_group():
    teams = [[f"{first}{team} {last}{team}" for first in "ABCDEF" for last in "GHI"] for team in ("aa", "oo")]
    given = []
    for number, each in enumerate(documents(60)):
        team = np.random.default_rng(number).permutation(teams[number // 3 % 2]).tolist()
        given.append(replace(each, text=f"{', '.join(team)}\n{each.text}", type="email", fields={"to": tuple(team)}))
    exploration = explored(given)
    assert len(set(zip(exploration.labels, np.arange(60) % 3, strict=True))) == 3
