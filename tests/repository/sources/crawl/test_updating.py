"""What a second visit changes."""

import random
from itertools import product

import pytest

from repository import catalog
from repository.sources.crawl import outages
from tests.web_server import Answer, page, redirect


def tagged(text, *links):
    return Answer(page(text, *links), headers={"ETag": f'"{text}"'})


@pytest.fixture
def crawled(crawls, site):
    dated = Answer(page("b"), headers={"Last-Modified": "Tue, 05 Mar 2024 10:00:00 GMT"})
    site.pages = {"/": tagged("home", "/a", "/b"), "/a": tagged("a"), "/b": dated}
    crawls.crawl(site.url + "/")
    site.requests.clear()
    return site


def test_unchanged_pages_are_not_sent_again(crawls, crawled):
    crawls.update()
    assert [request.status for request in crawled.requests if request.target in crawled.pages] == [304] * 3
    assert crawls.texts(crawled) == {"/": "home", "/a": "a", "/b": "b"}
    assert crawls.said[-1].endswith(": 3 unchanged.")


def test_a_changed_page_is_replaced_and_its_new_links_followed(crawls, crawled):
    crawled.pages |= {"/a": tagged("newer", "/c"), "/c": page("c")}
    crawls.update()
    assert crawls.texts(crawled) == {"/": "home", "/a": "newer", "/b": "b", "/c": "c"}


@pytest.mark.parametrize(
    "answer", [Answer(status=404), Answer(status=410), Answer(page("a"), headers={"X-Robots-Tag": "noindex"})]
)
def test_a_page_that_is_gone_is_removed_until_it_is_back(crawls, crawled, answer):
    crawled.pages["/a"] = answer
    crawls.update()
    assert set(crawls.texts(crawled)) == {"/", "/b"}
    crawled.pages["/a"] = tagged("a")
    crawls.update()
    assert crawls.texts(crawled)["/a"] == "a"
    assert not crawls.skipped(crawled)


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/a", Answer("down", status=503)),
        ("/a", Answer("who are you?", status=401)),
        ("/a", Answer(iter([b"<p>half"]), headers={"Content-Length": "99"})),
        ("/a", Answer("")),
        ("/a", redirect("/b", 302)),
        ("/a", redirect("/a")),
        ("/a", redirect("/missing")),
        ("/robots.txt", Answer(status=503)),
    ],
)
def test_a_passing_failure_removes_nothing_and_is_told(crawls, crawled, path, answer):
    before = dict(crawled.pages)
    crawled.pages[path] = answer
    crawls.update()
    assert crawls.texts(crawled) == {"/": "home", "/a": "a", "/b": "b"}
    assert "the earlier copy stays" in crawls.skipped(crawled)["/a"]
    assert "skipped" in " ".join(crawls.said)
    crawled.pages = before
    crawls.update()
    assert "/a" not in crawls.skipped(crawled)


@pytest.mark.parametrize("text", ["a", "a, rewritten"])
def test_a_moved_page_is_at_its_new_place_only(crawls, crawled, text):
    crawled.pages |= {"/a": redirect("/new"), "/new": tagged(text)}
    crawls.update()
    assert crawls.texts(crawled) == {"/": "home", "/new": text, "/b": "b"}
    assert not crawls.skipped(crawled)


@pytest.mark.parametrize("answer", [Answer(status=404), tagged("different")])
def test_a_copy_takes_the_place_of_the_page_that_stood_for_it(crawls, site, answer):
    site.pages = {"/": tagged("home", "/first", "/second"), "/first": tagged("twin"), "/second": tagged("twin")}
    crawls.crawl(site.url + "/")
    assert "/second" not in crawls.texts(site)
    site.pages["/first"] = answer
    crawls.update()
    assert crawls.texts(site)["/second"] == "twin"


def maintenance(text, head=""):
    return lambda request: page(text.format(path=request.target, id=f"f{id(request)}e"), "/status", head=head)


def prose(seed, words):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefghij", k=6)) for _ in range(words))


@pytest.mark.parametrize(
    "answer",
    [
        maintenance("Maintenance"),
        maintenance("Maintenance", '<meta name="robots" content="noindex">'),
        maintenance("{path} is not available. Request {id}"),
        lambda request: page(f"We will be back soon. Ask for {prose(request.time, 2)}"),
        lambda request: f"<title>Down</title><p>{prose(request.time, 900)}",
        Answer(status=404),
        lambda request: page("Back soon") if request.target == "/soon" else redirect("/soon"),
    ],
)
def test_a_site_that_gives_one_answer_for_every_page_loses_none(crawls, site, answer):
    names = ["".join(letters) for letters in product("abc", repeat=2)]
    before = {"/old": redirect("/"), "/": tagged("home", *names, "/missing"), **{f"/{n}": tagged(n) for n in names}}
    site.pages = before
    crawls.crawl(site.url + "/old")
    texts = crawls.texts(site)
    site.pages = {"*": answer, "/robots.txt": ""}
    for _ in range(2):
        crawls.update()
        assert crawls.texts(site) == texts
        assert "seems to be down" in crawls.said[-1]
    site.pages = before | {"/aa": tagged("newer")}
    crawls.update()
    assert crawls.texts(site) == texts | {"/aa": "newer"}
    assert set(crawls.skipped(site)) == {"/missing"}


def test_maintenance_of_a_part_keeps_that_part_and_the_rest_is_updated(crawls, site, monkeypatch):
    monkeypatch.setattr(outages, "_MAX_HELD_CHARACTERS", 400)
    names = list("abcdefghijklmnop")
    site.pages = {"/": page("home", *names), **{f"/{name}": page(f"old {name}") for name in names}}
    crawls.crawl(site.url + "/")
    site.pages |= {f"/{name}": page("Maintenance" if name < "e" else f"new {name} " * 20) for name in names}
    crawls.update()
    assert [crawls.texts(site)[f"/{name}"][:3] for name in names] == ["old"] * 4 + ["new"] * 12


@pytest.mark.parametrize(("words", "is_outage"), [(10, True), (90, False)])
def test_a_site_whose_pages_all_shrink_is_down_and_one_that_is_rewritten_is_not(crawls, site, words, is_outage):
    site.pages = {"*": lambda request: page(prose(request.target, 100), "/a", "/b", "/c"), "/robots.txt": ""}
    crawls.crawl(site.url + "/a")
    texts = crawls.texts(site)
    site.pages["*"] = lambda request: page(prose(request.time, words))
    crawls.update()
    assert [crawls.texts(site)[path] == text for path, text in texts.items()] == [is_outage] * 3


def test_pages_that_all_change_alike_are_no_outage(crawls, site):
    site.pages = {"*": lambda request: page(f"{version} at {request.target}", "/a", "/b", "/c"), "/robots.txt": ""}
    version = "old"
    crawls.crawl(site.url + "/a")
    version = "new"
    crawls.update()
    assert sorted(crawls.texts(site).values()) == ["new at /a", "new at /b", "new at /c"]


def test_pages_that_an_older_reader_read_are_fetched_whole_once(crawls, crawled):
    with catalog.writing("web", crawls) as writer:  # as release 1 left them
        writer.database.rows("UPDATE items SET signature = json_remove(signature, '$.reader', '$.gist')")
        writer.database.rows("UPDATE documents SET reader = ''")
    for status in (200, 304):
        crawled.requests.clear()
        crawls.update()
        assert {request.status for request in crawled.requests if request.target in crawled.pages} == {status}
        assert [document.reader.split()[0] for document in crawls.documents()] == ["html"] * 3
