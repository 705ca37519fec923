"""Names are phrases of the documents, in their spelling."""

import random
from dataclasses import replace

from repository.documents import Document
from tests.topics import TOPICS, documents, explored


def labels(exploration):
    return sorted(group.label for group in exploration.groups)


def rewritten(given, old, new):
    return [replace(document, text=document.text.replace(old, new)) for document in given]


def plain_documents(count):
    return rewritten(documents(count), " of mercury.", ". Mercury.")


def test_a_name_is_the_groups_phrase():
    exploration = explored(plain_documents(90))
    assert labels(exploration) == ["heavy metal", "rock band", "solar system"]
    for group in exploration.groups:
        assert len(group.terms) >= 5
        assert set(group.terms) <= {*group.label.split(), *TOPICS[group.label].split()}


def test_a_name_has_the_documents_spelling_not_stems():
    given = rewritten(plain_documents(90), "solar system", "Planètes Géantes")
    assert labels(explored(rewritten(given, "rock band", "touring companies"))) == [
        "Planètes Géantes",
        "heavy metal",
        "touring companies",
    ]


def test_a_name_is_spelt_from_deep_in_a_long_document():
    chance = random.Random(0)
    given = [
        replace(document, text=" ".join(str(chance.random()) for _ in range(900)) + f" {document.text}" * 120)
        for document in plain_documents(30)
    ]
    exploration = explored(given)
    assert len(exploration.groups) == 3
    for group in exploration.groups:
        assert all(group.label in document.text for document in exploration.reader.documents(group.typical))


def test_never_the_query_a_number_or_a_stop_word():
    given = rewritten(plain_documents(90), "solar system", "1999 which mercury")
    exploration = explored(given)
    names = [*exploration.groups, *(child for group in exploration.groups for child in exploration.children(group))]
    assert not {word.lower() for group in names for word in (group.label, *group.terms)} & {"1999", "which", "mercury"}


def test_ignored_words_neither_name_nor_appear():
    exploration = explored(plain_documents(90), ignore=("Planets, band",))
    said = " ".join(word for group in exploration.groups for word in (group.label, *group.terms)).split()
    assert "orbit" in said or "sun" in said
    assert not {"planet", "band"} & set(said)


def test_one_document_is_named_by_its_own_words():
    (group,) = explored([Document("a", "", "Mercury is a liquid metal.")]).groups
    assert group.label == "liquid metal"


def test_no_stop_word_of_another_language_names_a_group():
    given = [replace(document, language="ca") for document in plain_documents(60)]
    exploration = explored(rewritten(given, "solar system", "with the, that from"))
    said = " ".join(word for group in exploration.groups for word in (group.label, *group.terms)).lower().split()
    assert "heavy" in said
    assert not {"the", "and", "with", "that", "from"} & set(said)


def test_stepping_to_a_level_gives_the_names_of_opening_it():
    given = documents(120, topics=4)
    stepped = explored(given)
    for alpha, _ in stepped.steps[:6]:
        stepped = stepped.at(alpha)
        opened = explored(given, alpha=alpha)
        assert [(g.label, g.terms) for g in stepped.groups] == [(g.label, g.terms) for g in opened.groups]
