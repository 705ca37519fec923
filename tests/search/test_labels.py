"""Names, key terms and sentences for groups that the tests draw themselves."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest

from repository.documents import Document, Zone
from search.features.conversations import conversations_of
from search.features.correspondents import correspondents_of
from search.features.token_stream import TokenStream
from search.features.vocabulary import LeftOut
from search.labels.context import context_of
from search.labels.names import Namer
from search.query.result_set import results_of_documents

OTHERS = ["We sailed the yacht to the harbour.", "The harbour was full, so the yacht stayed at the buoy."] * 4
NOTHING = np.zeros(0, np.uint32)


def namer_of(*groups):
    """Each group is a list of documents, or of their texts."""
    given = [Document("", "", each) if isinstance(each, str) else each for group in groups for each in group]
    results = results_of_documents(given)
    words = TokenStream([entry.words for entry in results.entries])
    entries = results.entries
    context = context_of(entries, conversations_of(entries), correspondents_of(entries), LeftOut(NOTHING, NOTHING))
    namer = Namer(words, context, lambda rows: [given[row] for row in rows])
    return namer, np.repeat(np.eye(len(groups), dtype=np.float32), [len(group) for group in groups], axis=0)


def names(*groups, ancestors=()):
    namer, memberships = namer_of(*groups)
    return namer.names(memberships, ancestors)


def said(group):
    """All that the name and the key terms of a group say, beside a group on sailing."""
    name = names(group, OTHERS)[0]
    return ", ".join((name.label, *name.terms))


def sentence(group):
    namer, memberships = namer_of(group, OTHERS)
    return namer.sentence(memberships[:, 0], namer.names(memberships, ())[0])


def zoned(text, part, kind):
    start = text.index(part)
    return Document("", "", text, zones=(Zone(start, start + len(part), kind),))


def test_one_phrase_names_a_group_if_most_of_it_has_the_phrase():
    group = [f"The garbage collector is in the {part}." for part in ("heap", "nursery", "runtime") * 3]
    name = names(group, OTHERS)[0]
    assert name.label == "garbage collector"
    assert set(name.terms) == {"heap", "nursery", "runtime"}


def test_phrases_cover_a_group_together_if_none_does_alone():
    group = ["Of the albums, and of the vinyl."] * 4 + ["It is in the charts."] * 3 + ["Two of the rock bands."] * 3
    parts = set(names(group, OTHERS)[0].label.split(", "))
    assert len(parts & {"albums", "vinyl"}) == 1
    assert parts > {"charts", "rock bands"}


def test_a_phrase_of_one_corner_does_not_name_a_group():
    corner = [Document("", "Brit Music Awards Gala", "The Brit Music Awards Gala is for pop.")] * 3
    assert names(corner + ["An album with pop.", "A band with pop."] * 12, OTHERS)[0].label.startswith("pop")


def test_a_phrase_that_few_members_have_is_only_a_key_term():
    corner = [Document("", "Brit Awards", "The Brit Awards, and again the Brit Awards.")] * 3
    name = names(corner + ["It is an album."] * 30 + ["It is a band."] * 30, OTHERS)[0]
    assert set(name.label.split(", ")) == {"album", "band"}
    assert name.terms == ("Brit Awards",)


def test_a_short_subject_line_names_its_thread_whole():
    group = [Document("", "Re: Ladders for painters", f"I have {word} of them.") for word in ("none", "two", "all")]
    assert names(group, OTHERS)[0].label == "Ladders for painters"


@pytest.mark.parametrize(
    ("title", "label"),
    [
        ("[pots] Re: glaze() cracks at 1200 degrees?", "glaze() cracks at 1200 degrees"),
        ("Re: A question that I have long had: the glaze cracks (was: Lids)", "the glaze cracks"),
        ("Re: Whether it is so that the glaze cracks on all of them", "glaze cracks"),
    ],
)
def test_a_conversation_is_named_by_the_clause_of_its_subject_that_fits(title, label):
    replies = [Document("", title, "The glaze cracks, and the glaze cracks in the kiln.")] * 5
    assert names(replies, OTHERS)[0].label == label


def test_one_members_pet_word_yields_to_what_several_share():
    pet = Document("", "Zanzibar", "It is in Zanzibar, and only in Zanzibar, as is Zanzibar. It is a teapot.")
    name = names([pet, "It is a teapot.", "It is a teapot with a lid.", "It is a lid.", "It is the lid."], OTHERS)[0]
    assert set(name.label.split(", ")[:2]) == {"teapot", "lid"}


def test_one_conversations_example_data_does_not_name_a_group_of_several():
    thread = [Document("", "Re: Help", "It is in the pigs, as are the pigs.")] * 6
    others = [Document("", "", f"It is the {word}.") for word in ("variance", "variance of it", "lid")]
    assert names(thread + others, OTHERS)[0].label.startswith("variance")


def test_a_papers_author_is_not_in_its_name():
    paper = Document("", "", f"Ann Teak and the others. It is the teapot. {'It is so, as it was. ' * 300}")
    assert names([paper] * 4, OTHERS)[0].label == "teapot"


def test_the_prefix_that_titles_share_names_their_group():
    pages = [Document("", f"pots.glaze.{name}", "") for name in ("mix", "dip", "fire", "cool", "test")]
    assert names(pages, OTHERS)[0].label == "pots.glaze"


def test_what_no_title_has_and_few_members_use_is_only_a_key_term():
    texts = ["It is in the shed, as is the shed."] * 2 + ["It is in the kiln."] * 3 + ["It is in pot.size."] * 5
    name = names(texts, OTHERS)[0]
    assert name.label == "kiln"
    assert set(name.terms) == {"shed", "pot.size"}


def test_an_acronym_and_its_plural_are_one_part_of_a_name():
    assert names(["It is an MPM, as are the MPMs."] * 6, OTHERS)[0].label in ("MPM", "MPMs")


def test_a_subject_line_that_the_replies_have_left_does_not_name_them():
    replies = [Document("", "Re: Friday puzzle", "It is the glaze, and only the glaze, that cracks.")] * 6
    assert names(replies, OTHERS)[0].label.startswith("glaze")


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("The thing is a problem for the people, I wrote.", "thing|problem|people|wrote"),
        ("It is at https://example.org/wiki/kettles or ann@kettles.net.", "example|wiki|kettles|ann"),
        ("It is as in Teak et al. and in the lids.html.", "et al|html"),
        ("It is in 1999, or in 42.", r"\d"),
        ("It is in the :func:`boil` and the \\emph{spout}.", "func|emph"),
        ("It is in Los Angeles with the pg_dump.", r"(^|, )(Angeles|dump)|(Los|pg)(,|$)"),
        ("It was fixed. (Ann Teak)", "Ann|Teak"),
        ("It was contributed by Ann Teak in the spring.", "Ann|Teak"),
        ("It is the Ã©tÃ© of the x9f3k2z.", "Ã|x9"),
    ],
)
def test_junk_is_no_name_and_no_key_term(text, unwanted):
    found = said([f"The {subject} is for the teapot. {text}" for subject in ("lid", "cosy") * 4])
    assert "teapot" in found
    assert not re.search(unwanted, found)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Teapots (slightly off course)", "It is the teapot."),
        ("", "The teapot is in r1 r2."),
        ("", "It is in KY, as is the teapot, and KY is in KY."),
        ("notes-final", "A teapot."),
    ],
)
def test_an_aside_a_variable_or_a_files_name_does_not_lead_a_name(title, text):
    assert names([Document("", title, text)] * 6, OTHERS)[0].label.lower().startswith("teapot")


def test_boilerplate_is_no_name():
    found = said(
        [
            zoned(
                "It is for the teapot. Sent from the gadget of the vendor.",
                "Sent from the gadget of the vendor.",
                "boilerplate",
            )
        ]
        * 6
    )
    assert found == "teapot"


def test_what_replies_only_quote_does_not_name_them():
    quote = "It is the wobbly spout."
    replies = [zoned(f"{quote} I like the teapot.", quote, "quoted")] * 5
    assert names([quote, *replies], OTHERS)[0].label.startswith("teapot")


def test_a_person_names_a_group_only_if_it_is_about_that_person():
    mail = Document("", "Teapots", "As Ann Teak has it, the teapot is hot.", fields={"to": ("Ann Teak <a@x.org>",)})
    assert not re.search("Ann|Teak", said([mail] * 6))
    assert names([replace(mail, title="Ann Teak")] * 6, OTHERS)[0].label == "Ann Teak"


def test_a_colleagues_name_in_a_few_titles_is_no_name():
    fields = {"to": ("ann.teak@x.org", "ann.lee@x.org")}
    mail = Document("", "For Ann", "It is for Ann, as is the teapot.", type="email", fields=fields)
    assert said([mail] * 2 + [replace(mail, title="")] * 4) == "teapot"
    assert "Ann" in said([mail] * 6)


@pytest.mark.parametrize(
    ("language", "text", "label"),
    [
        ("es", "El ejemplo es la gestión de la energía.", "gestión de la energía"),
        ("ca", "L'exemple és el carregador d'arrencada.", "carregador d'arrencada"),
    ],
)
def test_a_phrase_holds_its_links(language, text, label):
    others = [Document("", "", "El mar.", language=language)] * 6
    assert names([Document("", "", text, language=language)] * 6, others)[0].label == label


@pytest.mark.parametrize(
    ("language", "texts", "word"),
    [
        ("zh", ["我们的经济是好的。", "他说,经济在这里。"], "经济"),
        ("ja", ["これはコンピューターです。", "そのコンピューターがある。"], "コンピューター"),
        ("th", ["นี่ มหาวิทยาลัย ที่ ดี", "ไป มหาวิทยาลัย แล้ว"], "มหาวิทยาลัย"),
    ],
)
def test_a_script_without_spaces_gives_whole_words(language, texts, word):
    group = [Document("", "", text, language=language) for text in texts * 3]
    assert names(group, OTHERS)[0].label.split(", ")[0] == word


def test_no_name_is_inside_a_siblings_or_an_ancestors():
    plain = ["It is in Excel, as is Excel."] * 5 + ["It is the cell in Excel."]
    first, second, _ = names(plain, ["It is in the Excel macro."] * 6, OTHERS)
    assert second.label == "Excel macro"
    assert first.label == "Excel, cell"
    assert names(plain, OTHERS)[0].label == "Excel"
    assert names(plain, OTHERS, ancestors=["Excel"])[0].label == "Excel, cell"


def test_groups_with_nothing_to_say_still_differ():
    assert [name.label for name in names(["It is."], ["42"], [""])] == [f"Miscellaneous{n}" for n in ("", " 2", " 3")]


@pytest.mark.parametrize("seed", range(8))
def test_any_groups_get_short_distinct_names_whatever_was_named_before(seed):
    chance = random.Random(seed)
    words = ["".join(chance.choices("aeioukmnprt", k=chance.randint(3, 14))) for _ in range(60)]
    words += ["of", "the", ".", "7"] * 8
    groups = [[" ".join(chance.choices(words, k=40)) for _ in range(chance.randint(2, 12))] for _ in range(6)]
    namer, memberships = namer_of(*groups)
    namer.names(np.column_stack((memberships[:, :3], memberships[:, 3:].sum(axis=1))), ())
    found = namer.names(memberships, ())
    assert found == names(*groups)
    for name in found:
        assert len(name.label) <= 40
        assert not any(name.label in other.label for other in found if other is not name)
        assert not set(name.label.replace(",", "").split()) & set(" ".join(name.terms).split()) - {"of", "the"}


def test_the_sentence_is_whole_and_about_the_subject():
    wrapped = (
        "Care\nWe met on a wet day in the spring.\n"
        "In any season at all, and in any house, be kind. The glaze of a teapot cracks when the\n"
        "water is too hot, e.g. in winter. Bye"
    )
    found, row = sentence([wrapped, "The teapot, the glaze.", "The glaze, the teapot."])
    assert (found, row) == ("The glaze of a teapot cracks when the water is too hot, e.g. in winter.", 0)


def test_the_sentence_needs_no_other_before_it():
    leaning, plain = (
        "Unless the glaze of the teapot is on the lid.",
        "The glaze of a good old teapot is not on the lid.",
    )
    assert sentence([f"{leaning} {plain}"] * 3)[0] == plain


@pytest.mark.parametrize("kind", ["quoted", "boilerplate", "heading"])
def test_the_sentence_is_body_text(kind):
    best, plain = "The glaze of the teapot is on the lid of the teapot.", "We all had a look at the lid in the end."
    assert sentence([f"{best} {plain}"] * 3)[0] == best
    assert sentence([zoned(f"{best} {plain}", best, kind)] * 3)[0] == plain


@pytest.mark.parametrize(
    "text",
    [
        "If the teapot = brew(leaf) is in the list of the pots.",
        "> The glaze of the teapot is on the lid of the teapot.",
        "The glaze of the teapot is on the lid of the ...",
        "and the glaze of the teapot is on the lid of it.",
    ],
)
def test_code_quotes_and_scraps_are_no_sentence(text):
    assert sentence([text] * 3) is None
