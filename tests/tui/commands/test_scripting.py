"""Lists, facets, `show` and paths on stdin, on a folder of mail."""

import json
import subprocess

import pytest

MAILS = {
    "first.eml": ("Ann Lee <ann@work.test>", "1 Mar 2024", "Bridge", "The bridge needs new cables."),
    "a reply.eml": ("Bo Ek <bo@work.test>", "5 Apr 2024", "Re: Bridge", "Steel cables, or rope?"),
    "lunch.eml": ("ann@work.test", "1 Mar 2023", "Lunch \x1b[31m", "Soup under the bridge."),
}


@pytest.fixture
def mail(tmp_path, alphacut):
    for name, (author, date, subject, text) in MAILS.items():
        headers = f"From: {author}\nTo: all@work.test\nDate: {date} 10:00 +0000\nSubject: {subject}\n"
        (tmp_path / name).write_text(f"{headers}\n{text}\n")
    alphacut("add", tmp_path)
    return tmp_path.resolve()


def test_json_has_fields_facets_and_what_is_missing(mail, alphacut):
    answer = json.loads(alphacut("search", "brigde cables", "--json", "--facet", "from", "--facet", "year").stdout)
    assert (answer["total"], answer["corrected"]) == (2, "bridge cables")
    assert answer["facets"]["year"] == [{"value": "2024", "count": 2}]
    assert all(set(group["facets"]) == {"from", "year"} for group in answer["groups"])
    expected = {"type": "email", "date": "2023-03-01", "parent": None, "tags": [], "note": "", "missing": ["cables"]}
    assert expected.items() <= answer["documents"][-1].items()
    assert answer["documents"][-1]["fields"]["author"] == ["ann@work.test"]


def test_a_list_by_date_with_a_facet(mail, alphacut):
    printed = alphacut("search", "bridge", "--list", "--sort", "date", "--facet", "author").stdout
    assert "2  Ann Lee <ann@work.test>" in printed
    assert printed.index("Bo Ek · 2024-04-05") < printed.index("Ann Lee · 2024-03-01") < printed.index("2023-03-01")
    assert "(lacks rope)" in alphacut("search", "cables rope").stdout
    assert "The facets are" in alphacut("search", "--facet", "colour", code=2).stderr


def test_duplicates_fold_in_a_list(tmp_path, alphacut):
    for name in ("one.txt", "two.txt"):
        (tmp_path / name).write_text("Ferns like shade, and grow on the north side of old walls.")
    alphacut("add", tmp_path)
    printed = alphacut("search", "fern", "--list").stdout
    assert printed.count("Also as") == 1
    assert "  2. " not in printed
    first, second = json.loads(alphacut("search", "fern", "--list", "--json").stdout)["documents"]
    assert second["duplicate_of"] == first["id"]


def test_locations_go_into_cluster(mail, alphacut, command):
    assert alphacut("search", "-l", "cables rope").stdout == f"{mail / 'a reply.eml'}\n"
    (mail / "rows.csv").write_text("id,text\n1,Cables are dear\n2,Cables are long\n")
    for flag, end in ("-0", "\0"), ("-l", "\n"):
        paths = alphacut("search", flag, "cables").stdout
        assert sorted(paths.split(end)) == ["", str(mail / "a reply.eml"), str(mail / "first.eml")]
        given = f"{paths}{mail / 'rows.csv'}{end}".encode()
        done = subprocess.run([*command, "cluster", "--json"], input=given, capture_output=True, check=True)
        assert json.loads(done.stdout)["total"] == 4
    assert "-l prints" in alphacut("search", "-l", "--json", code=2).stderr


def test_show(mail, alphacut, monkeypatch):
    monkeypatch.chdir(mail)
    printed = alphacut("show", "lunch.eml").stdout
    assert "\nauthor: ann@work.test\n" in printed
    assert printed.endswith("\n\nSoup under the bridge.\n")
    assert "\x1b" not in printed
    assert json.loads(alphacut("show", mail / "first.eml", "--json").stdout)["title"] == "Bridge"
    assert "no document" in alphacut("show", "nothing", code=1).stderr


def test_what_is_tagged_is_handed_over(mail, alphacut, home):
    alphacut("tag", "lead", "--query", "cables")
    alphacut("note", mail / "lunch.eml", "Who <b>paid</b>?")
    answer = json.loads(alphacut("search", "tag:LEAD", "--json", "--facet", "tag").stdout)
    assert [each["tags"] for each in answer["documents"]] == [["lead"], ["lead"]]
    assert answer["facets"] == {"tag": [{"value": "lead", "count": 2}]}
    alphacut("search", "tag:*", "--export", home / "page.html")
    page = (home / "page.html").read_text()
    assert all(text in page for text in ("3 documents", "Who &lt;b&gt;paid", "lunch.eml", "Steel cables"))
    assert str(mail) not in page
    alphacut("search", "tag:*", "--export", home / "page.html", "--paths")
    assert str(mail) in (home / "page.html").read_text()
