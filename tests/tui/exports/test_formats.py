import csv
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from repository.documents import Document
from repository.errors import AlphacutError, UsageError
from search.exploration import explore
from search.options import Method, Options
from search.query.result_set import results_of_documents
from search.report import report
from tui.exports.formats import FORMATS, write_export

TITLES = [
    "<script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\">",
    "=SUM(A1:A9)",
    "- [a](b) *c* `d` $e$ | &amp; <b>",
    "1. first",
    "# @red \x1b[31m\n\u202eline",
]
SHOWN = [*TITLES[:-1], "# @red [31m line"]
PLACES = ["javascript:alert(1)", 'https://site.test/a b)"><i>', str(Path.home() / "a (1).txt")]
LINKS = {"https://site.test/a%20b%29%22%3E%3Ci%3E", Path(PLACES[2]).as_uri().removeprefix("file://")}


def exploration(**options):
    topics = "fern moss shade spore frond", "rocket orbit launch probe comet"
    documents = [
        Document(f"d{n}", TITLES[n % 6], f"{topics[n // 9]} kind{n % 3}{n // 9} own{n} {TITLES[n % 6]}", PLACES[n % 3])
        for n in range(18)
    ]
    return explore(results_of_documents(documents, "<i>query</i>"), Options(**options))


def check_page(html):
    page = BeautifulSoup(html, "html.parser")
    assert not page.select("script, img, i") and page.h1.text == "<i>query</i>"
    assert all(any(title in item.text for item in page.select("li")) for title in SHOWN)
    assert {link["href"].removeprefix("file://") for link in page.select("li a")} == LINKS
    return page


@pytest.mark.parametrize("method", [Method.ALPHA, Method.HSOM])
def test_the_page_holds_every_group_and_runs_nothing(tmp_path, method):
    explored = exploration(method=method)
    write_export(explored, tmp_path / "a.HTML", depth=2)
    page = check_page((tmp_path / "a.HTML").read_text(encoding="utf-8"))
    assert [label.text for label in page.select("svg.map text")] == [group.label for group in explored.groups]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_in_a_browser(tmp_path):
    write_export(exploration(), tmp_path / "a.html")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "a.html").as_uri()]
    page = check_page(subprocess.run(command, capture_output=True, timeout=120, check=True).stdout)
    assert page.title.text == "<i>query</i>"


def test_markdown_renders_to_the_same_text(tmp_path):
    write_export(exploration(), tmp_path / "a.md")
    page = check_page(MarkdownIt().render((tmp_path / "a.md").read_text(encoding="utf-8")))
    assert not page.select("em, code, b, ol, li ul")


def test_csv_has_a_row_for_each_membership_and_no_formula(tmp_path):
    explored = exploration()
    write_export(explored, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == sum(len(group.members) for group in explored.groups) + len(explored.outliers)
    assert {row["title"].removeprefix("'") for row in rows} == set(SHOWN)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_json_is_the_report(tmp_path):
    explored = exploration()
    write_export(explored, tmp_path / "a.json", 2)
    assert json.loads((tmp_path / "a.json").read_text()) == json.loads(json.dumps(report(explored, 2)))


@pytest.mark.parametrize("suffix", FORMATS)
def test_no_documents_still_give_a_file(tmp_path, suffix):
    write_export(explore(results_of_documents([]), Options()), tmp_path / f"a{suffix}")
    assert [file.stat().st_size > 20 for file in tmp_path.iterdir()] == [True]


def test_a_bad_path_is_explained(tmp_path):
    with pytest.raises(UsageError, match=r"\.html, \.md"):
        write_export(exploration(), tmp_path / "a.docx")
    with pytest.raises(AlphacutError, match="no folder"):
        write_export(exploration(), tmp_path / "none" / "a.md")
    (tmp_path / "folder.md").mkdir()
    with pytest.raises(AlphacutError, match="Cannot write"):
        write_export(exploration(), tmp_path / "folder.md")
    assert len(list(tmp_path.iterdir())) == 1
