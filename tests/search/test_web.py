"""Each engine against the replies that its documentation describes, served on loopback."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest

from repository import catalog
from repository.errors import AlphacutError, UsageError
from repository.http import guard
from search import web
from search.engines import pace
from search.engines.service import endpoint_at
from tests.repository.filling import Heard
from tests.web_server import Answer, Server, closed_port, page, redirect

TOTAL = 45


def as_json(value, status=200, **headers):
    return Answer(json.dumps(value), status, headers, "application/json")


def wikipedia(request):
    start = int(request.parameters.get("sroffset", 0))
    end = min(start + min(int(request.parameters["srlimit"]), 20), TOTAL)
    snippet = 'the <span class="searchmatch">mercury</span> &amp; more'
    hits = [
        {"title": f"Result {n}", "snippet": snippet, "timestamp": "2024-03-05T10:00:00Z"} for n in range(start, end)
    ]
    more = {"continue": {"sroffset": end, "continue": "-||"}} if end < TOTAL else {}
    return as_json({**more, "query": {"searchinfo": {"totalhits": TOTAL}, "search": hits}})


def searxng(request):
    start = (int(request.parameters["pageno"]) - 1) * 20
    common = {"content": "the mercury & more", "publishedDate": "2024-03-05T00:00:00"}
    numbers = range(max(start - 2, 0), min(start + 20, TOTAL))  # its pages overlap
    hits = [{"url": f"https://site.test/{n}", "title": f"Result {n}", **common} for n in numbers]
    return as_json({"results": [*hits, {"url": "magnet:?xt=1", "title": "no page"}], "unresponsive_engines": []})


def brave(request):
    count, offset = int(request.parameters["count"]), int(request.parameters["offset"])
    if count > 20 or offset > 9 or request.headers["X-Subscription-Token"] != "secret-key":
        return as_json({"error": {"code": "VALIDATION", "detail": "Unable to validate request parameter(s)"}}, 422)
    common = {"description": "the <strong>mercury</strong> &amp; more", "page_age": "2024-03-05T00:00:00"}
    numbers = range(offset * count, min((offset + 1) * count, TOTAL))
    hits = [{"url": f"https://site.test/{n}", "title": f"Result {n}", **common} for n in numbers]
    return as_json({"query": {"more_results_available": numbers.stop < TOTAL}, "web": {"results": hits}})


def feed(total, *entries):
    namespaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/"'
    inside = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f"<feed {namespaces}><o:totalResults>{total}</o:totalResults>{inside}</feed>"


def arxiv(request):
    start = int(request.parameters["start"])
    numbers = range(start, min(start + min(int(request.parameters["max_results"]), 20), TOTAL))
    common = "<summary> the mercury\n &amp; more</summary><published>2024-03-05T10:00:00Z</published>"
    common += '<author><name>Ann Lee</name></author><doi xmlns="http://arxiv.org/schemas/atom">10.1/x</doi>'
    return feed(TOTAL, *(f"<id>http://site.test/abs/{n}</id><title>Result\n {n}</title>{common}" for n in numbers))


def pubmed(request):
    if "esearch" in request.target:
        ids = list(map(str, range(min(int(request.parameters["retmax"]), TOTAL))))
        return as_json({"esearchresult": {"count": str(TOTAL), "idlist": ids}})
    abstract = "<AbstractText>the <i>mercury</i></AbstractText><AbstractText>&amp; more</AbstractText>"
    date = '<PubMedPubDate PubStatus="pubmed"><Year>2024</Year><Month>3</Month><Day>5</Day></PubMedPubDate>'
    authors = "<AuthorList><Author><LastName>Lee</LastName><ForeName>Ann</ForeName></Author></AuthorList>"
    doi = '<ArticleIdList><ArticleId IdType="doi">10.1/x</ArticleId></ArticleIdList>'
    articles = (
        f"<PubmedArticle><MedlineCitation><PMID>{n}</PMID><Article><ArticleTitle>Result {n}</ArticleTitle>"
        f"<Abstract>{abstract}</Abstract>{authors}</Article></MedlineCitation>"
        f"<PubmedData><History>{date}</History>{doi}</PubmedData></PubmedArticle>"
        for n in reversed(request.parameters["id"].split(","))
    )
    return f"<PubmedArticleSet>{''.join(articles)}</PubmedArticleSet>"


REPLIES = {
    "wikipedia": {"/w/api.php": wikipedia},
    "searxng": {"/search": searxng},
    "brave": {"/res/v1/web/search": brave},
    "arxiv": {"/api/query": arxiv},
    "pubmed": {"/entrez/eutils/esearch.fcgi": pubmed, "/entrez/eutils/efetch.fcgi": pubmed},
}


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Stands in for every engine, so that no test can reach a real one."""
    with Server({path: reply for own in REPLIES.values() for path, reply in own.items()}) as server:
        for name, engine in web.ENGINES.items():
            monkeypatch.setenv(engine.variable, server.url)
            monkeypatch.setitem(web.ENGINES, name, replace(engine, pause=0))
        monkeypatch.setenv("BRAVE_API_KEY", "secret-key")
        yield server
    endpoint_at.cache_clear()


def documents(results):
    return results.documents


@pytest.mark.parametrize("engine", web.ENGINES)
@pytest.mark.parametrize("limit", [5, 30, None])
def test_results_come_in_order_across_pages_as_plain_text(server, engine, limit):
    found = documents(web.web_results("mercury", engine, limit))
    assert [document.title for document in found] == [f"Result {n}" for n in range(limit or TOTAL)]
    assert {(document.text, document.date) for document in found} == {("the mercury & more", "2024-03-05")}
    assert all(document.location.startswith("http") for document in found)
    assert limit != 5 or len(server.requests) == len(REPLIES[engine])


@pytest.mark.parametrize(
    ("engine", "answer"),
    [
        ("wikipedia", as_json({"batchcomplete": True, "query": {"searchinfo": {"totalhits": 0}, "search": []}})),
        ("searxng", as_json({"results": [], "unresponsive_engines": []})),
        ("brave", as_json({"type": "search", "query": {"more_results_available": False}})),
        ("arxiv", feed(0)),
        ("pubmed", as_json({"esearchresult": {"count": "0", "idlist": []}})),
    ],
)
def test_no_match_is_a_note(server, engine, answer):
    server.pages = {"*": answer}
    results = web.web_results("xyzzy", engine)
    assert (len(results), results.total) == (0, 0)
    assert results.notes[0].endswith("has no result for xyzzy.")


ARXIV_ERROR = feed(1, "<id>http://arxiv.org/api/errors#start</id><title>Error</title><summary>bad start</summary>")
LONG_WAIT = Answer(status=429, headers={"Retry-After": "600"})
BAD_KEY = {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": "secret-key is invalid."}}


@pytest.mark.parametrize(
    ("engine", "answer", "message"),
    [
        ("wikipedia", as_json({"error": {"code": "request_too_long", "info": "Too long."}}), "Too long"),
        ("searxng", Answer("Forbidden", 403), "Add `json`"),
        ("searxng", as_json({"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}), r"google \(CAPTCHA\)"),
        ("brave", as_json(BAD_KEY, 422), ": BRAVE_API_KEY is invalid. Check BRAVE_API_KEY"),
        ("arxiv", ARXIV_ERROR, "bad start"),
        ("arxiv", Answer(ARXIV_ERROR, 400), "bad start"),
        ("arxiv", feed(12), "empty page"),
        ("pubmed", as_json({"esearchresult": {"ERROR": "Search Backend failed"}}), "Backend failed"),
        ("pubmed", as_json({"error": "API rate limit exceeded", "count": "11"}), "rate limit"),
        *((engine, "<html>Sign in to the hotel's network", "not what its API documents") for engine in REPLIES),
        *((engine, LONG_WAIT, "too many requests") for engine in REPLIES if engine != "searxng"),
        ("wikipedia", LONG_WAIT, "10 requests a minute, and more once settings.toml has a `contact`"),
        ("searxng", Answer("Too Many Requests", 429), "`pass_ip`.*`limiter: false`"),
    ],
)
def test_an_error_is_a_message_and_never_a_result(server, engine, answer, message):
    server.pages = {"*": answer}
    with pytest.raises(AlphacutError, match=message):
        web.web_results("mercury", engine)
    assert len(server.requests) == 1


def test_a_passing_failure_is_retried_and_a_late_one_keeps_what_came(server):
    answers = iter([Answer(status=503, headers={"Retry-After": "0"}), None, Answer(status=404)])
    server.pages = {"*": lambda request: next(answers) or wikipedia(request)}
    results = web.web_results("mercury")
    assert (len(results), results.total) == (20, TOTAL)
    assert "Only the first 20 results came" in results.notes[0]


def test_an_engines_pace_holds_from_one_query_to_the_next(server):
    web.ENGINES["arxiv"] = replace(web.ENGINES["arxiv"], pause=0.05)
    web.web_results("one", "arxiv", 30)
    web.web_results("two", "arxiv", 5)
    assert min(later.time - earlier.time for earlier, later in pairwise(server.requests)) >= 0.05


def test_a_query_reaches_the_engine_whole(server):
    web.web_results('C++ & "a=b" #1 café\r\nX: y', "wikipedia", 5)
    web.web_results('ti:"dark matter" (halo OR disc) -axion', "arxiv", 5)
    first, second = (request.parameters for request in server.requests)
    assert first["srsearch"] == 'C++ & "a=b" #1 café\r\nX: y'
    assert second["search_query"] == '(ti:"dark matter" AND (all:halo OR all:disc)) ANDNOT all:axion'


def test_the_contact_goes_to_wikipedia_alone(server):
    server.pages["/page"] = page("the whole article")
    for engine in web.ENGINES:
        server.requests.clear()
        web.web_results("mercury", engine, 5, contact="añ@example.org")
        if engine in ("wikipedia", "searxng"):
            web.fetch_page(f"{server.url}/page", engine, contact="añ@example.org")
        sent = {"(a%C3%B1@example.org)" in request.headers["User-Agent"] for request in server.requests}
        assert sent == {engine == "wikipedia"}


class Clock:
    """Stands in for the `time` module, so that a minute's wait takes none."""

    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.mark.parametrize(("contact", "minutes"), [("", [0] * 10 + [1] * 10 + [2]), ("ann@example.org", [0] * 21)])
def test_wikipedia_is_asked_ten_times_a_minute_without_a_contact(server, monkeypatch, contact, minutes):
    monkeypatch.setattr(pace, "time", clock := Clock())
    asked, heard = [], Heard()
    server.pages = {"*": lambda request: asked.append(clock.now // 60) or wikipedia(request)}
    for _ in range(7):
        web.web_results("mercury", progress=heard, contact=contact)
    assert asked == minutes
    assert sum("`contact`" in message for message in heard.messages) == minutes[-1]


def test_a_limit_that_ends_within_a_minute_is_waited_out(server, monkeypatch):
    monkeypatch.setattr(pace, "time", clock := Clock())
    limited = Answer(status=429, headers={"Retry-After": "58"})
    server.pages = {"*": lambda request: limited if clock.now < 58 else wikipedia(request)}
    assert len(web.web_results("mercury")) == TOTAL


def test_searxngs_limiter_is_told_a_language_and_its_redirect_is_explained(server):
    server.pages["/search"] = lambda request: searxng(request) if request.headers["Accept-Language"] else LONG_WAIT
    assert len(web.web_results("mercury", "searxng")) == TOTAL
    server.pages = {"/search": redirect("/", 302), "/": page("Search for...")}
    with pytest.raises(AlphacutError, match="pass_ip"):
        web.web_results("mercury", "searxng")


@pytest.mark.parametrize("ids", [[], ["1"]])
def test_what_pubmed_left_out_of_a_query_is_named(server, ids):
    errors = {"phrasesnotfound": ["qwxz", "qwxz"], "fieldsnotfound": ["tia"]}
    warnings = {
        "phrasesignored": ["the"],
        "quotedphrasesnotfound": ['"red tin"'],
        "outputmessages": ["No items found."],
    }
    answer = {"count": str(len(ids)), "idlist": ids, "errorlist": errors, "warninglist": warnings}
    server.pages["/entrez/eutils/esearch.fcgi"] = as_json({"esearchresult": answer})
    notes = web.web_results("mercury", "pubmed").notes[0 if ids else 1 :]
    assert [note.rpartition(": ")[2] for note in notes] == ["qwxz.", "tia.", "the.", '"red tin".']


@pytest.mark.parametrize(
    ("engine", "answer", "note"),
    [
        ("brave", {"query": {"altered": "mercury"}}, "Brave searched for: mercury"),
        ("wikipedia", {"query": {"search": []}, "warnings": {"search": {"warnings": "Cut."}}}, "Wikipedia says: Cut."),
    ],
)
def test_a_changed_or_partial_search_is_a_note(server, engine, answer, note):
    server.pages = {"*": as_json(answer)}
    assert web.web_results("mercruy", engine).notes[1:] == (note,)


@pytest.mark.parametrize("engine", ["arxiv", "pubmed"])
def test_a_paper_has_its_authors_and_doi(engine):
    [paper] = documents(web.web_results("mercury", engine, 1))
    assert (paper.fields["author"], paper.fields["doi"]) == (("Ann Lee",), ("10.1/x",))


def test_a_login_in_a_results_url_is_dropped(server):
    url = "https://me:secret@site.test/a"
    server.pages = {"*": as_json({"results": [{"url": url, "title": url, "content": f"see {url}"}]})}
    [hit] = documents(web.web_results("mercury", "searxng"))
    assert hit.location == hit.title == "https://site.test/a"
    assert "secret" not in repr(hit)


def test_a_key_does_not_follow_a_redirect_to_another_host(server):
    with Server() as elsewhere:
        server.pages = {"*": redirect(elsewhere.url)}
        with pytest.raises(AlphacutError, match="it redirects to"):
            web.web_results("mercury", "brave")
        assert not elsewhere.requests


def test_what_is_missing_is_named_before_anything_is_sent(server, monkeypatch):
    monkeypatch.delenv("BRAVE_API_KEY")
    monkeypatch.delenv("ALPHACUT_SEARXNG_URL")
    monkeypatch.setenv("ALPHACUT_WIKIPEDIA_URL", f"http://ann:secret@127.0.0.1:{closed_port()}")
    for engine, message in [("brave", "BRAVE_API_KEY"), ("searxng", "SEARXNG_URL"), ("wikipedia", "you are online")]:
        with pytest.raises(AlphacutError, match=message) as raised:
            web.web_results("mercury", engine)
        assert "secret" not in str(raised.value)
    for query, engine in [(" ", "wikipedia"), ("mercury", "google")]:
        with pytest.raises(UsageError):
            web.web_results(query, engine)
    assert not server.requests


def test_a_preview_reaches_a_private_page_only_from_a_private_engine(server, monkeypatch):
    server.pages["/wiki/Result_0"] = redirect("/whole")
    server.pages["/whole"] = page("the whole article")
    with monkeypatch.context() as patch:
        patch.setattr(guard, "is_public", lambda address: True)
        url = web.web_results("mercury", limit=1).entries[0].location
    with pytest.raises(AlphacutError, match="private address"):
        web.fetch_page(url)
    endpoint_at.cache_clear()
    web.web_results("mercury", limit=1)
    assert web.fetch_page(url).text.strip() == "the whole article"
    with pytest.raises(AlphacutError, match="404"):
        web.fetch_page(server.url + "/missing")


def saved():
    with catalog.inspecting("kept") as (_, store):
        return sorted(document.text.strip() for document in store.everything())


def test_saving_keeps_whole_pages_or_else_their_snippets_and_once_only(server):
    server.pages |= {"/wiki/Result_0": page("whole"), "/robots.txt": "User-agent: *\nDisallow: /wiki/Result_1"}
    results = documents(web.web_results("mercury", limit=2))
    for _ in range(2):
        web.save_pages("kept", results, "wikipedia")
        assert saved() == ["the mercury & more", "whole"]
    assert server.visited[1:] == ["/wiki/Result_0"]


def test_abstracts_are_saved_as_they_came(server):
    for limit in (2, 3):
        web.save_pages("kept", documents(web.web_results("mercury", "arxiv", limit)), "arxiv")
    assert saved() == ["the mercury & more"] * 3
    assert len(server.requests) == 2
