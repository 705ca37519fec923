"""Tokens, folding, marks and languages."""

import random
import re

import numpy as np
import pytest

from repository.analysis import tokens
from repository.analysis.analyser import (
    ATTACHED,
    BOILERPLATE,
    BREAK,
    CAPITAL,
    CONTINUES,
    NUMBER,
    QUOTED,
    STOP,
    TITLE,
    analyse,
)
from repository.analysis.languages import stems
from repository.analysis.stop_words import stop_words
from repository.analysis.tokens import first_words, fold, folded_words, tokenise
from repository.documents import Document, Zone


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C++ and C# but a+b, #1, C++17", "c++ and c# but a b 1 c++ 17"),
        ("spin_lock() don't e-mail", "spin lock don t e mail"),
        ("Proﬁt CAFE\u0301 Straße ＡＢＣ Łódź", "profit cafe strasse abc lodz"),
        ("instal·lació bud\u00adget", "installacio budget"),
        ("大阪の予算 Linux内核", "大 阪 の 予 算 linux 内 核"),
        ("мой ёж हिन्दी", "мой ёж हिन्दी"),
        ("… \ud800 \0", ""),
    ],
)
def test_words(text, words):
    assert folded_words(text) == words.split()


def test_tokens_agree_with_a_regular_expression_across_windows(monkeypatch):
    monkeypatch.setattr(tokens, "_WINDOW", 64)
    chance = random.Random(0)
    texts = ["".join(chance.choices("abcéЖ1    ,,\n", k=chance.randint(0, 400))) for _ in range(60)]
    found = tokenise(texts)
    for text, start, end in zip(texts, found.bounds, found.bounds[1:], strict=False):
        expected = list(re.finditer(r"\w+", text))
        spans = [word.span() for word in expected]
        assert list(zip(found.starts[start:end], found.ends[start:end], strict=True)) == spans
        assert [found.spellings[form] for form in found.forms[start:end]] == [word[0] for word in expected]
        assert list(zip(*first_words(text, 20), strict=True))[:20] == spans[:20]


def test_marks():
    marks = analyse([Document("", "The Fern", "grows 2 ways, then\n> quoted")]).words["flags"]
    marked = {mark: np.flatnonzero(marks & mark).tolist() for mark in (TITLE, STOP, NUMBER, CAPITAL, BREAK)}
    assert marked == {TITLE: [0, 1], STOP: [0, 5], NUMBER: [3], CAPITAL: [0, 1, 3], BREAK: [0, 2, 5, 6]}


def test_a_dash_a_closing_quote_or_a_wide_gap_breaks_a_phrase():
    text = "spin-lock don't_go - a--b' c  d\te f"
    found = tokenise([text])
    assert [text[start] for start in found.starts[found.breaks]] == list("sabcde")


def test_a_document_is_analysed_alike_in_any_batch():
    documents = [Document("", "", text) for text in ("", "The houses", "Las casas de los pueblos", "...")]
    assert analyse(documents).packed() == [analyse([document]).packed()[0] for document in documents]
    assert analyse([]).packed() == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Buy milk"),
        ("en", "static int dev_init(void) { spin_lock(&dev->lock); return 0; }"),
        ("en", "We met at a café in São Paulo, and it was the best of the year."),
        ("es", "El precio de los pisos sube"),
        (
            "es",
            "This page is a translation of the original. " * 50 + "Los precios de las casas suben en el país. " * 400,
        ),
        ("ca", "El preu dels pisos puja amb força"),
        ("fr", "Le prix des maisons est en hausse"),
        ("de", "Die Preise der Häuser steigen"),
        ("ru", "Цены на дома растут очень быстро"),
        ("ja", "大阪市の予算案について"),
    ],
    ids=lambda value: value[:12],
)
def test_languages(language, text):
    assert analyse([Document("", "", text)]).languages == [language]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "lock locks locking"),
        ("es", "configuración configuraciones configurar"),
        ("ca", "configuració configuracions configurar"),
        ("pt", "informação informações"),
        ("fr", "qualité qualités"),
        ("zh", "lock locks"),
    ],
)
def test_inflections_share_a_stem_without_their_accents(language, words):
    assert len(set(stems([fold(word) for word in words.split()], language))) == 1


def test_stop_lists_hold_no_topics():
    assert {"the", "of"} <= stop_words("en")
    assert not {"computer", "web", "system"} & stop_words("en")
    assert "estado" not in stop_words("es")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Café résumé naïve: cooking recipes", "en"),
        ("Zoë Müller, São Paulo: meeting notes", "en"),
        ("Recette de la crème brûlée", "fr"),
        ("Größere Änderungen übernehmen", "de"),
    ],
)
def test_accents_alone_do_not_make_a_short_note_foreign(text, language):
    assert analyse([Document("", "", text)]).languages == [language]


def test_words_of_unspaced_scripts_and_of_identifiers_are_flagged():
    flags = analyse([Document("", "", "大阪市の予算 os.path, two")]).words["flags"]
    assert np.flatnonzero(flags & CONTINUES).tolist() == [1, 5]
    assert np.flatnonzero(flags & ATTACHED).tolist() == [7]


def test_words_are_flagged_by_the_zone_that_they_start_in():
    zones = Zone(0, 3, "quoted"), Zone(8, 13, "boilerplate")
    document = Document("", "[list] Ferns", "one two three", zones=zones, title_zones=(Zone(0, 6, "boilerplate"),))
    flags = analyse([document]).words["flags"]
    assert np.flatnonzero(flags & QUOTED).tolist() == [2]
    assert np.flatnonzero(flags & BOILERPLATE).tolist() == [0, 4]
