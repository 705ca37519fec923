"""What is marked as boilerplate, quoted or a heading in mail, plain text, Markdown and reStructuredText."""

import json
import random
import re

import pytest


def words(text, zones, kind):
    """The words of one kind of zone. Those of "body" are in no zone but a heading."""
    kinds = ["body"] * len(text)
    for each in (kind, "quoted", "boilerplate") if kind == "heading" else ("quoted", "boilerplate"):
        for start, end, _ in (zone for zone in zones if zone.kind == each):
            kinds[start:end] = [each] * (end - start)
    return " ".join(re.findall(r"[^\W_]+", "".join(c if k == kind else " " for c, k in zip(text, kinds, strict=True))))


def of(document, kind="body"):
    return words(document.text, document.zones, kind)


def mail(read, body, subject="Re: Ferns"):
    return read("a.eml", f"From: Ann Oak <ann@example.org>\nSubject: {subject}\n\n{body}")[0]


REPLY = """Hi Bo,

On Sun, 14 Mar 2021 at 10:00, Bo Elm
<bo@example.org> wrote:
> Cy writes:
>> ferns need shade
> and water
> --
> Bo, gardener

Both help them.

Cheers,
Ann

-- 
Ann Oak | Head of Moss
_______________________________________________
Garden mailing list
https://example.org/listinfo/garden
"""  # noqa: W291


def test_a_reply_keeps_only_what_its_writer_said(read):
    document = mail(read, REPLY, "Re: [garden] Fwd: Ferns (fwd)")
    assert (of(document), of(document, "quoted")) == ("Both help them", "ferns need shade and water")
    assert words(document.title, document.title_zones, "body") == "Ferns"


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
def test_a_post_is_known_outside_a_mail(read, name):
    (document,) = read(name, REPLY if name == "a.txt" else json.dumps({"text": REPLY}))
    assert of(document) == "Both help them"


@pytest.mark.parametrize("divider", ["-----Original Message-----\n", "________________________________\n", ""])
def test_what_follows_a_copied_header_is_quoted_unless_it_is_forwarded(read, divider):
    body = (
        f"I agree.\n\n{divider}From: Bo Elm\nSent: Monday\nTo: Ann Oak; Cy\nAsh\nSubject: Ferns\n\nThey need shade.\n"
    )
    assert (of(mail(read, body)), of(mail(read, body), "quoted")) == ("I agree", "They need shade")
    assert of(mail(read, body, "FW: Ferns")) == "I agree They need shade"


@pytest.mark.parametrize(
    "ending",
    [
        "Sent from my phone",
        "Kind regards,\nA. Oak\nMoss Ltd, 4 High Street",
        "-ann",
        'Ánn "Mossy" Oak.',
        "This e-mail is confidential and may be privileged.\nIf you got it by mistake, delete it.",
        "To unsubscribe, write to the list's owner.",
        "-----BEGIN PGP SIGNATURE-----\nVersion: 1\n\niQEzBAEB\n=ab3d\n-----END PGP SIGNATURE-----",
    ],
)
def test_endings(read, ending):
    assert of(mail(read, f"Water them weekly.\n\n{ending}\n")) == "Water them weekly"


@pytest.mark.parametrize(
    "body",
    [
        "Thanks!\nThe ferns are doing well now.",
        "It worked.\n\nThanks\n\nDo they need feeding too?",
        "Buy these:\n\nPeat",
        "The botanist said:\nferns are older than trees.",
        "Hi I need help\nwith my ferns.",
    ],
)
def test_what_only_resembles_boilerplate_stays(read, body):
    assert of(mail(read, body)) == " ".join(re.findall(r"[^\W_]+", body))


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("See https://example.org/a_(b)?c=d, www.example.org or mailto:a.b@example.org today", "See or today"),
        (
            "# Copyright (c) 2021 Ann Oak\n#\n# This program is free software: you can\n# share it.\n#\n# Counts",
            "Counts",
        ),
        ("Faster. (Contributed by Łucja van Oak and Bo Elm.) Patch by Cy Ash, thanks", "Faster thanks"),
        ("The play was written by Marlowe (Kit Marlowe)\n", "The play was written by Marlowe Kit Marlowe"),
        ("Fix a (Ann Oak)\nFix b (Bo Elm, Cy)\nFix c (Ann Oak)\nAdd d (Cy Ash)\n", "Fix a Fix b Fix c Add d"),
        ("Authors:\n  - Ann Oak\n  - Bo Elm\n\nSee linkgit:git-log[1]\ninclude::a.txt[]\n", "See git log 1"),
        ("Mend it\n\nSigned-off-by: Ann Oak\nAuthor: Bo Elm\n", "Mend it"),
    ],
)
def test_addresses_notices_and_credits(read, text, body):
    assert of(read("a.txt", text)[0]) == body


def test_markdown(read):
    (document,) = read(
        "a.md",
        "---\nlayout: post\nsummary: On moss\n---\n# Moss\n[![build](b.svg)](ci) It [grows](grow.md) <!-- todo -->\n"
        '<img src="a.png"> {% include x %}\n```python\n# comment <b>\n```\n## Care\n[1]: care.md\n',
    )
    assert (of(document), of(document, "heading")) == ("On moss Moss It grows comment b Care", "Moss Care")


def test_restructured_text(read):
    (document,) = read(
        "moss.rst.txt",
        ".. _label:\n\nMoss\n====\n\n:Author: Ann Oak\n\n.. sectionauthor:: Bo\n.. index::\n   single: plant\n\n"
        ".. function:: grow(rate)\n   :noindex:\n\n   :class:`Spore` and `a guide <guide.html>`_\n\n"
        "   :param rate: speed\n\n.. a comment\n   on two lines\n\nEnd\n",
    )
    assert (document.type, document.title, document.fields) == ("rst", "Moss", {"author": ("Ann Oak",)})
    assert (of(document), of(document, "heading")) == ("Moss grow rate Spore and a guide rate speed End", "Moss")
    assert read("bare.rst.txt", "No heading")[0].title == "bare"


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.rst", "a.eml"])
def test_zones_lie_within_any_text(read, name):
    pieces = [
        *REPLY.split("\n"),
        *"\n\n\n\n >@(`:",
        "---\n",
        "a: b\n",
        "```",
        ".. x::",
        "From: a",
        "===",
        " by A",
        "](",
    ]
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=chance.randrange(25))) + "x"
        (document,) = read(name, f"Subject: s\n\n{text}" if name == "a.eml" else text)
        assert all(0 <= start < end <= len(document.text) for start, end, _ in document.zones), text


def test_the_tags_of_an_xml_file_are_boilerplate(read):
    (document,) = read("a.xml", '<?xml version="1.0"?><note kind="a">Ferns like shade</note>')
    assert [document.text[start:end] for start, end, _ in document.zones] == [document.text[:36], "</note>"]


@pytest.mark.parametrize("said", ["", "Ferns need shade"])
@pytest.mark.parametrize(
    "notice",
    [
        "\t[[alternative HTML version deleted]]",
        "An HTML attachment was scrubbed...\nURL: <https://example.org/a.html>",
        "An embedded and charset-unspecified text was scrubbed...\nName: not available\nUrl : https://example.org/a",
        "-------------- next part --------------\nA non-text attachment was scrubbed...\nName: a.png\nSize: 7 bytes",
    ],
)
def test_what_an_archive_leaves_for_an_attachment_is_boilerplate(read, said, notice):
    assert of(mail(read, f"{said}\n\n{notice}\n")) == said


@pytest.mark.parametrize(
    "notice",
    [
        "This program is free software",
        "This library is distributed in the hope",
        "You should have received a copy of the",
        "Permission to use, copy, modify",
        "The above copyright notice",
        "THE SOFTWARE IS PROVIDED",
        "Redistributions in binary",
        "Licensed under the",
        "Unless required by applicable law",
        "Use of this source code is governed",
        "This work is licenced under",
        "This file is licensed under",
        "This Source Code Form is subject to the terms",
    ],
)
def test_each_opening_of_a_licence_is_found(read, notice):
    assert of(read("a.txt", f"Ferns\n\n© 2020 Acme\n\n{notice} and so on\n\nneed shade")[0]) == "Ferns need shade"
