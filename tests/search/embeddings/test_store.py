"""The file of vectors, with made-up vectors and no model. Each test runs on both kinds of collection."""

import numpy as np
import pytest

from clustering.norms import unit
from repository import catalog
from repository.analysis.body import title_and_body
from repository.collection import VECTORS
from repository.documents import Document, Zone
from repository.progress import SILENT
from repository.queries import EVERYTHING, Not, Phrase
from repository.vectors import Model, Passages, create_vectors, open_vectors
from search.embeddings.meaning import Meaning
from search.embeddings.nearest import document_vectors, sign_index
from search.query.lookup import look_up
from tests.repository.filling import put
from tests.search.embeddings.notes import ids

WIDTH = 200  # no multiple of 64


def random_vectors(count, seed=0):
    return unit(np.random.default_rng(seed).standard_normal((count, WIDTH), np.float32))


def passages(vectors):
    return Passages(vectors, [0] * len(vectors))


def fill(collection, vectors):
    """Gives each document the passages that `vectors` has under its id. Returns the digests by id."""
    create_vectors(collection.folder, Model("made-up", "/nowhere", [0.0] * WIDTH, False))
    with open_vectors(collection.folder) as store:
        store.follow(collection, SILENT)
        pending = store.pending()
        names = [entry.id for entry in collection.entries([keys[0] for keys in pending.values()])]
        digests = dict(zip(names, pending, strict=True))
        store.save({digests[name]: passages(np.atleast_2d(own)) for name, own in vectors.items()})
    return digests


def test_a_removed_text_leaves_nothing_in_the_folder(collection):
    put(["kept", "secret"])
    vectors = dict(zip(["kept", "secret"], random_vectors(2), strict=True))
    digests = fill(collection, vectors)

    def traces(name):
        stored = b"".join(path.read_bytes() for path in collection.folder.glob(f"{VECTORS}*"))
        levels = np.rint(vectors[name] * (127 / np.abs(vectors[name]).max())).astype(np.int8)
        parts = levels[:16], np.packbits(vectors[name] > 0), np.int64(digests[name]), np.array(digests[name], ">i8")
        return [part.tobytes() in stored for part in parts]

    with open_vectors(collection.folder):  # as a running search has it
        assert all(traces("secret"))
        with catalog.writing("default", SILENT) as writer:
            writer.delete(["secret"])
        assert all(traces("kept")) and not any(traces("secret"))


def test_vectors_follow_a_text_that_moves_but_not_one_that_changes(collection):
    put([Document("a", "", "same words"), Document("b", "", "first draft")])
    moved, edited = random_vectors(2)
    fill(collection, {"a": moved, "b": edited})
    put([Document("a", "", "other words"), Document("b", "", "second draft"), Document("c", "", "same words")])
    entries = sorted(collection.entries(collection.match(EVERYTHING, None).keys), key=lambda entry: entry.id)
    with open_vectors(collection.folder) as store:
        assert document_vectors(store, [entry.key for entry in entries]) @ moved == pytest.approx([0, 0, 1], abs=1e-3)
        assert (store.count(), len(store.pending()), len(store.signs()[0])) == (1, 2, 1)


def test_a_vector_that_comes_after_its_document_went_is_not_kept(collection):
    put(["late"])
    digests = fill(collection, {})
    with catalog.writing("default", SILENT) as writer:
        writer.delete(["late"])
    with open_vectors(collection.folder) as store:
        store.save({digests["late"]: passages(random_vectors(1))})
        assert not len(store.signs()[0])


def test_signs_find_the_text_with_the_nearest_passage(collection):
    names = [f"d{number}" for number in range(300)]
    put(names)
    vectors = dict(zip(names, random_vectors(900).reshape(300, 3, WIDTH), strict=True))
    digests = fill(collection, vectors)
    with open_vectors(collection.folder) as store:
        for name, noise in zip(names, random_vectors(50, seed=1), strict=False):
            assert sign_index(store).nearest(vectors[name][2] + noise, 5)[0] == digests[name]


def test_like_goes_by_vectors_and_needs_no_model(collection):
    put(["oak", "elm", "ash", "cod"])
    tree, fish, noise = random_vectors(3)
    fill(collection, {"oak": tree, "elm": unit(tree + noise), "ash": unit(tree + noise / 2), "cod": fish})
    assert ids(collection, "like:oak") == ["ash", "elm"]
    assert ids(collection, "like:oak -ash") == ["elm"]


@pytest.mark.parametrize("narrow", [2, 1000])
def test_conditions_bind_whether_they_are_applied_first_or_last(collection, monkeypatch, narrow):
    monkeypatch.setattr("search.embeddings.meaning._MAX_NARROW", narrow)
    put(["oak", "elm", "ash", "fir"])
    (tree,) = random_vectors(1)
    fill(collection, {"oak": tree, "elm": tree, "ash": -tree, "fir": -tree})
    with open_vectors(collection.folder) as store:
        near = Meaning(collection, store, tree).near(Not(Phrase(("oak",))))
        assert [entry.id for entry in collection.entries(near)] == ["elm"]
        assert Meaning(collection, store, tree).near(Phrase(("cod",))) == []


def test_without_its_model_or_with_a_damaged_file_a_search_goes_by_words_and_says_so(collection):
    put(["oak", "elm"])
    fill(collection, {"oak": random_vectors(1)})
    for damaged in False, True:
        if damaged:
            (collection.folder / VECTORS).write_bytes(b"no database" * 100)
        results = look_up(collection, "oak", None)
        assert [entry.id for entry in results.entries] == ["oak"]
        assert "words alone" in results.notes[0] and ("damaged" in results.notes[0]) == damaged
    put(["ash"])
    assert not (collection.folder / VECTORS).exists()


def test_the_body_is_embedded_without_boilerplate_and_a_short_reply_with_its_quote():
    text = "Home | About\n> Which oak?\nThe red\n one.\n-- Ann"
    zones = Zone(0, 12, "boilerplate"), Zone(13, 25, "quoted"), Zone(text.index("--"), len(text), "boilerplate")
    mail = Document("m", "[list] Oaks", text, zones=zones, title_zones=(Zone(0, 6, "boilerplate"),))
    assert title_and_body(mail) == ("Oaks", "The red one. Which oak?")
    assert title_and_body(Document("f", "a.txt", "words", "/x/a.txt")) == ("", "words")
