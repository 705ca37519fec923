"""A conversation is grouped as one, and is named by its subject."""

import random
from dataclasses import replace

import numpy as np
import pytest

from repository.documents import Document, entry_of
from search.features.conversations import conversations_of
from tests.topics import TOPICS, documents, explored, text_on


def message(title, thread="", answers=False, text=""):
    fields = {"thread": (thread,)} if thread else {}
    return Document("", title, text, type="email", fields=fields | ({"references": (thread,)} if answers else {}))


def numbers_of(*given):
    return conversations_of([entry_of("", each) for each in given]).numbers.tolist()


def test_replies_join_their_subject_with_or_without_a_prefix():
    given = message("[works] Bridge"), message("Lunch"), message("AW: Re[2]: bridge"), message("Bridge", "a", True)
    assert numbers_of(*given) == [0, 1, 0, 0]


def test_a_new_subject_starts_a_conversation():
    assert numbers_of(message("Bridge", "a"), message("Tolls (was: Bridge)", "a", True)) == [0, 1]


def test_namesakes_stay_apart():
    given = message("Help", "a"), message("Help", "b"), message("Re: Help", "b", True), message("Help", "a", True)
    assert numbers_of(*given) == [0, 1, 1, 0]
    assert numbers_of(*[Document("", "Introduction", "")] * 2, *[Document("", "", "")] * 2) == [0, 1, 2, 3]


def archive(threads, seed):
    """Threads on three topics in turn. The last reply of each says nothing of its topic."""
    chance, topics = random.Random(seed), list(TOPICS)[:3]
    given = []
    for thread in range(threads):
        texts = [text_on(topics[thread % 3], chance) for _ in range(chance.randint(2, 6))]
        for place, text in enumerate([*texts, f"Agreed, number {thread}."]):
            title = f"{'Re: ' * bool(place)}Matter {thread}"
            given.append(Document(f"{thread}-{place}", title, text, type="email"))
    return given


@pytest.mark.parametrize(("threads", "seed"), [(9, 0), (30, 1), (60, 2), (480, 3)])
def test_a_conversation_stays_in_one_group(threads, seed):
    given = archive(threads, seed)
    exploration = explored(given, groups=(3,))
    topics = np.array([int(each.id.split("-")[0]) % 3 for each in given])
    assert exploration.labels.min() == 0
    assert len(set(zip(exploration.labels, topics, strict=True))) == 3
    assert sum(map(len, exploration.classes)) == (exploration.sampled or len(given))


def test_one_conversation_is_grouped_by_its_messages():
    exploration = explored([replace(each, title="Re: Plans") for each in documents(60)])
    assert len(set(zip(exploration.labels, np.arange(60) % 3, strict=True))) == 3


def test_a_paper_that_cites_others_is_no_reply():
    paper = Document("", "Bridges", "", type="reference", fields={"references": ("Cables, 1999",)})
    assert not conversations_of([entry_of("", paper)]).is_reply.any()
