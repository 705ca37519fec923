"""The page for a colleague."""

import json
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from repository.documents import Document, Zone
from search.query.parser import parse
from search.query.passages import passages
from tests.topics import documents, explored
from tui.exports.formats import write_export

FOLDER = "/home/ann/secret-project"


@pytest.fixture
def exploration():
    given = [
        replace(each, id=f"{FOLDER}/box.zip/{n}.txt", location=f"{FOLDER}/box.zip", date=f"2024-0{n % 9 + 1}-01")
        for n, each in enumerate(documents(30))
    ]
    given[0] = replace(given[0], title="")
    given[1] = replace(given[1], id=f"{FOLDER}/rows.csv:7", location="C:\\secret-project\\rows.csv")
    given[2] = replace(given[2], id="https://a.test/page", location="https://a.test/page")
    return explored(given, f'mercury path:"{FOLDER}/box"')


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_only_the_chosen_documents_and_no_local_path(exploration, tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    write_export(exploration, path, depth=2, only=[0, 1, 2, 3])
    text = path.read_text()
    assert "secret-project" not in text
    assert all(name in text for name in ("box.zip/0.txt", "rows.csv", "https://a.test/page", "Note 3", "4 documents"))
    assert "Note 4" not in text
    write_export(exploration, path, only=[0], paths=True)
    assert f"{FOLDER}/box.zip" in path.read_text()


def test_the_page_has_passages_a_timeline_and_sources(exploration, tmp_path):
    write_export(exploration, tmp_path / "out.html", only=range(12))
    page = BeautifulSoup((tmp_path / "out.html").read_text(), "html.parser")
    assert [mark.text for mark in page.select("details[open] blockquote mark")] == ["mercury"] * 12
    assert sum(int(bar.text.rpartition(" ")[2]) for bar in page.select("figure rect")) == 12
    assert all(page.select(link["href"]) for link in page.select('a[href^="#"]'))
    assert len(page.select("ol li")) == 12


def test_json_of_some_documents_names_no_others(exploration, tmp_path):
    write_export(exploration, tmp_path / "out.json", depth=2, only=[3])
    text = (tmp_path / "out.json").read_text()
    assert json.loads(text)["total"] == 1
    assert text.count("/3.txt") == text.count(".txt")


def test_passages_are_the_richest_in_the_order_of_the_text():
    filler = " stone" * 200
    text = "\f".join(f"{filler} {words}{filler}" for words in ("fern", "fern", "fern", "fern", "moss and ferns"))
    found = passages(Document("", "", text, type="pdf"), parse("fern moss"))
    assert [each.place for each in found] == ["page 1", "page 2", "page 5"]
    assert [found[2].text[start:end] for start, end in found[2].hits] == ["moss", "ferns"]
    assert all(each.text.startswith("…stone ") and each.text.endswith(" stone…") for each in found)


def test_a_passage_keeps_to_the_body_unless_only_a_quotation_has_the_hit():
    quoted = "> > Is the fern\n> > in moss?\n"
    reply = Document("", "", f"{quoted}The fern is dry.\n", type="email", zones=(Zone(0, len(quoted), "quoted"),))
    assert [each.text for each in passages(reply, parse("fern"))] == ["…The fern is dry."]
    assert "Is the fern in moss?" in passages(reply, parse("moss"))[0].text
