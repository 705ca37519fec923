"""What is marked in the mail of Lotus Notes, Outlook, GroupWise, Gmail and phones."""

import json
import random

import pytest

from repository.readers.plain.message_zones import message_zones
from tests.repository.readers.test_zones import mail, of

PEOPLE = "Ann Oak/Sales/Moss@Moss, Cy \nAsh/Legal/Moss@Moss, " * 20 + "Di \nYew"
NOTES = f"\tBo Elm@MOSS\n\t03/14/2021 10:00 AM\n\t\t \n\t\t To: {PEOPLE}\n\t\t cc: \n\t\t Subject: Ferns"
HEADERS = [
    NOTES,
    "Bo Elm\nSent by: Cy Ash\n14.03.2021 10:00\n\nTo:   Ann Oak\ncc:\n\nSubject:  Ferns",
    '"Bo Elm" <bo@example.org> on 03/14/2021 10:00:07 AM\nPlease respond to Bo\nTo: Ann Oak\ncc:  \nSubject: Ferns',
    "\tMoss Trading\n\t\n\tFrom:  Bo Elm          03/14/2021 10:00 AM\n\t\n\nTo: Ann Oak\ncc:  \nSubject: Ferns",
    "\tBo Elm 03/14/2021 10:00 AM \t   To: Ann Oak/Sales/Moss@Moss  cc:   Subject: Ferns",
    "          Bo Elm\n          Sales      To:  Ann\n          03/14/21   cc:\n          10:00 AM   Subject: Ferns",
    '>>> "Bo Elm" <bo@example.org> 03/14/21 10:00AM >>>',
    "*From:* Bo Elm\n*Sent:* Sunday\n*To:* " + "Oak, Ann; Ash,\nCy; " * 9 + "\n*Subject:* Ferns\nImportance: High",
    "From: Bo Elm\nSent: Sunday\nSubject: " + "Ferns and mosses " * 4 + "\nof the north",
    "Received: from a.example.org\n\tby relay with SMTP\nFrom: Bo Elm\nMime-Version: 1.0\nContent-Type: text/plain",
    "Von: Bo Elm\nGesendet: Sonntag\nAn: Ann Oak\nBetreff: Farne",
]
FORWARDS = [
    "----- Forwarded by Ann Oak/Sales/Moss on 03/15/2021 09:00 AM -----",
    "---------------------- Forwarded by Ann Oak/Sales/Moss on 03/15/2021 09:00 \nAM ---------------------------",
    "---------- Forwarded message ---------",
    "Begin forwarded message:",
]


@pytest.mark.parametrize("header", HEADERS)
def test_what_a_reply_copies_is_quoted_without_its_header_and_sign_off(read, header):
    document = mail(read, f"I agree.\n\n\n{header}\n\nThey need shade.  Bo\n")
    assert (of(document), of(document, "quoted")) == ("I agree", "They need shade")


@pytest.mark.parametrize("divider", FORWARDS)
def test_a_forward_is_body_with_all_its_history(read, divider):
    document = mail(read, f"See this\n{divider}\n\n{NOTES}\n\nAnn -\nThey need shade.\n\n{HEADERS[1]}\n\nAnd water?")
    assert of(document) == "See this They need shade And water"


def test_office_mail_is_known_in_a_record(read):
    (document,) = read("a.jsonl", json.dumps({"text": f"I agree.\n\n{NOTES}\n\nThey need shade."}))
    assert of(document) == "I agree"


@pytest.mark.parametrize(
    "body",
    [
        "Jeff -\n\nThey need shade.\n\nThanks, Sue",
        "Jeff - They need shade. Thanks, Ann",
        "Jeff and Cy:\nThey need shade.\n\nAnn\n\n - Ferns of the north.doc\n - plan.xls",
        "They need [IMAGE] shade. <<plan.doc>> << File: a b.xls >> (See attached file: a.pdf) [image: logo]",
        "They need shade.\n\nAnn Oak\n" + "Moss Trading\n" * 8 + "Tel 555 0100",
        "They need shade.\n++CONFIDENTIALITY NOTICE++\nIf you are not the intended recipient, delete it.",
    ],
)
def test_greetings_sign_offs_and_stubs(read, body):
    (document,) = read("a.eml", f"From: ann.oak@example.org\nTo: jeffrey.elm@example.org\nSubject: Ferns\n\n{body}\n")
    assert of(document) == "They need shade"


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("Background: they need shade.", "Background they need shade"),
        ("However, they need shade. Ask Bo.", "However they need shade Ask Bo"),
        (
            "My flight\n\nFrom: Oslo\nTo: Rome\nDate: Sunday\n\nis late.",
            "My flight From Oslo To Rome Date Sunday is late",
        ),
        (f"{HEADERS[1]}\n\nDate: Sunday at noon\nWhere: the shed", "Where the shed"),
        ("Yes.\n\nAnn\n\nThe ferns have all died since.", "The ferns have all died since"),
        (f"We met on\n03/14/2021 10:00 AM\nand agreed.\n\n{HEADERS[-1]}", "We met on 03 14 2021 10 00 AM and agreed"),
    ],
)
def test_what_only_resembles_a_header_or_a_greeting_stays(read, body, kept):
    (document,) = read("a.eml", f"From: ann.oak@example.org\nTo: jeffrey.elm@example.org\nSubject: Ferns\n\n{body}\n")
    assert of(document).endswith(kept)


def test_zones_lie_within_any_shuffle_of_headers():
    chance = random.Random(1)
    lines = [*"\n".join([*HEADERS[1:], *FORWARDS]).split("\n"), "", "", "> a", "Ann,", "Yes.  Ann", " - a.doc"]
    for _ in range(500):
        text = "\n".join(chance.choices(lines, k=chance.randint(1, 12)))
        assert all(start >= 0 and end <= len(text) for start, end, _ in message_zones(text, "Ann Oak", "", "Ann")), text
