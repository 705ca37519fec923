"""Records in JSONL, JSON, CSV and TSV."""

import csv
import io
import json
import random
from dataclasses import replace

import pytest

from repository.documents import Document, Skipped, Zone
from repository.errors import UnreadableError
from repository.readers.formats import read_file
from repository.readers.raw import Share
from repository.readers.records import csv_rows, record_documents
from repository.readers.records.exported import as_record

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


def test_the_text_column_can_be_named(read, tmp_path):
    sheet = "code,Answer given\nq1,Ferns like shade\n"
    assert read("a.csv", sheet, "answer given")[0].text == "Ferns like shade"
    with pytest.raises(UnreadableError, match="--text-column with one of: code, Answer given"):
        list(read_file(tmp_path / "a.csv", named=True))
    with pytest.raises(UnreadableError, match='no column "reply"'):
        list(read_file(tmp_path / "a.csv", "reply", named=True))


@pytest.mark.parametrize("text_column", [None, "another file's"])
def test_a_loose_sheet_with_no_text_column_is_one_text_without_its_keys(read, text_column):
    document, listed = read("ledger.csv", 'payee;API key;sum\n"Moss; Ltd";a8f3k2;12,5\n', text_column)
    assert (document.title, document.text) == ("ledger", "payee\tsum\nMoss; Ltd\t12,5")
    assert listed.reason.endswith(": payee, API key, sum")


def test_a_long_table_of_measurements_is_not_indexed(read):
    with pytest.raises(UnreadableError, match="no text column"):
        read("a.csv", "time,depth\n" + "2021-03-14T10:00Z,1e-3\n" * 60)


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
    warning, first, second = read("a.csv", "text,date\na,01/02/2024\nb,03/02/2024\n")
    assert "01/02/2024 can be read two ways" in warning.reason
    assert (first.date, second.text) == ("", "b")


def test_an_export_comes_back_whole(read):
    documents = [
        Document("a", " T ", " one\r\n\ftwo\u2028é ", "/x/a.pdf", "/x", "pdf", "ca", "2021-03-14", "<p>one</p>"),
        Document("a", "", "", source="/y"),
    ]
    assert read("a.jsonl", lines(*map(as_record, documents))) == documents
    (newer,) = read("a.jsonl", lines({**as_record(documents[0]), "alphacut": 99}))
    assert "newer" in newer.reason


def test_an_export_keeps_fields_zones_and_marks_and_refuses_wrong_ones(read):
    document = Document("a", "T", "one two", source="/x", fields={"author": ("Ann",)}, zones=(Zone(0, 3, "quoted"),))
    document = replace(document, parent="p", numbered=True, uid="u", reader="mail 2", tags=("key",), note="Read it")
    record = as_record(document)
    assert read("a.jsonl", lines(record)) == [document]
    assert read("a.jsonl", lines(record | {"text": "x"}))[0].zones == ()
    for wrong in ({"fields": {"a": "b"}}, {"zones": [[0, 1, "x"]]}, {"zones": [["0", 1, "quoted"]]}, {"tags": ['"']}):
        skipped, kept = read("a.jsonl", lines(record | wrong, record))
        assert ("exported record" in skipped.reason, kept) == (True, document)
    first = {"id": "a", "title": "T", "text": "x", "location": "/a", "source": "/", "html": "", "alphacut": 1}
    assert read("a.jsonl", lines(first)) == [Document("a", "T", "x", "/a", "/")]


def test_other_columns_become_fields(read):
    record = {"id": 1, "text": "x", "Year": 2021, "From": {"name": "Ann", "city": "Vic"}, "type": "memo", "seen": True}
    record |= {"tags": ["a", "b"], "metadata": {"shelf": 4}, "vector": [0.1, 0.2], "api_key": "k", "gap": None}
    stated, counted = read("a.jsonl", lines(record, {"text": "y", "year": 3}))
    assert (stated.date, stated.numbered, counted.date, counted.numbered) == ("2021-01-01", False, "", True)
    assert stated.fields == {
        "author": ("Ann",),
        "from_city": ("Vic",),
        "doc_type": ("memo",),
        "seen": ("true",),
        "keywords": ("a", "b"),
        "shelf": ("4",),
    }


def test_a_login_in_a_url_is_never_kept(read):
    url = "https://me:hunter2@example.org/x"
    exported = as_record(Document(url, "T", "x", url, "/y"))
    found = read("a.jsonl", lines({"id": url, "url": url, "text": f"See {url}", "mirror": url}, exported))
    assert "hunter2" not in repr(found)
    assert [document.location for document in found] == ["https://example.org/x"] * 2


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", "name,url,username,password,note\nShop,https://example.org,me,hunter2,mine\n"),
        ("a.csv", '"url","username","password"\n"https://example.org","me","hunter2"\n'),
        ("a.csv", "Titel;Notes;Passwort\nShop;mine;hunter2\n"),
        ("a.json", json.dumps({"items": [{"name": "Shop", "notes": "mine", "login": {"password": "hunter2"}}]})),
        ("a.jsonl", lines({"title": "Shop", "notes": "mine", "login_password": "hunter2"})),
    ],
)
def test_a_password_export_is_left_out_unless_it_is_named(read, tmp_path, name, data):
    assert [each.kind for each in read(name, data)] == ["secret"]
    if "mine" in data:
        (document,) = read_file(tmp_path / name, named=True)
        assert document.text == "mine"
        assert "hunter2" not in repr(document)


@pytest.mark.parametrize("separator", ["\t", ","])
def test_two_stray_quotes_join_no_rows(read, separator):
    texts = ['"Wait she said', "plain", 'a nail of 3"', "last"]
    sheet = "".join(f"{number}{separator}{text}\n" for number, text in enumerate(texts))
    assert [document.text for document in read("a.csv", f"id{separator}text\n{sheet}")] == texts


@pytest.mark.parametrize(
    "bad", ['{"text": "a "b" c"}', '{"text": ' + "[" * 5000 + "]" * 5000 + "}"], ids=["quote", "deep"]
)
def test_a_bad_record_in_a_list_loses_only_itself(read, bad):
    first, skipped, last = read("a.json", f'{{"rows": [{{"text": "one"}}, {bad}, {{"text": "three"}}]}}')
    assert (first.text, last.id, last.text) == ("one", "3", "three")
    assert skipped.location.endswith("record 2")


def test_a_list_that_is_cut_short_keeps_its_whole_records(read):
    first, skipped = read("a.json", '[{"text": "one"}, {"text": "tw')
    assert (first.text, "not valid JSON" in skipped.reason) == ("one", True)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "INBOX", "a.json"])
def test_the_shares_of_a_file_add_up_to_it(read, tmp_path, name):
    chance = random.Random(0)
    rows = [(chance.choice(["", "7", str(n)]), chance.choice(["", "a", "b"]), "01/02/2024") for n in range(500)]
    records = [dict(zip(("id", "text", "date"), row, strict=True)) for row in rows]
    data = {
        "a.jsonl": lines(*records),
        "a.json": json.dumps(records),
        "a.csv": "id,text,date\n" + "".join(",".join(row) + "\n" for row in rows),
        "INBOX": "".join(f"From a Sun Mar 14 10:00:00 2021\nFrom: a\nSubject: s\n\n{row[1]}\n" for row in rows),
    }
    whole = read(name, data[name])
    shares = [list(read_file(tmp_path / name, share=Share(worker, 3))) for worker in range(3)]
    assert sorted(repr(each) for share in shares for each in share) == sorted(map(repr, whole))
    assert all(shares) == (name != "a.json")


def test_a_row_of_totals_is_no_document(read):
    for label in ("id", "title"):
        kept, firm = read("a.csv", f"{label},text,count\n1,moss,2\nTotal,an oil firm,0\nTotal,,2\n")
        assert (kept.text, firm.text) == ("moss", "an oil firm")


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(("indent", "joint"), [(2, "\n"), (None, "")])
def test_objects_that_follow_each_other_are_records(read, name, indent, joint):
    data = joint.join(json.dumps({"text": text}, indent=indent) for text in ("moss", "fern"))
    assert [document.text for document in read(name, data)] == ["moss", "fern"]
    *kept, cut = read(name, f'{data}{joint}{{"text": "li')
    assert ([document.text for document in kept], "Unterminated" in cut.reason) == (["moss", "fern"], True)


def test_a_last_comma_in_a_list_costs_nothing(read):
    assert [document.text for document in read("a.json", '[{"text": "moss"}, {"text": "fern"},]')] == ["moss", "fern"]


def test_a_cell_of_two_lines_between_numbers_is_no_stray_quote(read):
    (document,) = read("a.tsv", 'id\ttext\tcount\n1\t"moss\nfern"\t5\n')
    assert (document.text, document.fields) == ("moss\nfern", {"count": ("5",)})
    assert [each.text for each in read("a.tsv", 'label\ttext\nplant\t"moss\nfern"\n')] == ["moss\nfern"]


def test_tabs_in_a_quoted_cell_make_no_row_without_an_id(read):
    assert [each.text for each in read("a.tsv", 'id\ttext\tcount\nr1\t"a\tb\nc\td"\t5\n')] == ["a\tb\nc\td"]


def test_a_first_cell_of_many_lines_does_not_hide_the_separator(read):
    book = "\n".join(["A line of prose"] * 1000)
    assert [document.text for document in read("a.csv", f'id,text\n1,"{book}"\n2,moss\n')] == [book, "moss"]


def test_two_stray_quotes_join_no_rows_whatever_their_titles(read):
    found = read("a.tsv", 'id\ttitle\ttext\n1\tMoss\t"It spreads\n2\tTop 10\tA fern of 30"\n')
    assert [document.title for document in found] == ["Moss", "Top 10"]


@pytest.mark.parametrize("header", [["label", "text"], ["text", "tag"], ["label", "text", "tag"]])
def test_no_row_of_an_unquoted_tsv_is_lost_to_its_quotes(read, header):
    chance = random.Random(0)
    cells = ["moss", "12 ferns", "wet, cold"] * 3 + ['"Wait', 'nail of 3" long', 'she said"', '"No" he said']
    for _ in range(200):
        rows = [chance.choices(cells, k=len(header)) for _ in range(chance.randint(2, 8))]
        data = "".join("\t".join(row) + "\n" for row in [header, *rows])
        texts = [row[header.index("text")].replace('"', "") for row in rows]
        assert [each.text.replace('"', "") for each in read("a.tsv", data)] == texts, data


def test_a_cell_over_the_size_limit_loses_only_its_row(read, monkeypatch):
    for module in (csv_rows, record_documents):
        monkeypatch.setattr(module, "MAX_BYTES", 100)
    first, skipped, last = read("a.csv", f"id,text\n1,one\n2,{'a' * 101}\n3,three\n")
    assert (first.text, skipped.reason, last.text) == ("one", "over the size limit of 50 MB", "three")


def test_a_long_list_is_cut_and_costs_no_later_field(read):
    (document,) = read("a.jsonl", lines({"text": "x", "cites": list(range(5000)), "author": "Ann"}))
    assert (len(document.fields["cites"]), document.fields["author"]) == (1000, ("Ann",))
