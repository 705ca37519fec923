"""What every kind of collection must do: each test runs on the embedded index, and on a real OpenSearch."""

import json
import random
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest

from repository import catalog, upkeep
from repository.analysis.analyser import analyse
from repository.documents import Document, Zone
from repository.errors import CollectionGone
from repository.fields import field_values
from repository.progress import SILENT
from repository.queries import EVERYTHING, Filter, Phrase
from repository.store.manifest import Item, Source
from tests.repository import cluster, oracle
from tests.repository.filling import found, put


@pytest.fixture(params=["embedded", "opensearch"])
def collection(request):
    if request.param == "embedded":
        with catalog.writing("default", SILENT):
            pass
        with closing(catalog.open_collection("default")) as opened:
            yield opened
        return
    with cluster.unused_index() as index:
        cluster.connect(index, shards=2)
        with closing(catalog.open_collection("default")) as opened:
            yield opened


def ids(collection, keys):
    return [entry.id for entry in collection.entries(keys)]


def texts(collection):
    return sorted(document.text for document in collection.documents(collection.match(EVERYTHING, None).keys))


def test_random_queries_agree_with_brute_force_and_a_limit_only_cuts_the_list(collection):
    chance = random.Random(8)
    documents = [oracle.random_document(chance, f"d{number}") for number in range(150)]
    put(documents[:100])
    documents[:20] = (oracle.random_document(chance, document.id) for document in documents[:20])
    put(documents[:20] + documents[100:])
    for _ in range(250):
        query = oracle.random_query(chance, documents)
        whole = collection.match(query, None)
        expected = sorted(document.id for document in documents if oracle.matches(query, document))
        assert sorted(ids(collection, whole.keys)) == expected, query
        assert whole.scores == sorted(whole.scores, reverse=True)
        best = collection.match(query, 10)
        assert (best.keys, best.total) == (whole.keys[:10], len(expected)), query


def test_a_writer_reads_back_the_documents_of_one_item(collection):
    put([Document("a", "", "moss"), Document("b", "", "fern")])
    with catalog.writing("default", SILENT) as writer:
        assert [[each.text for each in writer.store.documents_at(at)] for at in "bc"] == [["fern"], []]


def test_facets_count_the_values_of_the_matches(collection):
    chance = random.Random(9)
    documents = [oracle.random_document(chance, f"d{number}") for number in range(60)]
    put(documents)
    assert {"author", "colour", "type"} <= collection.field_names()
    for field in ["author", "colour", "type", "lang", "date", "site", "folder", "shape"] * 3:
        query = oracle.random_query(chance, documents)
        matches = (document for document in documents if oracle.matches(query, document))
        assert collection.facet(query, field) == Counter(v for d in matches for v in field_values(d).get(field, ()))


@pytest.mark.parametrize(
    ("text", "finds", "misses"),
    [
        ("Call fetchUnpaidOrders first.", "order unpaid fetchunpaidorders", "paid"),
        ("Wir haben den Mietvertrag für die Wohnung noch nicht unterschrieben.", "Vertrag", "trag"),
        ("Ik heb de energierekening van vorig jaar nog niet betaald.", "rekening energie", "ring"),
        ("Une sœur et son curriculum vitæ.", "soeur vitae", "sur"),
        ("שָׁלוֹם עֲלֵיכֶם", "שלום", "של"),
        ("قَرَأَ أَحْمَدُ الكِتَابَ في المدرسة", "احمد الكتاب", "حمام"),
        ("학생이 학교에서 책을 읽는다", "학교 책 학생은", "학"),
        ("It cost 1,250,000 in all.", "1250000", "1250"),
    ],
)
def test_a_word_is_found_inside_others_and_however_it_is_written(collection, text, finds, misses):
    put([Document("a", "", text)])
    assert found(finds) == ["a"]
    assert found(misses) == []


def test_a_file_is_found_by_its_name_and_a_message_by_its_author(collection):
    path = "/home/roof-quote.md"
    put([Document(path, "Terms", "slate", path), Document("m", "Hello", "tiles", fields={"author": ("Ada Lovelace",)})])
    assert found("roof slate") == found("roof-quote.md") == [path]
    assert found("lovelace") == ["m"]
    assert found("home") == found("title:roof") == []


def test_headings_rank_above_the_body_and_that_above_boilerplate(collection):
    kinds = ["heading", "body", "boilerplate"]
    put([Document(kind, "", "fern moss yew", zones=(Zone(0, 4, kind),) * (kind != "body")) for kind in kinds])
    assert ids(collection, collection.match(Phrase(("fern",)), None).keys) == kinds


def test_an_open_collection_says_that_it_was_deleted(collection):
    put(["fern"])
    keys = collection.match(EVERYTHING, None).keys
    catalog.delete_collection("default")
    put(["moss"])
    for ask in (lambda: collection.match(EVERYTHING, None), lambda: collection.documents(keys), collection.revision):
        with pytest.raises(CollectionGone):
            ask()
    collection.close()
    assert found("") == ["moss"]


def test_filters_mean_the_same(collection):
    places = [
        *("/home/ann/Més Notes/a [draft].txt", "C:\\Reports\\2024\\b.pdf", "/home/example.org/c.html"),
        *("https://docs.example.org:8443/docs/my%20notes", "https://example.org?page=2", "https://badexample.org/"),
        *("https://other.net/example.org", "http://127.0.0.1:8000/", "https://example.org/blog", ""),
    ]
    put([Document(str(number), "", "text", place) for number, place in enumerate(places)])
    paths = ["mes notes", "my notes", "[draft]", "reports/*.pdf", "reports\\2024", "?.html", "example"]
    sites = ["example.org", "example.org/docs", "docs.example.org:8443", "org", "127.0.0.1:8000", "127.0.0.1", "e.org"]
    for condition in [*(Filter("path", value) for value in paths), *(Filter("site", value) for value in sites)]:
        expected = [str(number) for number, place in enumerate(places) if condition.holds(place)]
        assert sorted(ids(collection, collection.match(condition, None).keys)) == expected, condition


def test_unusual_words_are_found(collection):
    put(["C++ R vitamin D", "plain C", "proﬁt cafe\u0301", "大阪市の予算案", "long " + "x" * 400 + " word"])
    assert found("C++") == found('"vitamin D"') == ["C++ R vitamin D"]
    assert found("profit café") == ["proﬁt cafe\u0301"]
    assert found("予算") == ["大阪市の予算案"]
    assert len(found(f'"long {"x" * 400} word"')) == 1


def test_a_prefix_that_ends_a_phrase_stands_for_all_its_words(collection):
    put([f"spin lock{number}" for number in range(1500)] + ["spin unlock"])
    assert collection.match(Phrase(("spin", "lock"), prefix=True), 1).total == 1500


def test_rare_words_titles_and_short_texts_rank_higher(collection):
    filler = " moss" * 30
    texts = {
        "title": ("fern", filler),
        "short": ("", "fern moss"),
        "long": ("", "fern" + filler),
        "rare": ("", "yew" + filler),
    }
    put([Document(name, *text) for name, text in texts.items()] + [Document(str(n), "moss", filler) for n in range(9)])
    ranked = found("fern OR yew")
    assert ranked[-1] == "long"
    assert set(ranked) == set(texts)


def test_a_document_comes_back_whole_with_its_words(collection):
    name = "/notes/caf\udce9.html"  # a file's name that is not UTF-8
    document = Document(name, "Títol", 'one\f"two"\n\x00', name, "/notes", "html", "ca", "2020-01-02", "<p>one</p>")
    about = {"fields": {"author": ("Ada", "Émile")}, "parent": "/notes/a.zip", "reader": "html 1", "numbered": True}
    document = replace(document, zones=(Zone(0, 3, "quoted"),), title_zones=(Zone(0, 2, "boilerplate"),), **about)
    put([document])
    keys = collection.match(EVERYTHING, None).keys
    [entry] = collection.entries(keys)
    assert (entry.id, entry.title, entry.location, entry.words) == (
        name,
        "Títol",
        name,
        analyse([document]).packed()[0],
    )
    assert collection.entries(keys, words=False) == [replace(entry, words=b"")]
    document = replace(document, uid=entry.uid)
    assert collection.documents(keys) == [document]
    with catalog.inspecting("default") as (_, store):
        assert list(store.everything()) == [document]


def test_a_changed_document_has_a_new_key_and_the_collection_a_new_revision(collection):
    empty = collection.revision()
    assert collection.match(Phrase(("fern",)), 5).total == 0
    put([Document("a", "", "fern"), Document("b", "", "moss")])
    before, keys = collection.revision(), [collection.match(Phrase((word,)), 1).keys[0] for word in ("fern", "moss")]
    assert collection.revision() == before != empty
    put([Document("a", "", "yew")])
    assert collection.revision() != before
    assert ids(collection, keys) == ["b"]
    assert [document.text for document in collection.documents(keys)] == ["", "moss"]


def test_more_matches_than_a_page_all_come_and_a_sample_of_them_is_even_and_steady(collection):
    put([Document(f"{n:05}", "", f"{'even' if n % 2 == 0 else 'odd'} {n}", language="en") for n in range(10_500)])
    keys = collection.match(EVERYTHING, None).keys
    assert sorted(entry.id for entry in collection.entries(keys, words=False)) == [f"{n:05}" for n in range(10_500)]
    assert collection.match(EVERYTHING, 10_200).keys == keys[:10_200]
    even = Phrase(("even",))
    drawn = collection.sample(even, 400, seed=1)
    numbers = set(map(int, ids(collection, drawn)))
    assert len(numbers) == 400
    assert not any(number % 2 for number in numbers)
    assert 140 < sum(number < 5250 for number in numbers) < 260
    assert collection.sample(even, 400, seed=1) == drawn
    assert len(set(collection.sample(even, 400, seed=2)) & set(drawn)) < 100
    assert len(collection.sample(even, 20_000, seed=1)) == 5250


def test_an_item_replaces_what_it_held_only_when_it_is_whole(collection):
    def save(*parts):
        with catalog.writing("default", SILENT) as writer:
            writer.manifest.save(Source("test", "saved"))
            for words, flags in parts:
                writer.put("test", [Item("file", documents=[Document(word, "", word) for word in words], **flags)])

    save(("ab", {}), ("abc", {}))
    assert texts(collection) == ["a", "b", "c"]
    save(("", {"keep": True}))
    assert texts(collection) == ["a", "b", "c"]
    save(("ad", {"more": True}))
    assert texts(collection) == ["a", "b", "c", "d"]
    save(("ad", {"more": True}), ("e", {"continued": True}))
    assert texts(collection) == ["a", "d", "e"]
    save(("", {}))
    assert texts(collection) == []


def test_equal_ids_lose_nothing_and_are_qualified_ids(collection, tmp_path):
    for name in ("one", "two"):
        records = [{"id": "1", "text": f"fern {name}"}, {"id": name, "text": "moss"}]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    upkeep.add("default", sorted(tmp_path.glob("*.jsonl")), SILENT)
    assert sorted(found("moss")) == ["one", "two"]
    assert found("fern one") == [f"{tmp_path / 'one.jsonl'}:1"]
    assert len(found("fern")) == 2


def test_an_export_moves_in_whole(collection, tmp_path):
    documents = [
        Document("1", "Fern", text, "/a", source, "pdf", "en", "2020-01-02") for source, text in ("ax", "ay", "bx")
    ]
    with catalog.writing("old", SILENT) as writer:
        writer.manifest.save(Source("test", "saved"))
        writer.put("test", [Item(str(number), documents=[document]) for number, document in enumerate(documents)])
    (tmp_path / "old.jsonl").write_bytes(b"".join(upkeep.export("old")))
    upkeep.add("default", [tmp_path / "old.jsonl"], SILENT)
    assert sorted(upkeep.export("default")) == sorted(upkeep.export("old"))
    assert len(set(found("fern"))) == 3


def test_a_mistyped_word_gets_the_collections_own(collection):
    put(["the locking of files", "locking rules", "docking", "fail", "final", "final word"])
    assert collection.suggest("kocking") == "locking"
    assert collection.suggest("fial") == "fail"
    assert collection.suggest("lokcing") == "locking"
    assert collection.suggest("zzzzzz") is None


def test_upkeep_from_start_to_end(collection, tmp_path):
    for word in ("fern", "moss", "yew"):
        (tmp_path / f"{word}.txt").write_text(f"about {word}")
    for _ in range(2):
        assert upkeep.add("default", [tmp_path], SILENT).documents == 3
    (tmp_path / "fern.txt").rename(tmp_path / "moved.txt")
    (tmp_path / "moss.txt").write_text("about lichen now")
    (tmp_path / "yew.txt").unlink()
    assert upkeep.update("default", SILENT).documents == upkeep.rebuild("default", SILENT) == 2
    assert found("fern") == [str(tmp_path / "moved.txt")]
    assert found("yew") == found('"about moss"') == []
    exported = sorted(json.loads(line)["text"] for line in upkeep.export("default"))
    assert exported == texts(collection) == ["about fern", "about lichen now"]
    assert upkeep.remove("default", str(tmp_path), SILENT) == 2
    assert upkeep.status("default").documents == 0
