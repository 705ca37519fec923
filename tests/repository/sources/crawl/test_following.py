"""Which pages a crawl visits and keeps."""

import gzip
import random

import pytest

from repository.errors import AlphacutError
from tests.web_server import Answer, closed_port, page, redirect


def word(number):
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def test_a_random_site_is_crawled_once_and_exactly_to_the_depth(crawls, site):
    chance = random.Random(3)
    links = {n: chance.sample(range(120), 3) for n in range(120)}
    site.pages = {f"/{n}": page(word(n), *(f"{m}#part" for m in own)) for n, own in links.items()}
    reached = {0}
    for depth in range(1, 5):
        reached |= {m for n in reached for m in links[n]}
        if depth in (2, 4):
            site.requests.clear()
            crawls.crawl(site.url + "/0", depth=depth)
            assert crawls.texts(site) == {f"/{n}": word(n) for n in reached}
            assert sorted(site.visited) == sorted(f"/{n}" for n in reached)
            [reason] = crawls.skipped(site).values()
            assert f"past --depth {depth}" in reason


def test_the_page_limit_is_exact_and_a_higher_one_goes_on(crawls, site):
    site.pages = {f"/{n}": page(word(n), *range(30)) for n in range(30)}
    crawls.crawl(site.url + "/0", max_pages=7)
    assert len(crawls.documents()) == len(site.visited) == 7
    assert "--max-pages" in crawls.said[-1]
    assert len(crawls.skipped(site)) == 1
    crawls.crawl(site.url + "/0", max_pages=30)
    assert crawls.said[-1].endswith("23 added.")
    assert len(crawls.documents()) == len(site.visited) == 30
    assert not crawls.skipped(site)


def test_links_resolve_against_where_a_redirect_ends(crawls, site):
    site.pages = {"/old": redirect("/v2/guide/"), "/v2/guide/": page("guide", "next.html")}
    site.pages["/v2/guide/next.html"] = page("next", "deep.html", head='<base href="/based/">')
    site.pages["/based/deep.html"] = page("deep")
    crawls.crawl(site.url + "/old")
    assert crawls.texts(site) == {"/v2/guide/": "guide", "/v2/guide/next.html": "next", "/based/deep.html": "deep"}


@pytest.mark.parametrize(("scope", "count"), [("folder", 2), ("site", 3), ("web", 4)])
def test_the_scope_bounds_the_crawl(crawls, site, other, scope, count):
    site.pages = {"/docs/a": page("a", "b", "/blog", other.url), "/docs/b": page("b"), "/blog": page("blog")}
    other.pages = {"/": page("other")}
    crawls.crawl(site.url + "/docs/a", scope=scope)
    assert sorted(document.text.strip() for document in crawls.documents()) == ["a", "b", "blog", "other"][:count]
    assert bool(other.requests) == (scope == "web")


def test_a_seed_may_redirect_to_another_site_and_a_link_may_not(crawls, site, other):
    site.pages = {"/": redirect(other.url, 302)}
    other.pages = {
        "/": page("home", "/a", "/out"),
        "/a": page("a"),
        "/out": redirect(f"http://127.0.0.1:{closed_port()}"),
    }
    crawls.crawl(site.url + "/")
    assert crawls.texts(other) == {"/": "home", "/a": "a"}
    assert "out of the crawl's scope" in crawls.skipped(other)["/out"]


def test_sitemaps_lead_to_pages_that_nothing_links(crawls, site):
    listed = f"<urlset><url><loc> {site.url}/a?x=1&amp;y=2 </loc></url><url><loc><![CDATA[{site.url}/b]]></loc></url>"
    site.pages = {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/index.xml": f"<sitemapindex><loc>{site.url}/one.xml.gz</loc><loc>{site.url}/two.txt</loc>"
        f"<loc>{site.url}/index.xml</loc></sitemapindex>",
        "/one.xml.gz": Answer(gzip.compress(listed.encode()), type="application/octet-stream"),
        "/two.txt": Answer(f"{site.url}/c\r\n", type="text/plain"),
        **{path: page(f"at {path[1:2]}") for path in ("/", "/a?x=1&y=2", "/b", "/c")},
    }
    crawls.crawl(site.url + "/")
    assert set(crawls.texts(site)) == {"/", "/a?x=1&y=2", "/b", "/c"}
    assert not crawls.skipped(site)


@pytest.mark.parametrize(("seed", "sitemap"), [("/", "/sitemap.xml"), ("/map.xml", "/map.xml")])
def test_a_sitemap_is_also_found_at_its_usual_place_or_as_a_seed(crawls, site, seed, sitemap):
    site.pages = {"/": page("home"), "/a": page("a")}
    site.pages[sitemap] = Answer(f"<urlset><url><loc>{site.url}/a</loc></url></urlset>", type="application/xml")
    crawls.crawl(site.url + seed)
    assert "/a" in crawls.texts(site)


@pytest.mark.parametrize(
    "sitemap",
    [
        '<s:urlset xmlns:s="x"><s:url><s:loc>{0}/a</s:loc><image:loc>{0}/no</image:loc></s:url></s:urlset>',
        '<rss version="2.0"><channel><atom:link href="{0}/no"/><item><link>{0}/a</link></item></channel></rss>',
        '<rdf:RDF xmlns="x"><item><link><![CDATA[{0}/a]]></link></item></rdf:RDF>',
        '<feed xmlns="x"><link href="{0}/no" rel="self"/><entry><link href=\'{0}/a\'/></entry></feed>',
        '<a:feed xmlns:a="x"><a:entry><a:link rel="alternate" type="text/html" href="/a"/></a:entry></a:feed>',
    ],
)
@pytest.mark.parametrize(("encoding", "type"), [("utf-8", "application/rss+xml"), ("utf-16", "text/xml")])
def test_a_sitemap_may_be_a_feed_or_have_a_prefix(crawls, site, sitemap, encoding, type):
    site.pages = {"/a": page("a"), "/map": Answer(sitemap.format(site.url).encode(encoding), type=type)}
    crawls.crawl(site.url + "/map")
    assert site.visited == ["/map", "/a"]
    assert crawls.texts(site) == {"/a": "a"}


def test_the_content_type_decides_what_is_a_page(crawls, site):
    paths = ["/api/Node.js", "/class/Array.map", "/wiki/File:Fern.png", "/plain"]
    site.pages = {"/": page("home", "/fern.png", *paths), **{path: page(f"on {path}") for path in paths}}
    site.pages["/fern.png"] = Answer(bytes(100), type="image/png")
    assert crawls.crawl(site.url + "/") == {"picture": 1}
    assert set(crawls.texts(site)) == {"/", *paths}
    assert site.visited[:2] == ["/", "/plain"]


def test_no_more_sitemaps_are_read_than_there_is_room_for(crawls, site):
    def sitemap(request):
        return "".join(f"{site.url}/page?{request.parameters['n']}-{letter}\n" for letter in "abcdefgh")

    robots = "\n".join(f"Sitemap: /map?n={word(number)}" for number in range(200))
    site.pages = {
        "/robots.txt": robots,
        "/": page("home"),
        "/map": sitemap,
        "/page": lambda request: page(request.target),
    }
    crawls.crawl(site.url + "/", max_pages=5)
    assert len(crawls.documents()) == 5
    assert len(site.visited) < 20


def test_copies_and_canonical_pages_are_stored_once(crawls, site):
    canonical = '<link rel="canonical" href="{}">'.format
    site.pages = {
        "/": page("home", "/print", "/twin", "/twin?again", "/orphan", "/template"),
        "/print": page("story, to print", head=canonical("/story")),
        "/story": page("story"),
        "/twin": page("twin"),
        "/orphan": page("its canonical page is missing", head=canonical("/missing")),
        "/template": page("its template names the home page", head=canonical("/")),
    }
    crawls.crawl(site.url + "/")
    assert set(crawls.texts(site)) == {"/", "/story", "/twin", "/orphan", "/template"}


def test_pages_are_read_in_their_own_encoding_and_format(crawls, site):
    russian = "Съешь же ещё этих мягких французских булок"
    site.pages = {
        "/": page("home", "/ru", "/wrong", "/notes.txt", "/photo.png", "/data", "/café"),
        "/ru": Answer(page(russian, head='<meta charset="windows-1251">').encode("cp1251"), type="text/html"),
        "/wrong": Answer(page("café crème"), type="text/html; charset=utf-9"),
        "/notes.txt": Answer("plain notes", type="application/octet-stream"),
        "/data": Answer(bytes(100), type="video/mp4"),
        "/caf%C3%A9": redirect("/thé".encode().decode("latin-1")),
        "/th%C3%A9": Answer(page("tea"), headers={"Last-Modified": "Tue, 05 Mar 2024 10:00:00 GMT"}),
    }
    crawls.crawl(site.url + "/")
    expected = {"/": "home", "/ru": russian, "/wrong": "café crème", "/notes.txt": "plain notes", "/th%C3%A9": "tea"}
    assert crawls.texts(site) == expected
    assert {document.date for document in crawls.documents()} == {"", "2024-03-05"}
    assert "video/mp4" in crawls.skipped(site)["/data"]


def test_a_second_seed_on_a_site_joins_its_crawl(crawls, site):
    site.pages = {"/": page("home", "/a"), "/a": page("a"), "/island": page("island", "/a", "/b"), "/b": page("b")}
    crawls.crawl(site.url + "/")
    crawls.crawl(site.url + "/island", max_pages=2)
    assert sorted(site.visited) == ["/", "/a", "/b", "/island"]
    assert {document.source for document in crawls.documents()} == {site.url + "/"}


def test_a_crawl_that_gets_nothing_fails_with_the_cause(crawls):
    with pytest.raises(AlphacutError, match="connection was refused"):
        crawls.crawl(f"http://127.0.0.1:{closed_port()}/")
