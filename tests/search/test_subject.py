"""Only subject matter shapes a group, and what the whole collection knows helps to tell it."""

import json
import random
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from repository import upkeep
from repository.analysis.analyser import BOILERPLATE, WORD, analysed_words, terms
from repository.catalog import open_collection
from repository.documents import Document, Zone, entry_of
from repository.progress import SILENT
from search.exploration import explore
from search.features import background
from search.features.conversations import conversations_of
from search.features.recurring import Shingles
from search.features.token_stream import TokenStream, index_in
from search.options import Options
from search.query.lookup import look_up
from tests.topics import TOPICS, documents, explored, text_on, topics_in

SIGNATURES = [
    "Ingrid Solheim, senior actuary, Fjordline Mutual Assurance, Harbour Quay, Bergen, Norway. Pensions, annuities,"
    " savings bonds, mortgages, travel cover. Regulated nationally, audited yearly, trusted locally.",
    "Posted through Quillpad, mobile edition. Unsubscribe anytime, manage preferences, privacy policy, cookie choices,"
    " sponsor offers, discount coupons, weekly raffle, referral bonus, loyalty points, premium upgrade.",
]


def signed(given):
    return [replace(each, text=f"{each.text}\n{SIGNATURES[n // 3 % 2]}") for n, each in enumerate(given)]


def boilerplate_in(given):
    """How many words of each document are flagged."""
    known, packed = analysed_words(given)
    shingles = Shingles(words := TokenStream(packed))
    shingles.flag(shingles.recurring(conversations_of([entry_of("", each) for each in known]).families))
    return np.bincount(words.doc_ids, words.flags & BOILERPLATE > 0, len(given)).tolist()


def test_a_recurring_signature_makes_no_group_and_no_name():
    exploration = explored(signed(documents(60)))
    assert [len(topics_in(exploration, group)) for group in exploration.groups] == [1, 1, 1]
    for group in exploration.groups:
        assert not any(word in " ".join(SIGNATURES) for word in (*group.label.split(", "), *group.terms))


def test_a_boilerplate_zone_counts_for_nothing():
    given, chance = documents(45), random.Random(0)
    noisy = [replace(each, text=f"{each.text}\n{text_on(chance.choice(list(TOPICS)), chance, 90)}") for each in given]
    zoned = [
        replace(each, zones=(Zone(len(plain.text), len(each.text), "boilerplate"),))
        for plain, each in zip(given, noisy, strict=True)
    ]
    assert len(set(zip(explored(zoned).labels, np.arange(45) % 3, strict=True))) == 3
    assert len(set(zip(explored(noisy).labels, np.arange(45) % 3, strict=True))) > 3


def test_text_is_boilerplate_only_across_threads():
    given = [replace(each, text=f"{each.text}.\n{SIGNATURES[0]}") for each in documents(6)]
    assert boilerplate_in(given) == [len(SIGNATURES[0].split())] * 6
    assert not any(boilerplate_in([replace(each, fields={"thread": ("a@b",)}) for each in given]))
    assert not any(boilerplate_in([replace(each, title=f"{'Re: ' * n}Plans") for n, each in enumerate(given)]))


def test_a_sites_name_in_titles_is_boilerplate():
    given = [replace(each, title=f"{each.title} - The Tin Lantern Gazette") for each in documents(6)]
    assert boilerplate_in(given) == [4] * 6


def test_a_form_is_its_documents_subject():
    forms = [Document(str(n), f"Invoice {n}", f"Customer {n}.\n{SIGNATURES[0]}\nDue {n}") for n in range(8)]
    assert not any(boilerplate_in(forms))


def test_a_long_document_is_read_near_its_hits():
    text = " ".join("needle" if n in (4_321, 17_000) else f"w{n}" for n in range(20_000))
    (packed,) = analysed_words([Document("", "", text, language="en")])[1]
    needle = terms(["needl"])
    words = TokenStream([packed], needle)
    assert words.positions(np.flatnonzero(words.terms == needle)).tolist() == [4_321, 17_000]
    assert (np.frombuffer(packed, WORD)["term"][words.positions(np.arange(len(words.terms)))] == words.terms).all()


def test_the_characters_of_a_word_are_one_term():
    words = TokenStream(analysed_words([Document("", "", "北京 and 大学"), Document("", "", "大学 京北")])[1])
    assert words.widths[:4].tolist() == [2, 1, 2, 2]
    assert words.positions(np.arange(4)).tolist() == [0, 2, 3, 0]
    assert words.terms[2] == words.terms[3] != words.terms[0]


@pytest.mark.parametrize("count", [0, 1, 5000])
def test_terms_are_looked_up_exactly(count):
    chance = np.random.default_rng(count)
    known = np.unique(chance.integers(1 << 32, size=count, dtype=np.uint32))
    wanted = np.concatenate((known, known ^ np.uint32(1 << 31), chance.integers(1 << 32, size=99, dtype=np.uint32)))
    places = dict(zip(known.tolist(), range(len(known)), strict=True))
    assert index_in(wanted, known).tolist() == [places.get(term, -1) for term in wanted.tolist()]


@pytest.fixture
def terse(tmp_path):
    """A collection in which the matches for "zebra" share no other word, though the rest show their topics."""
    records = [{"id": each.id, "text": each.text} for each in documents(600)]
    for topic in list(TOPICS)[:3]:
        records += [
            {"id": f"{topic.split()[0]}-{word}", "text": f"A zebra, a {word}"} for word in TOPICS[topic].split()
        ]
    (tmp_path / "notes.jsonl").write_text("".join(f"{json.dumps({**each, 'title': 'A'})}\n" for each in records))
    upkeep.add("default", [tmp_path / "notes.jsonl"], SILENT)


def zebra_groups():
    with closing(open_collection("default")) as collection:
        exploration = explore(look_up(collection, "zebra", None), Options(), collection=collection)
        return [
            (group.label, topics_in(exploration, group), group.memberships.tolist()) for group in exploration.groups
        ]


def test_the_collection_relates_documents_that_share_no_word(terse, home, monkeypatch):
    learnt, learn = [], background.learn_background
    monkeypatch.setattr(background, "learn_background", lambda entries: learnt.append(1) or learn(entries))
    first = zebra_groups()
    assert sorted(sorted(topics) for _, topics, _ in first) == [["heavy"], ["rock"], ["solar"]]
    assert zebra_groups() == first
    assert len(learnt) == 1

    (kept,) = home.glob("**/cache/background-*")
    kept.write_bytes(kept.read_bytes()[::-1])
    assert zebra_groups() == first
    assert len(learnt) == 2


def test_a_read_only_collection_gives_the_same_groups(terse, alphacut, read_only):
    first = json.loads(read_only("search", "zebra", "--json").stdout)
    assert len(first["groups"]) == 3
    assert json.loads(alphacut("search", "zebra", "--json").stdout) == first
