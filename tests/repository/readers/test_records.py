"""Records in JSONL, JSON, CSV and TSV."""

import csv
import io
import json
import random

import pytest

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.records import as_record

SHEET = 'id,title,text\n1,Cafè,"Obre a les nou, després de la reunió"\n2,Moss,"It grows\non ""stones"""\n'
EXPECTED = [("1", "Cafè", "Obre a les nou, després de la reunió"), ("2", "Moss", 'It grows\non "stones"')]


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


@pytest.mark.parametrize(
    "data",
    [
        SHEET,
        SHEET.encode("utf-8-sig"),
        SHEET.encode("cp1252"),
        SHEET.replace(",", "\t").replace("nou\t", "nou,").encode("utf-16"),
        SHEET.replace(",", ";").replace("nou;", "nou,"),
        SHEET.replace("\n", "\r\n"),
        SHEET.replace("id,title,text", " ID , Title , TEXT "),
        f"sep=,\n{SHEET}",
        f"Notes,,\nExported today\n\n{SHEET},,\n\n",
    ],
)
def test_a_sheet_gives_the_same_records_however_it_is_saved(read, data):
    assert [(d.id, d.title, d.text) for d in read("a.csv", data)] == EXPECTED


def test_an_encoding_that_shows_only_late_is_found(read):
    data = "text\n" + "plain words\n" * 20_000 + "Després de la reunió, la Núria va anar al cafè\n"
    assert read("a.csv", data.encode("cp1252"))[-1].text == "Després de la reunió, la Núria va anar al cafè"


def test_any_sheet_that_csv_writes_is_read_back(read):
    chance = random.Random(0)
    for _ in range(100):
        texts = ["a" + "".join(chance.choices('ab ,;|\t\n"', k=12)) + "z" for _ in range(chance.randint(1, 6))]
        data = io.StringIO()
        csv.writer(data, delimiter=chance.choice(",;\t")).writerows([("id", "text"), *enumerate(texts)])
        assert [document.text for document in read("a.csv", data.getvalue())] == texts, data.getvalue()


def test_a_stray_quote_or_cell_loses_no_other_row(read):
    found = read("a.csv", 'id,text,tag\n1,"never closed,x\n2,fine,x\n3,one, too many,x\n4,"fine, too",x\n')
    assert [item.text for item in found if isinstance(item, Document)] == ['"never closed', "fine", "fine, too"]
    assert found[2].location.endswith("line 4")


def test_the_text_column_can_be_named(read):
    sheet = "code,Answer given\nq1,Ferns like shade\n"
    with pytest.raises(UnreadableError, match="--text-column with one of: code, Answer given"):
        read("a.csv", sheet)
    with pytest.raises(UnreadableError, match='no column "reply"'):
        read("a.csv", sheet, "reply")
    assert read("a.csv", sheet, "answer given")[0].text == "Ferns like shade"


def test_a_bad_line_loses_only_itself(read):
    found = read("a.jsonl", '{"text": "a \\ud800"}\n{"text": \n[1]\n\n{"size": 3}\n' + "[" * 99999 + '\n{"text": "b"}')
    assert [item.text for item in found if isinstance(item, Document)] == ["a \ufffd", "b"]
    assert [item.location[-6:] for item in found if isinstance(item, Skipped)] == [f"line {n}" for n in (2, 3, 5, 6)]


def test_missing_and_repeated_ids_lose_nothing(read):
    names = [{"id": 0}, {}, {"id": "2"}, {"id": "2 (2)"}, {"id": "2"}]
    found = read("a.jsonl", lines(*({**name, "text": "x"} for name in names)))
    assert [document.id for document in found] == ["0", "2", "2 (2)", "2 (2) (2)", "2 (3)"]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_arrays_and_lines_are_read_under_either_name(read, name):
    records = [{"body": "one", "url": "http://example.org/1"}, {"body": "two", "location": "Vic"}]
    for data in (json.dumps(records), json.dumps(records, indent=1), lines(*records)):
        first, second = read(name, data)
        assert (first.text, first.location, second.title) == ("one", "http://example.org/1", "two")
        assert second.location.endswith(name)


def test_the_order_of_day_and_month_comes_from_the_file_or_is_reported(read):
    assert read("a.csv", "text,date\na,01/02/2024\nb,25/02/2024\n")[0].date == "2024-02-01"
    assert read("a.csv", "text,date\na,01/02/2024\nb,02/25/2024\n")[0].date == "2024-01-02"
    invalidate, first, second = read("a.csv", "text,date\na,01/02/2024\nb,03/02/2024\n")
    assert "01/02/2024 can be read two ways" in invalidate.reason
    assert (first.date, second.text) == ("", "b")


def test_an_export_comes_back_whole(read):
    documents = [
        Document("a", " T ", " one\r\n\ftwo\u2028é ", "/x/a.pdf", "/x", "pdf", "ca", "2021-03-14", "<p>one</p>"),
        Document("a", "", "", source="/y"),
    ]
    assert read("a.jsonl", lines(*map(as_record, documents))) == documents
    (newer,) = read("a.jsonl", lines({**as_record(documents[0]), "alphacut": 99}))
    assert "newer" in newer.reason
