"""`search` and `cluster`, as a user runs them."""

import json
import subprocess

import pytest

from tests.topics import documents


@pytest.fixture
def notes(tmp_path, alphacut):
    rows = [{"id": document.id, "title": document.title, "text": document.text} for document in documents(60)]
    rows[0]["title"] = "see [/etc] now \x1b[31m list[int]"
    (tmp_path / "notes.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    (tmp_path / "list.json").write_text(json.dumps({"query": "mercury", "documents": rows}))
    alphacut("add", tmp_path / "notes.jsonl")
    return tmp_path


def outline(output):
    return {g["label"]: {m["id"]: m["membership"] for m in g["members"]} for g in json.loads(output)["groups"]}


def test_search_and_cluster_group_alike(notes, alphacut):
    first, second = alphacut("cluster", notes / "list.json", notes / "list.json", "--json").stdout.splitlines()
    assert outline(alphacut("search", "mercury", "--json").stdout) == outline(first) == outline(second)
    assert len(outline(first)) == 3


def test_documents_given_together_are_grouped_together(tmp_path, alphacut):
    for document in documents(30):
        (tmp_path / f"{document.id}.txt").write_text(document.text)
    files = sorted(tmp_path.iterdir())
    answer = json.loads(alphacut("cluster", *files, "--json", "--export", tmp_path / "groups.md").stdout)
    assert (answer["total"], len(answer["groups"])) == (30, 3)


def test_a_group_shows_its_sentence_and_best_hits(notes, alphacut):
    answer = json.loads(alphacut("search", "mercury", "--json").stdout)
    blocks = alphacut("search", "mercury").stdout.split("\n\n")[1:]
    ranked = [document["id"] for document in answer["documents"]]
    for group, block in zip(answer["groups"], blocks, strict=True):
        best = sorted((member["id"] for member in group["members"]), key=ranked.index)[:3]
        assert [line.partition(" in /")[0].split()[-1] for line in block.splitlines()[-3:]] == best
        assert (group["sentence"] or {"text": ""})["text"] in block


def test_readable_output(notes, alphacut):
    printed = alphacut("search", "mercury", "--limit", 50, "--depth", 2).stdout
    assert printed.startswith("mercury: 50 of 60 documents in 3 groups at α = ")
    assert "solar system" in printed
    listed = alphacut("search", "mercury", "--list").stdout
    assert "see [/etc] now" in listed
    assert "\x1b" not in listed


def test_no_match_one_match_and_a_malformed_query(notes, alphacut):
    nothing = alphacut("search", "mercuryy", "--json", "--exact")
    assert "Did you mean: mercury" in nothing.stderr
    assert json.loads(nothing.stdout)["groups"] == []
    assert "1 document in 1 group" in alphacut("search", "title:17").stdout
    assert "needs a word after" in alphacut("search", "mercury OR", code=2).stderr
    assert "--alpha" in alphacut("search", "mercury", "--method", "som", "--alpha", 0.5, code=2).stderr


def test_a_pipe_that_closes_early_is_quiet(notes, command):
    with subprocess.Popen([*command, "search", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_guptas_example_from_a_table(tmp_path, alphacut):
    (tmp_path / "points.csv").write_text("document,keyword\n0,0\n1,1\n2,2\n3,1\n4,0\n5,2\n")
    options = "--relation", "minkowski", "--scale", "none", "--alpha", 0.6, "--json"
    found = json.loads(alphacut("cluster", tmp_path / "points.csv", *options).stdout)
    assert [round(level, 3) for level in found["levels"]] == [0.585, 0.737, 1]
    assert found["classes"] == [["1", "2", "3", "4", "5"], ["6"]]


def test_settings_are_defaults_for_text_only(notes, alphacut, home):
    (home / "settings.toml").write_text('ignore = ["solar"]\nweighting = "tf"\n')
    assert not any("solar" in label for label in outline(alphacut("search", "mercury", "--json").stdout))
    (notes / "table.csv").write_text("a,b\n1,2\n3,5\n")
    assert "2 documents" in alphacut("cluster", notes / "table.csv").stdout
    assert "--weighting" in alphacut("cluster", notes / "table.csv", "--weighting", "tf", code=2).stderr


def test_export(notes, alphacut):
    printed = alphacut("search", "mercury", "--json", "--export", notes / "groups.json").stdout
    assert json.loads((notes / "groups.json").read_text()) == json.loads(printed)
    alphacut("search", "mercury", "--export", notes / "groups.json")
    assert "--force" in alphacut("search", "mercury", "--export", notes / "list.json", code=2).stderr
    assert "groups" not in json.loads((notes / "list.json").read_text())
    alphacut("search", "mercury", "--export", notes / "list.json", "--force")
    assert "groups" in json.loads((notes / "list.json").read_text())
    assert ".html" in alphacut("search", "mercury", "--export", notes / "groups.doc", code=2).stderr
