"""What `cluster` makes of result lists, records, folders and tables of numbers."""

import json
from pathlib import Path

import numpy as np
import pytest

from repository.errors import UnreadableError
from repository.readers.guard import watchdog
from repository.readers.records.numbers import number
from repository.sources import reading
from search.files import results_of_files, results_of_paths
from tests.repository.readers.test_workbook import xlsx
from tests.repository.sources.parsers import misbehaving

TABLE = "id,town,area,people\n7,Vic,30.6,47545\n8,Reus,-52.82,106168\n9,Olot,1029,36299\n"
VALUES = [[30.6, 47545], [-52.82, 106168], [1029, 36299]]


@pytest.fixture
def results(tmp_path):
    def save_and_read(data, name="a.csv", text_column=None):
        path = tmp_path / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return results_of_files(path, text_column)

    return save_and_read


def test_a_result_list_keeps_its_query_order_and_urls(results):
    listed = [{"id": 5, "title": "A", "text": "ferns", "url": "http://example.org/"}, {"id": "b", "text": ""}]
    found = results(json.dumps({"query": '"fern', "documents": listed}), "a.json")
    assert found.query == '"fern'
    assert [(entry.id, entry.location) for entry in found.entries] == [("5", "http://example.org/"), ("b", "")]
    assert len(results('{"query": "x", "documents": []}', "a.json")) == 0
    with pytest.raises(UnreadableError, match=r"a\.json: not valid JSON: line 2"):
        results('{"documents":\n[', "a.json")


def test_a_folder_gives_its_documents_and_notes_what_it_skips(tmp_path):
    for name, text in {"a.jsonl": '{"id": 1, "text": "x"}', "b.csv": "id,text\n1,y", "c.pdf": "z", "d.png": ""}.items():
        (tmp_path / name).write_text(text)
    found = results_of_files(tmp_path)
    assert [entry.id for entry in found.entries] == ["1", "1 (2)"]
    assert "c.pdf: damaged" in found.notes[0]
    assert found.notes[1:] == ("Not read: 1 picture, 1 unreadable.",)


@pytest.mark.parametrize(
    ("sheet", "is_table"),
    [
        ("text,a,b\nfern,1,2\nmoss,3,4\n", False),
        ("id,review,stars\n1,good,5\n2,bad,1\n", False),
        ("notes,a,b\nwet,1,2\n,3,4\n", True),
        ("wine,content,b\nred,12.5,2\nwhite,11,4\n", True),
    ],
)
def test_a_sheet_is_records_only_if_it_has_a_text_column(results, sheet, is_table):
    assert (results(sheet).features is not None) == is_table


def test_a_row_is_shown_whole_and_its_id_is_not_measured(results):
    found = results(TABLE.replace("Vic", "<Vic>"))
    assert found.features.columns == ("area", "people")
    assert [(entry.id, entry.title) for entry in found.entries] == [("7", "<Vic>"), ("8", "Reus"), ("9", "Olot")]
    assert found.notes == ("Shown but not measured: town.",)
    row = found.documents[0]
    assert "area: 30.6" in row.text
    assert "<td>&lt;Vic&gt;</td>" in row.html


@pytest.mark.parametrize(
    "data",
    [
        TABLE,
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", ";").replace(".", ",").replace("47545", "47.545").replace("1029", "1.029"),
        TABLE.replace("47545", '"$47,545"').replace("-52.82", "(52.82)").replace("1029", '"1,029.00"'),
        TABLE.replace("30.6", "3060%").replace("-", "\u2212").replace("106168", "106\u202f168 €"),
        TABLE.replace("\n", ",\r"),
        f"Towns,,,\nYear:,2024\n\n{TABLE},,,\nTotal,,1006.78,190012\nSource: the census\n",
        TABLE.replace("people\n", "people\n,,km2,persons\n"),
        f",,Size,Size\n{TABLE}",
        "30.6,47545\n-52.82,106168\n1029,36299\n",
        "30,6;47545\n-52,82;106168\n1029;36299\n",
        ",0,1\n0,30.6,47545\n1,-52.82,106168\n2,1029,36299\n",
        '"a","b"\n"1",30.6,47545\n"2",-52.82,106168\n"3",1029,36299\n',
        "town,2019,2020\nVic,30.6,47545\nReus,-52.82,106168\nOlot,1029,36299\n",
        "30.6   47545\n-52.82 106168\n 1029  36299\n",
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_table_has_the_same_numbers_however_it_is_saved(results, data, name):
    np.testing.assert_allclose(results(data, name).features.values, VALUES)


def test_one_column_of_decimal_commas_under_a_header_is_one_column(results):
    assert results("height\n1,5\n2,25\n3\n").features.values.tolist() == [[1.5], [2.25], [3]]


@pytest.mark.parametrize("spelling", ["", "NA", "n/a", "?", "-", "NaN", "#DIV/0!", "null", "inf"])
def test_a_missing_value_is_never_zero(results, spelling):
    values = results(TABLE.replace("30.6", spelling)).features.values
    np.testing.assert_allclose(values, [[np.nan, 47545], *VALUES[1:]])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TABLE.replace("30.6", "about 30"), 'line 2: "about 30" under area is not a number'),
        ("a;b\n1.234;5\n2.500;6\n", 'line 2: "1.234" under a may be 1.234 or 1234'),
        ('a,b\n5,"1,234"\n6,7\n', 'line 2: "1,234" under b may be 1234 or 1.234'),
        ("a;b\n1.5;5\n2.5;6\n3,5;7\n", 'line 4: "3,5" under a .* another decimal mark'),
        (f"{TABLE}1,Valls,2,5,6\n", "line 5 has 5 cells under 4 columns"),
        ("who,said\nAnna,ferns\nPau,moss\n", "--text-column with one of: who, said"),
        ("a,b\n", "no rows"),
    ],
)
def test_doubt_gives_a_message_with_the_line_and_value(results, data, message):
    with pytest.raises(UnreadableError, match=message):
        results(data)


@pytest.mark.parametrize("cell", ["2021-03-14", "1.2.3", "12:30", "14.03.2021", "e5", "(5", "1 2", "A4", "$"])
def test_what_only_looks_like_a_number(cell):
    assert number(cell) is None


def test_an_array_has_a_row_for_each_index_of_its_first_axis(tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, np.arange(12, dtype=np.uint8).reshape(3, 2, 2))
    found = results_of_files(path)
    assert found.features.values.tolist() == np.arange(12).reshape(3, 4).tolist()
    assert [entry.id for entry in found.entries] == ["1", "2", "3"]
    assert "column 4: 7" in found.documents[1].text
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(UnreadableError, match="damaged"):
        results_of_files(path)
    np.save(path, np.array([{}], object))
    with pytest.raises(UnreadableError, match="not real numbers"):
        results_of_files(path)


def test_documents_given_together_are_one_answer_and_lists_and_tables_one_each(tmp_path):
    files = {"a.txt": "A fern.", "t.csv": TABLE, "b.md": "# Moss", "l.json": '{"documents": [{"text": "x"}]}'}
    files |= {"bad.pdf": "%PDF-", "odd.txt": "{\nno JSON", "sub/c.html": "<p>An owl.", "sub/prod.env": "A=b"}
    (tmp_path / "sub").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    paths = [tmp_path / name for name in ("a.txt", "t.csv", "b.md", "l.json", "bad.pdf", "odd.txt", "sub", "a.txt")]
    documents, table, listed = (results for _, results in results_of_paths(paths))
    assert [Path(entry.id).name for entry in documents.entries] == ["a.txt", "b.md", "odd.txt", "c.html"]
    assert ["bad.pdf" in documents.notes[0], "prod.env" in documents.notes[1]] == [True, True]
    assert (len(table), len(listed)) == (3, 1)
    [(_, all_at_once)] = results_of_paths([*paths, tmp_path / "absent"], together=True)
    assert len(all_at_once) == 5
    for name, reason in (("absent", "no such file"), ("bad.pdf", "damaged")):
        with pytest.raises(UnreadableError, match=f"{name}: {reason}"):
            list(results_of_paths([tmp_path / name]))


def test_a_parser_that_hangs_is_stopped_as_in_add(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "read_task", misbehaving)
    monkeypatch.setattr(watchdog, "MAX_SECONDS", 1)
    for name in ("hangs.md", "a.md"):
        (tmp_path / name).write_text("A fern.")
    found = results_of_files(tmp_path)
    assert len(found) == 1
    assert "hangs.md: its parser did not finish" in found.notes[0]


def test_a_workbook_is_a_table_or_records_as_its_csv_is(results):
    towns = [["town", "area", "people"], *([town, *row] for town, row in zip("abc", VALUES, strict=True))]
    found = results(xlsx({"Towns": towns, "About": [["From the census"]]}), "a.xlsx")
    np.testing.assert_allclose(found.features.values, VALUES)
    assert found.notes[0] == 'Only the sheet "Towns" is grouped, not: About.'
    assert len(results(xlsx({"Notes": [["id", "text"], [1, "a fern"], [2, "a moss"]]}), "b.xlsx")) == 2
