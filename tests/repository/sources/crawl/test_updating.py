"""What a second visit changes."""

import pytest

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
