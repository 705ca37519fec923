"""Which spellings are one person."""

import random
from contextlib import closing

import pytest

from repository.catalog import open_collection
from repository.documents import Document
from search.people import byline, merge_people, people_of
from tests.repository.filling import put

ANN = ["Ann Lée <ann@a.test>", "ANN@A.test", '"Lee, Ann" <lee@b.test>', "Ann B. Lee", "annie <ann+list@a.test>"]
OTHERS = ["Ann <ann@c.test>", "Ann <ann@d.test>", "Bo Lee <bo@a.test>", "Ann", "李明"]
SERVICE = [f"{name} Roe <notices@forge.test>" for name in ("Cy", "Di", "Ed", "Flo")]


def test_spellings_merge_in_any_order_and_others_stay_apart():
    for seed in range(20):
        spellings = random.Random(seed).sample(ANN + OTHERS + SERVICE, k=len(ANN + OTHERS + SERVICE))
        shown = merge_people({spelling: 1 + (spelling == ANN[0]) + 9 * (spelling == ANN[1]) for spelling in spellings})
        assert shown == dict.fromkeys(ANN, ANN[0]) | {each: each for each in OTHERS + SERVICE}


def test_many_one_word_names_at_one_address_stay_apart():
    feeds = [f"{name} <feeds@a.test>" for name in ("moss", "fern", "yew", "oak", "ash", "elm")]
    assert list(merge_people(dict.fromkeys(feeds, 1)).values()) == feeds


def test_a_person_is_followed_through_a_shared_address_by_name():
    shown = merge_people(dict.fromkeys(SERVICE, 1) | {"Cy Roe <cy@a.test>": 2})
    assert shown[SERVICE[0]] == "Cy Roe <cy@a.test>" != shown[SERVICE[1]]


@pytest.mark.parametrize(
    ("authors", "expected"),
    [((), ""), (("a@b.test",), "a@b.test"), (("Ann <a@b.test>", "Bo"), "Ann and Bo"), ("ABC", "A and others")],
)
def test_byline(authors, expected):
    assert byline({"author": tuple(authors)}) == expected


def test_thousands_of_people_are_kept_until_the_collection_changes():
    def people():
        with closing(open_collection("default")) as collection:
            return people_of(collection, "author"), list(collection.cache.glob("people-*"))

    put([Document(str(n), "", "fern", fields={"author": (f"P{n} Lée <p{n}@a.test>",)}) for n in range(1000)])
    merged, files = people()
    assert len(merged) == 1000 and len(files) == 1
    assert people() == (merged, files)
    put([Document("new", "", "moss", fields={"author": ("p7@a.test",)})])
    assert people()[0]["p7@a.test"] == "P7 Lée <p7@a.test>"
