"""Seeded random and mutated inputs for the parsers that are our own. ALPHACUT_FUZZ_ROUNDS=12000 runs for minutes."""

import csv
import io
import math
import os
import random
import re
from contextlib import suppress
from datetime import date
from email.message import EmailMessage

import pytest

from repository.documents import Document, Skipped
from repository.errors import UnreadableError, UsageError
from repository.logins import mask_logins
from repository.readers import formats
from repository.readers.dates import iso_date, publication_date
from repository.readers.pdf.printed_date import printed_date
from repository.readers.raw import RawDocument
from repository.readers.records.csv_rows import csv_rows
from repository.readers.records.numbers import number
from repository.readers.records.table import read_table
from search.query.parser import parse
from tests.repository.readers.test_references import SHAPES
from tests.repository.readers.test_zones import REPLY

ROUNDS = int(os.environ.get("ALPHACUT_FUZZ_ROUNDS", "100"))
SEPARATOR = b"From ann@example.org Sun Mar 14 10:00:00 2021\n"
SIGNS = [*"\n\n\r\t  \0\f\x85\u2028\ufeff\"'`\\/,;:.=?*#@<>(){}[]-+_~|%$&09éİſß²٣東", "\r\n", "\n\n", "9" * 30]


def message():
    mail, inner = EmailMessage(), EmailMessage()
    mail["From"], mail["Subject"] = "Vilà, Núria <n@example.org>", "Re: [moss] Reunió"
    mail["Date"], mail["References"], inner["Subject"] = "14 Mar 2021 10:00 +0100", "<1@x> <2@x>", "Inner"
    mail.set_content(REPLY, params={"format": "flowed"})
    mail.add_alternative("<p>El cafè</p><blockquote>tanca</blockquote>", subtype="html")
    mail.add_attachment("Plànol", filename="plànol.txt", cte="base64")
    mail.add_attachment(inner)
    for count, part in enumerate(part for part in mail.walk() if part.get_content_maintype() == "multipart"):
        part.set_boundary(f"b{count}")
    return mail.as_bytes()


SAMPLES = {name: text.encode() for name, text in SHAPES.items()} | {
    "a.eml": message(),
    "a.mbox": 2 * (SEPARATOR + message()),
    "post.txt": f"Moss\n====\n\n{REPLY}\nCopyright 2020 Ann\nWritten by Ann Ito, https://example.org/a\n".encode(),
    "a.md": b"---\ntitle: A\ndate: 2021-03-14\ntags: [a, {b: c}]\n---\n# B\n[c](d) <!-- e -->\n```sh\nf\n```\nG\n===\n",
    "toml.md": b'+++\ntitle = "A"\ndate = 2021-03-14\n[extra]\nb = [1, 2.5]\n+++\nText\n',
    "a.rst": b"===\nA\n===\n\n:date: 2021\n\n.. note:: b\n   :class: c\n\n:ref:`d` `e <f>`_::\n\n  g\n\n.. h\n",
    "records.csv": b'sep=;\nTitle\n\nid;text;date;url\n1;"a\nb";14/03/2021;http://a:b@c/\n2;"c ""d""";1 May 2021;',
    "ledger.tsv": b'Report\npayee\tAPI key\tsum\n"Moss\ta8f3\t12,5\nFern 3"\t\t"7"\n',
    "a.rtf": rb"{\rtf1 Moss{\object{\*\objdata 0105000002000000 020000005000 00000000 00000000 1a000000 "
    rb"0200 6100 6200 00000300 020000006300 06000000 6665726e730a}}}",
    "a.jsonl": b'{"id": 1, "text": "a", "date": 1615716000, "meta": {"b": [1]}}\n{"text": "\\ud83d", "url": "a@b"}\n',
    "a.json": b'{"documents": [{"id": 1, "text": "a", "year": 2021},\n {"id": 1, "title": ["b"], "link": "//[@"}]}',
    "export.jsonl": b'{"alphacut": 2, "id": "a", "source": "b", "title": "c", "text": "moss", "date": "2021-03-14", '
    b'"fields": {"d": ["e"]}, "zones": [[0, 4, "quoted"]], "tags": ["f"], "note": "g"}\n',
}
TABLE = b'Towns\n\nid;name;area;share\n;;(km2);(%)\n1;Vic;"1.234,5";12%\n2;Olot;(5);NA\n3;Sort;1e-3;$5\nTotal;;3;4\n'


@pytest.fixture
def chance(request):
    return random.Random(request.node.name)


def mutated(data, chance):
    """With a few spans replaced by a sign, a byte, nothing, or another span."""
    data = bytearray(data)
    for _ in range(chance.randint(1, 6)):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        new = chance.choice([chance.choice(SIGNS).encode()] * 3 + [chance.randbytes(1), b"", data[other : other + 30]])
        data[at : at + chance.choice((0, 0, 1, 1, 4, 40))] = new
    return bytes(data)


def joined(pieces, chance, most=8):
    return "".join(chance.choices(pieces, k=chance.randint(1, most)))


def read(name, data):
    return list(formats.read_stream(RawDocument(io.BytesIO(data), name, name)))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mutated_file_gives_sound_documents_or_a_reason(name, chance):
    survivors = 0
    for _ in range(ROUNDS):
        data, found = mutated(SAMPLES[name], chance), []
        with suppress(UnreadableError):
            found = read(name, data)
        documents = [each for each in found if isinstance(each, Document)]
        survivors += bool(documents)
        assert len({(each.source, each.id) for each in documents}) == len(documents), data
        for each in documents:
            assert all(0 <= start < end <= len(each.text) for start, end, _ in each.zones), data
            assert all(0 <= start < end <= len(each.title) for start, end, _ in each.title_zones), data
            assert not each.date or date.fromisoformat(each.date), data
            values = [each.id, each.title, each.text, each.location, *each.fields, *sum(each.fields.values(), ())]
            assert not re.search("[\ud800-\udfff]", "".join(values)), data
        if name.endswith("mbox"):  # its reader catches what a parser raises
            assert not [each for each in found if isinstance(each, Skipped) and "damaged" in each.reason], data
    assert survivors > ROUNDS / 20


def test_no_message_of_a_mailbox_is_lost_or_doubled(chance):
    lines = ["From here\n", "From \n", ">From a\n", "\n", "a: b\n", "From 9:00 to 5\n", "é"]
    for _ in range(ROUNDS):
        subjects = [f"s{count}" for count in range(chance.randint(1, 4))]
        box = b"".join(SEPARATOR + f"Subject: {s}\n\n{joined(lines, chance)}\n".encode() for s in subjects)
        box = box.replace(b"\n", chance.choice((b"\n", b"\r\n")))
        assert [each.title for each in read("a.mbox", box)] == subjects, box


def test_no_reference_is_lost_or_doubled(chance):
    signs = [sign for sign in SIGNS if sign not in "{}@\\\0"] + ["moss", "ER", "AB  - ", "author = "]
    for _ in range(ROUNDS):
        abstracts = [joined(signs, chance) for _ in range(3)]
        ris = "".join(f"TY  - JOUR\nTI  - t{n}\nAB  - {text}\nER  - \n" for n, text in enumerate(abstracts))
        bib = "".join(f"@book{{k, title={{t{n}}}, abstract={{{text}}}}}\n" for n, text in enumerate(abstracts))
        for name, data in (("a.ris", ris), ("a.bib", bib)):
            assert [getattr(each, "title", "") for each in read(name, data.encode())] == ["t0", "t1", "t2"], data


def test_no_row_of_a_sheet_is_lost_or_doubled(chance):
    signs = [sign for sign in SIGNS if sign != "\0"] + ["moss", "and fern"] * 9
    for _ in range(ROUNDS):
        rows, file = [(f"r{n}", f"a{joined(signs, chance)}", n) for n in range(chance.randint(1, 5))], io.StringIO()
        if any(re.search(r"\t.*[\r\n](?s:.*)\t", text) for _, text, _ in rows):
            continue  # in a TSV, such a text can be the same bytes as two rows with stray quotes
        csv.writer(file, delimiter=chance.choice(",;\t|")).writerows([("id", "text", "count"), *rows])
        found = read("a.csv", file.getvalue().encode())
        assert [getattr(each, "id", "") for each in found] == [row[0] for row in rows], file.getvalue()


def test_a_mutated_table_gives_finite_numbers_or_a_reason(chance):
    survivors = 0
    for _ in range(ROUNDS):
        data = mutated(TABLE, chance)
        with suppress(UnreadableError):
            table = read_table(*csv_rows(RawDocument(io.BytesIO(data), "a.csv", "a")))
            assert table.values.shape == (len(table.rows), len(table.measured)), data
            assert not any(map(math.isinf, table.values.flat)), data
            survivors += 1
    assert survivors > ROUNDS / 20


def test_masking_logins_keeps_offsets_and_leaves_no_password(chance):
    for _ in range(10 * ROUNDS):
        around = [joined([*SIGNS, "://", "moss"], chance) for _ in range(2)]
        masked = mask_logins(text := " https://me:hunter2@host/ ".join(around))
        assert (len(masked), "hunter2" in masked) == (len(text), False), text


def test_numbers(chance):
    for _ in range(10 * ROUNDS):
        value = round(chance.uniform(-1, 1) * 10 ** chance.randint(0, 9), 2)
        assert number(f"{value:,.2f}").with_point == value
        assert number(f"{value:,.2f}".translate(str.maketrans(",.", ".,"))).with_comma == value
        cell = joined([*SIGNS, *"1234.,.,e€", "000"], chance)
        assert not any(each is not None and math.isnan(each) for each in number(cell) or ()), cell


def test_dates(chance):
    pieces = [*SIGNS, *"   //--..", "2021", "14", "03", "31", "00", "Mar", "ſept", "aprİl", "août", "th", "de", "T"]
    for _ in range(10 * ROUNDS):
        day = date.fromordinal(chance.randint(700_000, 760_000))
        assert iso_date(day.strftime(chance.choice(("%Y-%m-%d", "%d.%m.%Y", "%B %d, %Y", "%d-%b-%Y")))) == str(day)
        text = joined(pieces, chance)
        for found in (
            iso_date(text, chance.choice((None, True, False))),
            publication_date(text),
            printed_date(text, "", ""),
        ):
            assert not found or str(date.fromisoformat(found)) == found, text


def test_a_query_is_parsed_or_refused_with_a_message(chance):
    words = ["moss", " OR ", " AND ", "NOT ", "title:", "date:", "after:", "type:", "tag:", "2021", "..", *'   ""()*-']
    survivors = 0
    for _ in range(10 * ROUNDS):
        with suppress(UsageError):
            parse(joined([*SIGNS, *3 * words], chance, 12), prefix_last=chance.random() < 0.5)
            survivors += 1
    assert survivors > ROUNDS
