"""What could go on for ever costs a bounded amount, loses nothing else, and shows in the status."""

import calendar
import gzip
import itertools
import os

import pytest

from repository.sources.crawl import reading, traps
from repository.sources.crawl.reading import read_body
from tests.web_server import Answer, page, redirect


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (redirect("/bad"), "loop"),
        (lambda request: redirect("/bad?b" if request.target == "/bad" else "/bad"), "loop"),
        (lambda request: redirect(f"/bad?{len(request.target) * 'x'}"), "more than 10 redirects"),
        (lambda request: Answer(itertools.repeat(b"<p>more</p>" * 1000)), "never ends"),
        (Answer(gzip.compress(bytes(20_000_000), 1), headers={"Content-Encoding": "gzip"}), "once unpacked"),
        (Answer(b"%PDF-1.7 and no more", type="application/pdf"), "damaged"),
        (Answer(iter([b"<p>cut"]), headers={"Content-Length": "999"}), "connection broke"),
        (Answer(status=500), "500"),
        (page("odd", "http://ann:secret@[bad", "/fine"), "malformed link"),
    ],
)
def test_one_bad_page(crawls, site, monkeypatch, answer, reason):
    monkeypatch.setattr(reading, "MAX_PAGE_BYTES", 1 << 20)
    site.pages = {"/": page("home", "/bad", "/fine"), "/bad": answer, "/fine": page("fine")}
    crawls.crawl(site.url + "/")
    assert crawls.texts(site)["/fine"] == "fine"
    assert len(site.visited) <= 13
    skipped = crawls.skipped(site)
    assert skipped
    assert all(reason in each for each in skipped.values()), skipped
    assert "secret" not in str(skipped)


def crashing(body):
    if body.url.endswith("/bad"):
        os._exit(1)
    return read_body(body)


def test_a_page_that_crashes_its_reader_costs_only_itself(crawls, site, monkeypatch):
    monkeypatch.setattr(reading, "read_body", crashing)
    site.pages = {"/": page("home", "/a", "/b", "/bad", "/c", "/d"), "*": lambda request: page(request.target)}
    crawls.crawl(site.url + "/")
    assert set(crawls.texts(site)) == {"/", "/a", "/b", "/c", "/d"}
    assert crawls.skipped(site) == {"/bad": "its parser crashed"}


def month(request):
    number = int(request.parameters["m"])
    days = (f"/day/{number}/{day}" for day in range(1, 29))
    text = f"{calendar.month_name[number % 12 + 1]} {number // 12}: no events"
    return page(text, f"?m={number + 1}", f"?m={number - 1}", f"?m={number + 12}", *days)


def test_an_endless_calendar_is_left_and_numbered_pages_in_an_index_are_not(crawls, site, monkeypatch):
    monkeypatch.setattr(traps, "MAX_REPEATS", 10)
    site.pages = {
        "/": page("home", "/calendar?m=24300", *(f"/invoice/{n}" for n in range(40))),
        "/calendar": month,
        "*": lambda request: page(f"Nothing on {request.target}"),
    }
    crawls.crawl(site.url + "/")
    assert sum(path.startswith("/invoice") for path in crawls.texts(site)) == 40
    assert len(site.visited) < 450  # the days of the first twelve months are linked from pages that repeat none
    assert sum("as in a calendar" in reason for reason in crawls.skipped(site).values()) == 2
    count = len(crawls.documents())
    crawls.update()
    assert len(crawls.documents()) == count


def test_a_path_that_grows_for_ever_ends(crawls, site, monkeypatch):
    monkeypatch.setattr(traps, "MAX_REPEATS", 10)
    site.pages = {"*": page("the same page everywhere", "a/", "b/")}
    crawls.crawl(site.url + "/")
    assert len(crawls.documents()) == 1
    assert len(site.visited) == 1 + 3 * 10  # the seed, and ten of each shape: all a, all b, and mixed


def test_endless_pages_that_give_no_document_end_too(crawls, site):
    def hidden(request):
        name = request.target[1:]
        return page(name, *(name + letter for letter in "abcdefgh"), head='<meta name="robots" content="noindex">')

    site.pages = {"/": page("home", "/a"), "*": hidden}
    crawls.crawl(site.url + "/", max_pages=2)
    assert len(site.visited) <= 1006
    assert "has tried 1,006 URLs" in crawls.said[-1]
