"""Which files an export may replace. The folder release1 holds what the first release wrote."""

import shutil
from pathlib import Path

import pytest

from tests.topics import documents, explored
from tui.exports.formats import FORMATS, write_export
from tui.exports.recognition import is_replaceable

RELEASE_1 = Path(__file__).parent / "release1"


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("count", [0, 12, None])
def test_an_export_is_replaceable_until_somebody_adds_to_it(tmp_path, suffix, count):
    path = tmp_path / f"groups{suffix}"
    if count is None:
        shutil.copy(RELEASE_1 / path.name, path)
    else:
        write_export(explored(documents(count)), path, depth=2)
    assert is_replaceable(path)
    with path.open("a") as file:
        file.write("Ask Legal about these.\n")
    assert not is_replaceable(path)


def test_an_edit_inside_an_export_shows(tmp_path):
    write_export(explored(documents(12)), path := tmp_path / "groups.md")
    path.write_bytes(path.read_bytes().replace(b"Note 1 ", b"Note 1 (check this) "))
    assert not is_replaceable(path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Plans\n\n- one\n- two\n"),
        ("a.html", "<!doctype html>\n<title>Mine</title>"),
        ("a.csv", "group,level\r\n1,2\r\n"),
        ("a.json", '{"query": "fern", "documents": []}\n'),
    ],
)
def test_other_files_are_not(tmp_path, name, text):
    path = tmp_path / name
    assert is_replaceable(path)
    path.touch()
    assert is_replaceable(path)
    path.write_text(text)
    assert not is_replaceable(path)
