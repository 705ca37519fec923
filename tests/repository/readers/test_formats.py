"""Choosing a reader, decoding, the size limit, and the text formats."""

import gzip
import random
from dataclasses import replace

import pytest

from repository.errors import UnreadableError
from repository.readers import registry
from repository.readers.charsets import decode
from repository.readers.dates import iso_date, publication_date
from repository.readers.formats import read_file, read_page
from repository.readers.preview import as_markdown
from repository.readers.raw import MAX_BYTES, MAX_LINE
from tests.repository.readers.samples import pdf

CATALAN = "El cafè obre a les nou. Després de la reunió, la Núria va dir: “això és força difícil”.\n"
RUSSIAN = "Городской совет утвердил бюджет на следующий год после долгого обсуждения.\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (CATALAN, encoding)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac-roman")
        ),
        ("Grüße aus München, die Rechnung für März liegt bei.\n", "cp850"),
        ("会議の資料を確認してください。\n", "iso2022_jp"),
        ("Plain English, with no mark of its byte order.\n", "utf-16-le"),
        (RUSSIAN, "cp1251"),
        ("大阪市の予算案について、市議会は来年度の方針を決定しました。\n", "shift_jis"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "NOTES", "a.v2"])
def test_text_is_read_in_any_encoding_under_any_name(read, text, encoding, name):
    assert read(name, text.replace("\n", "\r\n").encode(encoding))[0].text == text


def test_a_hole_of_nuls_and_a_commented_label_mislead_no_detection():
    assert decode(CATALAN.encode() + bytes(4000)).startswith(CATALAN)
    page = f'<!-- <meta charset="koi8-r"> --><meta charset="windows-1251">{RUSSIAN}'
    assert decode(page.encode("cp1251"), is_html=True) == page


def test_one_stray_byte_spoils_only_itself(read):
    data = CATALAN.encode() + b"\xff"
    assert read("a.txt", data)[0].text == f"{CATALAN}\ufffd"
    assert read("a.tsv", b"text\n" + data)[0].text == CATALAN.strip()


def test_gzip_and_suffix_case_make_no_difference(read):
    (document,) = read("Guide.MD.GZ", gzip.compress(b"No heading here."))
    assert (document.type, document.title, document.text) == ("markdown", "Guide", "No heading here.")
    assert document.id == document.location


def test_files_without_a_suffix_are_known_by_their_start(read):
    assert read("page", "<!DOCTYPE html><title>T</title><p>x")[0].type == "html"
    assert read("1700.host", "From: a@example.org\nSubject: Hi\n\nBody")[0].type == "email"
    kinds = map(registry.unread_kind, ("photos.png/README", "IMG.JPG", "backup.rar", "backup.tar.gz"))
    assert list(kinds) == ["", "picture", "archive", ""]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("empty.txt", b" \n", "no text"),
        ("blob", random.Random(0).randbytes(4000), "not text"),
        ("cut.txt.gz", gzip.compress(random.Random(0).randbytes(999))[:500], "damaged"),
        ("old.pages", b"x", "save it as DOCX"),
        ("a.docx", b"not a zip", "damaged"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_has_a_reason(read, name, data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(name, data)


@pytest.mark.parametrize(("name", "limit"), [("large.txt.gz", MAX_BYTES), ("large.jsonl.gz", MAX_LINE)])
def test_the_size_limit_holds_once_unpacked(read, name, limit):
    with pytest.raises(UnreadableError, match="size limit"):
        read(name, gzip.compress(b"a" * 1_000_000) * (limit // 1_000_000 + 1))


def test_a_missing_file_has_a_reason(tmp_path):
    with pytest.raises(UnreadableError, match=r"no such file|cannot find"):
        list(read_file(tmp_path / "gone.txt"))


def test_a_fetched_text_uses_the_header_charset():
    page = read_page("да".encode("koi8-r"), "http://example.org/a%20b.txt", "text/plain", "koi8-r")
    assert (page.document.text, page.document.title) == ("да", "a b")
    with pytest.raises(UnreadableError, match="image/png"):
        read_page(b"", "http://example.org/", "image/png")


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.txt", "Minutes of May\n\nWe met.\n", "Minutes of May"),
        ("a.txt", "Dear all,\n\nWe met.\n", "a"),
        ("a.txt", "A sentence that runs\non to the next line.\nAnd on.", "a"),
        ("a.md", "```\n# a comment\n```\n# The [real](x) `one` #\n", "The real one"),
        ("a.md", '---\ntitle: "Stated"\n---\n# Other\n', "Stated"),
        ("a.rst", ".. _label:\n\n=======\nLocking\n=======\n\nText\n", "Locking"),
    ],
)
def test_titles(read, name, text, title):
    assert read(name, text)[0].title == title


def test_previews(read):
    assert as_markdown(read("a.txt", "# plain")[0]) is None
    assert as_markdown(read("a.md", "# Title\n\n- one")[0]) == "# Title\n\n- one"
    page = read("a.html", "<h2>T</h2><ul><li><a href=x>one</a> *two*</ul><pre>a\n  b</pre>")[0]
    assert as_markdown(page) == "## T\n\n- one \\*two\\*\n\n```\na\n  b\n```"
    rst = "Top\n===\n\nSee :ref:`the guide <g>` and ``x``::\n\n    a\n      b\n\nSub\n---\n\n.. note:: Mind it.\n"
    lines = [line for line in as_markdown(read("a.rst", rst)[0]).splitlines() if line.strip("~")]
    assert lines == ["# Top", "See the guide and ``x``:", "a", "  b", "## Sub", "**Note** Mind it."]


@pytest.mark.parametrize(
    "spelling",
    [
        *("2021-03-14", "2021/3/14", "20210314", "2021-03-14T23:00:00-05:00", "14/03/2021", "3/14/21", "14.03.2021"),
        *("March 14th, 2021", "14-Mar-21", "Sun, 14 Mar 2021 10:00:00 +0100", "1615716000", "44269"),
    ],
)
def test_dates(spelling):
    assert iso_date(spelling) == "2021-03-14"


@pytest.mark.parametrize("spelling", ["", "soon", "2021-02-30", "01/02/2024"])
def test_a_doubtful_date_is_not_guessed(spelling):
    assert iso_date(spelling) == ""


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("latin1", "cp1252", "l’œuvre coûte 5 €"),
        ("us-ascii", "cp1252", "“quoted”"),
        ("ISO-8859-1", "utf-8", "mislabelled cafè"),
        ("utf-8", "cp1252", CATALAN),
        ("\udcc3utf-8", "cp1252", CATALAN),
        ("unknown-8bit", "cp1251", RUSSIAN),
        ("gb2312", "gbk", "朱镕基"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("x-sjis", "cp932", "①髙橋"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("unicode-1-1-utf-7", "utf-7", "Größe"),
        ("iso-2022-kr", "iso2022_kr", "도서관"),
        ("cp850", "cp850", "Größe"),
        ("zlib", "ascii", "no codec but a charset is run"),
        (None, "utf-8", '<meta charset="koi8-r"> is how to say it, més o menys'),
    ],
)
def test_charset_labels(label, encoding, text):
    assert decode(text.encode(encoding), label) == text


@pytest.mark.parametrize(
    "front",
    [
        "---\n# note\ntitle: >-\n  Moss: a\n  life\ndate: 2021-03-14 10:00\ntags: [a, b]\nmenu:\n  title: x\n...\n",
        '+++\ntitle = "Moss: a life"\ndate = 2021-03-14\ntags = ["a", "b"]\n[menu]\ntitle = "x"\n+++\n',
    ],
)
def test_front_matter(read, front):
    (document,) = read("a.md", f"{front}# Other\n")
    assert (document.title, document.date) == ("Moss: a life", "2021-03-14")
    assert document.fields == {"keywords": ("a", "b"), "menu_title": ("x",)}


@pytest.mark.parametrize(
    ("front", "title"),
    [
        ("title: Moss: a life", "Moss: a life"),
        ("title: No", "No"),
        ("Only a paragraph between rules.\n", "Other"),
        ("a: " + "[" * 3000, "Other"),
        ("a0: &a0 [[]]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 99}]\n" for n in range(9)), "Other"),
    ],
    ids=["colon", "word", "rules", "deep", "aliases"],
)
def test_odd_front_matter_costs_nothing(read, front, title):
    assert read("a.md", f"---\n{front}\n---\n# Other\n")[0].title == title


def test_a_newer_reader_changes_the_version_of_its_files_and_of_containers(monkeypatch):
    names = "a.md", "a.zip", "a.eml", "NOTES", "a.csv"
    before = list(map(registry.reader_version, names))
    newer = replace(registry.FORMATS["markdown"], version=99)
    monkeypatch.setitem(registry.FORMATS, "markdown", newer)
    monkeypatch.setitem(registry.BY_SUFFIX, "md", newer)
    monkeypatch.setattr(registry, "_version", registry._version.__wrapped__)
    assert [registry.reader_version(name) != old for name, old in zip(names, before, strict=True)] == [True] * 4 + [
        False
    ]


@pytest.mark.parametrize(
    ("spelling", "day"),
    [
        ("2021", "01-01"),
        ("2021 Mar", "03-01"),
        ("2021 Mar 14", "03-14"),
        ("2021/03//", "03-01"),
        ("2021 Spring", "01-01"),
    ],
)
def test_a_year_or_a_month_stands_for_its_first_day(spelling, day):
    assert publication_date(spelling) == f"2021-{day}"


def test_only_the_top_of_front_matter_gives_the_title_and_the_date(read):
    nested = '[extra]\ntitle = "Menu"\ndate = 1999-01-01\n+++\n# Heading\n'
    (document,) = read("a.md", f'+++\ntitle = "Ferns"\ndate = 2021-03-14\n{nested}')
    assert (document.title, document.date) == ("Ferns", "2021-03-14")
    assert read("a.md", f"+++\n{nested}")[0].title == "Heading"


@pytest.mark.parametrize("spelling", ["14. März 2021", "14 mars 2021", "14 de marzo de 2021", "14th of March, 2021"])
def test_months_are_known_in_several_languages(spelling):
    assert iso_date(spelling) == "2021-03-14"


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.eml", "a.csv"])
def test_a_signature_overrules_the_suffix_of_a_plain_format(read, name):
    (document,) = read(name, pdf([(10, "Moss")]))
    assert (document.type, document.text) == ("pdf", "Moss")


def test_noise_is_no_text_under_any_name(read):
    with pytest.raises(UnreadableError, match="not text"):
        read("a.txt", random.Random(0).randbytes(3000))


def test_one_indented_object_under_an_unknown_suffix_is_text(read):
    assert read("a.ipynb", '{\n "cells": [\n  {\n   "source": "moss"\n  }\n ]\n}\n')[0].type == "text"


@pytest.mark.parametrize(
    ("name", "record"), [("a.jsonl.gz", '{"text": "%s"}\n'), ("a.mbox.gz", "From a\nSubject: s\n\n%s\n\n")]
)
def test_a_compressed_file_is_read_up_to_where_it_is_cut(tmp_path, name, record):
    texts = [random.Random(seed).randbytes(50).hex() for seed in range(100)]
    data = gzip.compress("".join(record % text for text in texts).encode())
    (tmp_path / name).write_bytes(data[: len(data) // 2])
    found = read_file(tmp_path / name)
    assert [next(found).text for _ in range(40)] == texts[:40]
    with pytest.raises(UnreadableError, match="cut short"):
        list(found)
