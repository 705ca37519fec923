"""What a crawl owes to the sites that it visits, and to its user's network."""

import threading
from itertools import pairwise

import pytest

from repository.errors import AlphacutError
from repository.http import guard
from repository.sources.crawl import schedule
from tests.web_server import Answer, page, redirect


def test_robots_txt_is_obeyed_as_the_rfc_says(crawls, site):
    rules = "\ufeffUser-agent: alphacut\nDisallow: /*.pdf$\nDisallow: /d/\nAllow: /d/ok\n\nUser-agent: *\nDisallow: /"
    site.pages = {"/robots.txt": redirect("/rules"), "/rules": rules, "*": lambda request: page(request.target)}
    site.pages["/"] = page("home", "/a.pdf", "/a.pdf.html", "/d/no", "/d/ok", "/sneak")
    site.pages["/sneak"] = redirect("/d/hidden")
    crawls.crawl(site.url + "/")
    assert set(site.visited) == {"/rules", "/", "/a.pdf.html", "/d/ok", "/sneak"}
    assert crawls.skipped(site) == dict.fromkeys(["/a.pdf", "/d/no", "/d/hidden"], "robots.txt forbids it")
    assert all(request.headers["User-Agent"].startswith("alphacut/") for request in site.requests)


@pytest.mark.parametrize(
    ("groups", "allowed"),
    [
        ("User-agent: alpha\nDisallow: /a\n\nUser-agent: *\nDisallow: /b", "/a /c"),
        ("User-agent: alphacut-news\rDisallow: /a\ruser-agent:*\rDisallow: /b", "/a /c"),
        ("User-agent: cut\nDisallow: /", "/a /b /c"),
        ("User-agent: *\nDisallow: /\nUser-Agent: AlphaCut/2.0 # us\nUser-agent: x\nDisallow: /a", "/b /c"),
        ("User-agent: alphacut\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: alphacut\nDisallow: /c", "/b"),
    ],
)
def test_only_the_groups_with_the_crawlers_whole_name_replace_the_general_one(crawls, site, groups, allowed):
    site.pages = {"/robots.txt": groups, "/": page("home", "/a", "/b", "/c"), "*": lambda request: page(request.target)}
    crawls.crawl(site.url + "/")
    assert site.visited == ["/", *allowed.split()]


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_failing_robots_txt_forbids_everything_until_it_is_back(crawls, site, status):
    site.pages = {"/robots.txt": Answer(status=status), "/": page("home")}
    with pytest.raises(AlphacutError, match=rf"robots\.txt cannot be read.*{status}"):
        crawls.crawl(site.url + "/")
    assert not site.visited
    site.pages["/robots.txt"] = Answer("User-agent: *\nDisallow: /", status=403)
    crawls.update()
    assert crawls.texts(site) == {"/": "home"}


def test_noindex_and_nofollow_are_obeyed_in_tags_and_headers(crawls, site):
    meta = '<meta name="robots" content="{}">'.format
    site.pages = {
        "/": page("home", "/tag", "/header", "/closed", "/theirs") + '<a rel="nofollow" href="/never"></a>',
        "/tag": page("tag", "/behind", head=meta("NOINDEX")),
        "/behind": page("behind"),
        "/header": Answer(page("header", "/never"), headers={"X-Robots-Tag": "max-snippet: 20, alphacut: none"}),
        "/closed": page("closed", "/never", head=meta("nofollow")),
        "/theirs": Answer(page("theirs"), headers={"X-Robots-Tag": "otherbot: nofollow, noindex"}),
    }
    crawls.crawl(site.url + "/")
    assert set(crawls.texts(site)) == {"/", "/behind", "/closed", "/theirs"}
    assert "/never" not in site.visited


@pytest.mark.parametrize(("robots", "delay"), [("", 0.05), ("User-agent: *\nCrawl-delay: 0.05", 0)])
def test_requests_to_a_site_keep_their_distance(crawls, site, robots, delay):
    site.pages = {"/robots.txt": robots, "/": page("home", "/a", "/b"), "/a": page("a"), "/b": page("b")}
    crawls.crawl(site.url + "/", delay=delay)
    assert len(site.requests) == 5
    assert min(later.time - earlier.time for earlier, later in pairwise(site.requests)) >= 0.05


def test_sites_are_crawled_at_once_but_each_one_request_at_a_time(crawls, site, other):
    both = threading.Barrier(2, timeout=20)
    overlaps = []
    for server, name in ((site, "one"), (other, "two")):
        alone = threading.Lock()

        def answer(request, alone=alone, name=name):
            overlaps.append(alone.locked())
            with alone:
                both.wait()
            return page(name + request.target, *"abcde")

        server.pages = dict.fromkeys(["/", "/a", "/b", "/c", "/d", "/e"], answer)
    crawls.crawl(site.url + "/", other.url + "/")
    assert len(crawls.documents()) == 12
    assert overlaps == [False] * 12


def test_retry_after_holds_the_whole_site_back(crawls, site):
    answers = iter([Answer(status=429, headers={"Retry-After": "1"}), page("a")])
    site.pages = {"/": page("home", "/a", "/b"), "/a": lambda request: next(answers), "/b": page("b")}
    crawls.crawl(site.url + "/")
    assert len(crawls.documents()) == 3
    refused, following = next(pair for pair in pairwise(site.requests) if pair[0].status == 429)
    assert following.time - refused.time >= 1


def test_a_very_long_retry_after_ends_the_visit_and_the_rest_waits(crawls, site):
    site.pages = {
        "/": page("home", "/a", "/b"),
        "/a": Answer(status=503, headers={"Retry-After": "3600"}),
        "/b": page("b"),
    }
    crawls.crawl(site.url + "/")
    assert site.visited == ["/", "/a"]
    assert "3,600 s" in crawls.skipped(site)["/b"]
    site.pages["/a"] = page("a")
    crawls.crawl(site.url + "/")
    assert len(crawls.documents()) == 3


def test_a_site_that_keeps_failing_is_left_alone_and_its_broken_pages_block_no_others(crawls, site, monkeypatch):
    monkeypatch.setattr(schedule, "MAX_FAILURES_IN_A_ROW", 2)
    site.pages = {
        "/": page("home", "/x", "/y", "/z", "/ok"),
        "/ok": page("ok"),
        "/sitemap.xml": "",
        "*": Answer(status=502),
    }
    site.pages["/robots.txt"] = ""
    crawls.crawl(site.url + "/")
    assert set(site.visited) == {"/", "/x", "/y"}
    crawls.update()
    assert "/ok" in crawls.texts(site)


def test_a_public_site_never_leads_to_a_private_one_even_if_that_is_a_seed(crawls, site, other, monkeypatch):
    # Both servers are on loopback. The guard is told that one of two spellings of that address is public.
    public_spelling = type("Public", (str,), {})
    monkeypatch.setattr(guard, "is_public", lambda address: isinstance(address, public_spelling))

    def resolver(host):
        return [public_spelling("127.0.0.1") if host == "public.test" else "127.0.0.1"]

    public = f"http://public.test:{site.server_port}"
    site.pages = {
        "/robots.txt": f"Sitemap: {other.url}/secret.xml",
        "/": page("public", f"{other.url}/secret", f"{other.url}/shared", "/away", "/file"),
        "/away": redirect(f"{other.url}/admin"),
        "/file": redirect("file:///etc/hosts"),
    }
    other.pages = {"/": page("private", "/later"), "/later": page("later", "/shared"), "/shared": page("shared")}
    crawls.crawl(public + "/", other.url + "/", resolver=resolver, scope="web")
    assert sorted(other.visited) == ["/", "/later", "/shared"]
    skipped = crawls.skipped(other)
    assert {url for url, reason in skipped.items() if "private address" in reason} == {
        "/secret",
        "/admin",
        "/secret.xml",
    }
    assert "not an http or https URL" in skipped[public + "/file"]
    crawls.crawl(public + "/", other.url + "/", resolver=resolver, scope="web")
    assert set(other.visited) == {"/", "/later", "/shared"}
