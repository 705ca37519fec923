"""Indexes that alphacut did not create, on a real cluster."""

import json
from contextlib import closing

import pytest

from repository import catalog, upkeep
from repository.errors import AlphacutError, UsageError
from repository.progress import SILENT
from repository.queries import EVERYTHING, And, Dates, Filter, Maybe, Not, OneOf, Or, Phrase
from tests.repository.cluster import ask, connect
from tests.repository.filling import found


@pytest.fixture
def theirs(index):
    rows = [
        ("Spin locks", "call spin_lock first", "https://docs.example.org/kernel/a"),
        ("Cançó", ["un café amb llet", "la Straße"], "https://example.com/b"),
        ("Plain", "a cafe with locks", "https://example.com/kernel"),
    ]
    for number, (title, text, url) in enumerate(rows):
        ask("PUT", f"{index}/_doc/{number}?refresh=true", {"head": title, "page": {"body": text}, "link": url})
    return index


def test_an_index_of_the_users_is_explored_and_never_changed(theirs, tmp_path):
    def state():
        return ask("GET", theirs), ask("GET", f"{theirs}/_search?seq_no_primary_term=true")["hits"]

    before = state()
    with pytest.raises(AlphacutError, match="did not create"):
        connect(theirs)
    with pytest.raises(AlphacutError, match=r"no field body\. It has: .*page\.body"):
        connect(theirs, text_field="body")
    connect(theirs, text_field="page.body", title_field="head", url_field="link")
    answers = {
        "locks": ["0", "2"],
        "café": ["1", "2"],
        '"café amb" strasse title:cançó': ["1"],
        '"un caf"*': ["1"],
        "spin_lock": ["0"],
        "caf* -llet": ["2"],
        "site:example.org": ["0"],
        "site:example.com/kernel": ["2"],
        "path:KERNEL": ["0", "2"],
    }
    assert {query: sorted(found(query)) for query in answers} == answers
    assert found("locks")[0] == "0"
    with closing(catalog.open_collection("default")) as collection:
        keys = collection.match(Phrase(("llet",)), None).keys
        assert collection.words(keys) == [collection.entries(keys)[0].words] != [b""]
        [document] = collection.documents(keys)
        assert (document.title, document.text) == ("Cançó", "un café amb llet\nla Straße")
        assert len(collection.sample(EVERYTHING, 2, 1)) == 2
        assert collection.suggest("frist") == "first"
        assert collection.document_frequencies(["locks", "cafe", "yew"]) == [2, 2, 0]
    with pytest.raises(UsageError, match="no lang to filter by"):
        found("lang:ca")
    (tmp_path / "a.txt").write_text("fern")
    for change in (lambda: upkeep.add("default", [tmp_path], SILENT), lambda: upkeep.rebuild("default", SILENT)):
        with pytest.raises(AlphacutError, match="read-only"):
            change()
    assert upkeep.status("default").documents == len(list(upkeep.export("default"))) == 3
    catalog.delete_collection("default")
    assert state() == before


@pytest.mark.parametrize("analyser", ["standard", "english"])
def test_a_short_prefix_stands_for_any_number_of_words(index, analyser):
    ask("PUT", index, {"mappings": {"properties": {"body": {"type": "text", "analyzer": analyser}}}})
    for name, text in {"many": " ".join(f"co{n}" for n in range(3000)), "last": "the red cozy", "other": "red"}.items():
        ask("PUT", f"{index}/_doc/{name}?refresh=true", {"body": text})
    connect(index, text_field="body")
    assert sorted(found("co*")) == ["last", "many"]
    assert found('"red co"*') == ["last"]
    assert sorted(found('"the co"*')) == ([] if analyser == "standard" else ["last", "many"])


def test_a_slip_is_corrected_to_a_word_and_not_to_its_stem(index):
    ask("PUT", index, {"mappings": {"properties": {"body": {"type": "text", "analyzer": "english"}}}})
    ask("PUT", f"{index}/_doc/1?refresh=true", {"body": "The boundary layer"})
    connect(index, text_field="body")
    with closing(catalog.open_collection("default")) as collection:
        assert collection.suggest("boundry") == "boundary"


@pytest.fixture
def posts(index):
    rows = [
        (["Zoë Åsh", "Bo Lind"], "2020-01-31T23:30:00Z", "https://me:secret@a.example.org/1"),
        ("Bo Lind", "2020-02-01T00:00:00Z", "https://example.org/2"),
    ]
    for number, (authors, day, url) in enumerate(rows):
        post = {"body": f"fern {number}", "meta": {"type": "post"}, "From": authors, "sent": day, "link": url}
        ask("PUT", f"{index}/_doc/{number}?refresh=true", post)
    connect(index, text_field="body", url_field="link", date_field="sent")
    with closing(catalog.open_collection("default")) as collection:
        yield collection


def ids(collection, query):
    return [entry.id for entry in collection.entries(collection.match(query, None).keys, words=False)]


def test_its_keyword_fields_and_dates_are_filtered_counted_and_exported_without_logins(posts):
    assert {"author", "meta_type", "date", "site"} <= posts.field_names()
    assert posts.facet(EVERYTHING, "author") == {"Bo Lind": 2, "Zoë Åsh": 1}
    assert posts.facet(Phrase(("1",)), "date") == {"2020-02-01": 1}
    assert posts.facet(EVERYTHING, "site") == {"a.example.org": 1, "example.org": 1}
    assert posts.facet(EVERYTHING, "thread") == {}
    [key] = posts.match(Phrase(("0",)), None).keys
    for query in (
        Filter("author", "zoe a"),
        Filter("site", "a.example.org"),
        Not(Or((Filter("path", "org/2"), Filter("path", "a long path " * 20)))),
        Dates("0000-01-01", "2020-01-31"),
        *(OneOf(field, (value,)) for field, value in [("author", "Zoë Åsh"), ("key", key), ("uid", "0")]),
        *(OneOf(field, (value,)) for field, value in [("site", "a.example.org"), ("date", "2020-01-31")]),
    ):
        assert ids(posts, query) == ["0"], query
    [entry] = posts.entries([key])
    assert (entry.location, entry.date, entry.fields["meta_type"]) == (
        "https://a.example.org/1",
        "2020-01-31",
        ("post",),
    )
    assert "secret" not in json.dumps([line.decode() for line in upkeep.export("default")])


def test_an_optional_part_never_fails_a_query(posts):
    impossible = Phrase(("fern",), in_title=True), Filter("lang", "en"), OneOf("thread", ("x",))
    many = (Phrase(("fern", f"word{n}"), as_typed=True, in_content=True) for n in range(1100))
    assert ids(posts, And((Phrase(("fern",)), *map(Maybe, (Phrase(("1",)), *impossible, *many))))) == ["1", "0"]
