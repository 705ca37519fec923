"""Messages and mailboxes: bodies, headers, attachments and separators."""

import base64
import random
from contextlib import suppress
from email.message import EmailMessage

import pytest

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.mail import mbox

SEPARATOR = "From ann@example.org Sun Mar 14 10:00:00 2021\n"


def multipart(subtype, *parts):
    inner = "".join(f"--b\n{part}\n" for part in parts)
    return f"Subject: Parts\nContent-Type: multipart/{subtype}; boundary=b\n\n{inner}--b--\n"


def alternatives(plain, html):
    return multipart("alternative", f"Content-Type: text/plain\n\n{plain}", f"Content-Type: text/html\n\n{html}")


def test_headers_become_fields(read):
    (document,) = read(
        "a.eml",
        "From: =?utf-8?Q?Vil=C3=A0=2C_N=C3=BAria?= <n@example.org>\n"
        'To: Doe, Jo <j@example.org>,\n\t"Bo" <b@example.org>\n'
        "To: c@example.org\nCc: undisclosed-recipients:;\nDate: Sun, 14 Mar 2021 23:30:00 -0500\nMessage-ID: <3@x>\n"
        "References: <1@x>\n <2@x>\nIn-Reply-To: <2@x>\nList-Id: Moss <moss.example.org>\nSubject: Hi\n\nBody\n",
    )
    assert (document.text, document.date, document.type, document.reader) == ("Body", "2021-03-14", "email", "mail 4")
    assert document.fields == {
        "author": ("Vilà, Núria <n@example.org>",),
        "to": ("Doe, Jo <j@example.org>", "Bo <b@example.org>", "c@example.org"),
        "list": ("moss.example.org",),
        "message_id": ("3@x",),
        "references": ("1@x", "2@x"),
        "thread": ("1@x",),
        "time": ("2021-03-15T04:30:00Z",),
    }


@pytest.mark.parametrize(
    ("header", "title"),
    [
        (b"On the\n =?utf-8?Q?caf=C3=A8?=\n\tterrace", "On the cafè terrace"),
        (b"=?utf-8?Q?caf=C3?=\n =?UTF-8?Q?=A8_obert?=", "cafè obert"),
        (b"=?iso-8859-1*ca?B?Y2Fm6A?= =?koi8-r?Q?=C4=C1?=", "cafèда"),
        ("Cafè =?utf-8?Q?obert?= C:\\users".encode(), "Cafè obert C:\\users"),
        ("Совет\nContent-Type: text/plain; charset=koi8-r".encode("koi8-r"), "Совет"),
        ("会議".encode("iso2022_jp"), "会議"),
        (b"=?x-unknown?Q?plain?= 2=?3", "plain 2=?3"),
    ],
)
def test_a_subject_is_unfolded_and_decoded(read, header, title):
    assert read("a.eml", b"Subject: " + header + b"\n\nBody")[0].title == title


def test_a_malformed_header_line_costs_no_other(read):
    data = "From : a@example.org\nX-Note: one\ntwo\nSubject: Kept\nContent-Transfer-Encoding: base64 \n\nRmVybnM=\n"
    (document,) = read("a.eml", data)
    assert (document.title, document.text, document.fields["author"]) == ("Kept", "Ferns", ("a@example.org",))


def test_a_message_without_a_body_is_found_by_its_header(read):
    (document,) = read("a.eml", "Subject: Lunch is here\nReceived: by x; Sun, 14 Mar 2021 10:00:00 +0000\n\n")
    assert (document.title, document.text, document.date) == ("Lunch is here", "", "2021-03-14")


@pytest.mark.parametrize(
    ("plain", "html", "text"),
    [
        ("Open this in a browser that shows it well.", "<p>Ferry at nine</p>", "Ferry at nine"),
        ("*Ferry* at nine", "<p><b>Ferry</b> at nine</p>", "*Ferry* at nine"),
        ("Ferry at nine", "<p>Ferry at nine</p><p>Quay four</p>", "Ferry at nine\nQuay four"),
        ("Ferry at nine", "<img src=a.png>", "Ferry at nine"),
        ("Ferry at nine", "<p>See picture</p>", "See picture\n\nFerry at nine"),
    ],
)
def test_no_word_of_an_alternative_is_lost_or_doubled(read, plain, html, text):
    assert read("a.eml", alternatives(plain, html))[0].text == text


def test_html_quotes_get_their_marks(read):
    html = "<p>Yes.</p><blockquote>Sure?<blockquote><p>Nine</p></blockquote></blockquote><p>Good.</p>"
    (document,) = read("a.eml", f"Subject: x\nContent-Type: text/html\n\n{html}")
    assert (document.text, document.html) == ("Yes.\n> Sure?\n>> Nine\nGood.", html)


@pytest.mark.parametrize(
    ("options", "body", "text"),
    [
        (
            "",
            "one \ntwo\n> three \n> four \nfive\n From six\n-- \nAnn",
            "one two\n> three four \nfive\nFrom six\n-- \nAnn",
        ),
        ("; DelSp=Yes", "photo \nsynthesis  \nworks", "photosynthesis works"),
    ],
)
def test_flowed_lines_are_joined(read, options, body, text):
    assert read("a.eml", f"Subject: x\nContent-Type: text/plain; format=Flowed{options}\n\n{body}")[0].text == text


@pytest.mark.parametrize(
    "parameter",
    [
        'filename="menú.txt"',
        "filename*=iso-8859-1''men%FA.txt",
        "filename*0*=utf-8'ca'men%C3;\n filename*1*=%BA; filename*2=.txt",
        'filename="=?utf-8?B?bWVuw7oudHh0?="',
    ],
)
def test_an_attachment_is_a_document_under_its_name(read, parameter):
    data = "Date: 14 Mar 2021 10:00 +0000\n" + multipart(
        "mixed", "\nSee it.", f"Content-Disposition: attachment; {parameter}\n\nSoup"
    )
    message, attached = read("a.eml", data)
    assert (message.text, message.fields["attachment"]) == ("See it.", ("menú.txt",))
    assert (attached.id, attached.parent, attached.location) == (f"{message.id}/menú.txt", message.id, message.id)
    assert (attached.title, attached.text, attached.date) == ("menú", "Soup", "2021-03-14")


@pytest.mark.parametrize("is_encoded", [False, True])
def test_an_attached_message_keeps_its_own_header(read, is_encoded):
    inner = "From: Zoë <z@example.org>\nSubject: Tides\n\nLow at noon, més o menys.\n"
    inner = (
        f"Content-Transfer-Encoding: base64\n\n{base64.b64encode(inner.encode()).decode()}"
        if is_encoded
        else f"\n{inner}"
    )
    outer, attached = read("a.eml", multipart("mixed", "\nBelow.", f"Content-Type: message/rfc822\n{inner}"))
    assert (attached.title, attached.text, attached.parent) == ("Tides", "Low at noon, més o menys.", outer.id)
    assert attached.fields["author"] == ("Zoë <z@example.org>",)


def test_attached_text_is_read_and_the_rest_is_reported(read):
    message, sheet, picture = read(
        "a.eml",
        multipart(
            "mixed",
            "Content-Type: text/calendar\n\nBEGIN:VEVENT\nSUMMARY;LANGUAGE=en:Moss wa\n lk\\, north\nEND:VEVENT",
            "Content-Type: text/csv; name=counts.csv\n\nlichen,4",
            "Content-Type: image/png\n\nxx",
            "Content-Type: application/pgp-signature\n\nxx",
        ),
    )
    assert (message.text, sheet.text) == ("Moss walk, north", "lichen\t4")
    assert (picture.location, picture.kind) == (f"{message.id}/attachment.png", "picture")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_mailbox_loses_only_its_empty_message(read, line_end):
    bodies = "Subject: first\n\nOne\n", "X-Nothing: here\n\n", "Subject: last\n\n>From me\n>>From you\n"
    box = "".join(f"{SEPARATOR}{body}\n" for body in bodies)
    first, skipped, last = read("a.mbox", f"\ufeff{box}".replace("\n", line_end))
    assert (first.id, last.id, last.numbered) == (f"{first.location}#1", f"{first.location}#3", True)
    assert (first.text, skipped.reason, last.text) == ("One", "no text", "From me\n>From you")


@pytest.mark.parametrize(
    "separator",
    [
        "From - Sun Mar  7 10:00:00 2021",
        "From 17123@xxx Sun Mar 14 10:00:00 +0000 2021",
        "From ann at example.org  Sun Mar 14 10:00 CET 2021",
        "From ann@example.org Sun, 14 Mar 2021 10:00:00 +0100",
        "From MAILER-DAEMON",
        "From ",
    ],
)
@pytest.mark.parametrize("prose", ["From Monday, Jan 4 10:00 we open", "From 9:00 to 17:00\nDate: any", "From Ann"])
def test_only_a_separator_parts_messages(read, separator, prose):
    found = read("a.mbox", f"{separator}\nSubject: x\n\nOpen:\n\n{prose}\n\nEnd\n\n" * 2)
    assert [document.text for document in found] == [f"Open:\n\n{prose}\n\nEnd"] * 2


@pytest.mark.parametrize(("error", "count"), [(0, 2), (20, 3), (9999, 3)])
def test_a_true_content_length_keeps_a_pasted_message_in_its_body(read, error, count):
    body = f"Look:\n\n{SEPARATOR}Subject: pasted\n\nInner\n"
    box = f"{SEPARATOR}Content-Length: {len(body) + error}\n\n{body}\n{SEPARATOR}Subject: last\n\nEnd\n"
    assert len(read("a.mbox", box)) == count


def test_a_separator_is_found_across_any_block_boundary(read, monkeypatch):
    box = "".join(f"{SEPARATOR}Subject: {number}\n\nText {number}\n\n" for number in range(5)).replace("\n", "\r\n")
    for size in range(1, 80):
        monkeypatch.setattr(mbox, "_BLOCK_BYTES", size)
        assert [document.text for document in read("a.mbox", box)] == [f"Text {number}" for number in range(5)]


@pytest.mark.parametrize("name", ["a.eml", "a.mbox"])
def test_damage_gives_documents_or_reasons(read, name):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = "Núria <n@example.org>", "Reunió", "14 Mar 2021 10:00 +0100"
    message.set_content("El cafè\n> obre\n-- \nN")
    message.add_alternative("<p>El cafè tanca</p>", subtype="html")
    message.add_attachment("Plànol", filename="plànol.txt")
    whole, chance, survivors = SEPARATOR.encode() + message.as_bytes(), random.Random(0), 0
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.choice(b'\n\0=?"<;:*\xe9\xff ')
        with suppress(UnreadableError):
            found = read(name, bytes(data))
            assert not any("damaged" in each.reason for each in found if isinstance(each, Skipped))
            survivors += all(repr(each).encode() for each in found if isinstance(each, Document))
    assert survivors > 250


def test_a_separator_that_is_quoted_in_a_body_parts_nothing(read):
    box = f"{SEPARATOR}Subject: mbox\n\nIt looks like\n{SEPARATOR}and so on.\n\n" * 2
    assert [document.text[-10:] for document in read("a.mbox", box.replace("\n", "\r\n"))] == ["and so on."] * 2


def test_a_mailing_lists_archive_is_a_mailbox(read):
    post = (
        "From ann at example.org  Sun Mar 14 10:00:00 2021\nFrom: ann at example.org (Ann Ito)\nSubject: Moss\n\nHi\n\n"
    )
    authors = [document.fields["author"] for document in read("2021-March.txt", post * 2)]
    assert authors == [("Ann Ito <ann@example.org>",)] * 2


def test_a_bounce_says_who_was_not_reached_and_why(read):
    status = "Reporting-MTA: dns; mx\n\nFinal-Recipient: rfc822; bo@example.org\nDiagnostic-Code: smtp; over\n quota"
    (document,) = read("a.eml", multipart("report", f"Content-Type: message/delivery-status\n\n{status}"))
    assert document.text == "rfc822; bo@example.org\nsmtp; over quota"


def test_a_saved_pages_style_sheet_is_no_text(read):
    parts = "Content-Type: text/html\n\n<p>Moss</p>", "Content-Type: text/css\n\np{color:red}"
    page, style = read("a.eml", multipart("related", *parts))
    assert (page.text, style.kind) == ("Moss", "page asset")


def test_the_media_type_serves_where_an_attachments_name_says_nothing(read):
    parts = "Content-Type: text/markdown; name=ATT1.bin\n\n# Moss", "Content-Type: application/x-zip-compressed\n\nx"
    _, notes, archive = read("a.eml", multipart("mixed", *parts))
    assert (notes.title, archive.reason) == ("Moss", "damaged: not a whole zip archive")


@pytest.mark.parametrize(
    ("header", "type"),
    [
        ("Message-ID: <1@example.org>\nDate: 14 Mar 2021 10:00 +0100\nFrom: ann@example.org\nSubject: Ferns", "email"),
        (
            "From: ann@example.org\r\nTo: bo@example.org,\r\n\tcy@example.org\r\nSubject: Ferns\r\nMime-Version: 1.0",
            "email",
        ),
        ("From: Ann\nSubject: Ferns", "text"),
        ("From: ann@example.org\nSubject: Ferns\nOrganization: Moss\nLines: 1\nDate: 14 Mar 2021", "text"),
        ("Minutes\nFrom: Ann\nTo: Bo\nDate: 14 Mar 2021\nSubject: Ferns", "text"),
    ],
)
def test_a_txt_file_is_mail_only_with_a_whole_header(read, header, type):
    (document,) = read("7.txt", f"{header}\n\nThey need shade.\n")
    assert (document.type, document.title) == (type, "Ferns" if type == "email" else "7")


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("Hi Bo,\n\n> Sun?\n\nFerns need\nshade.\n\nCheers,\nAnn\n", "Ferns need shade."),
        ("moss " * 40, "moss " * 15 + "moss…"),
        ("https://example.org/ferns\n", "7"),
    ],
)
def test_a_message_with_no_subject_is_titled_with_its_opening_words(read, body, title):
    assert read("7.eml", f"From: ann@example.org\nSubject: \n\n{body}")[0].title == title


def test_an_attached_message_that_lost_its_boundary_is_read(read):
    inner = "Subject: Inner\nContent-Type: multipart/mixed\n\nEl cafè"
    assert read("a.eml", f"Subject: Outer\nContent-Type: message/rfc822\n\n{inner}")[-1].text == "El cafè"
