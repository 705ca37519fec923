"""arXiv, by its query API, which answers in Atom."""

from collections.abc import Iterator
from xml.etree import ElementTree

from repository.documents import Document
from search.engines.arxiv_query import arxiv_query
from search.engines.engine import Engine
from search.engines.results import ResultPage, result
from search.engines.service import Service

_PAGE_SIZE = 1000  # it allows 2,000, but asks for less
_MAX_RESULTS = 10_000


def search(service: Service, query: str, wanted: int) -> Iterator[ResultPage]:
    asked = {"search_query": arxiv_query(query), "sortBy": "relevance"}
    start = 0
    while start < _MAX_RESULTS:
        reply = service.ask("/api/query", {**asked, "start": start, "max_results": min(wanted, _PAGE_SIZE)})
        if reply.status != 400:
            service.check(reply)
        feed = ElementTree.fromstring(reply.body)
        entries = list(map(_document, feed.iterfind("{*}entry")))
        if entries and "/api/errors" in entries[0].id:  # an error is a feed with one entry
            raise service.error(entries[0].text)
        service.check(reply)
        total = int(feed.findtext("{*}totalResults", ""))
        if not entries and start < total:
            raise service.error("it sent an empty page, as it does when it is busy; try again")
        yield ResultPage(entries, total)
        start += len(entries)
        if start >= total:
            return


def _document(entry: ElementTree.Element) -> Document:
    def text(name: str) -> str:
        return entry.findtext(f"{{*}}{name}", "").strip()

    return result(
        *map(text, ("id", "title", "summary", "published")),
        author=[name.text or "" for name in entry.iterfind("{*}author/{*}name")],
        category=[category.get("term", "") for category in entry.iterfind("{*}category")],
        journal=text("journal_ref"),
        doi=text("doi"),
    )


ENGINE = Engine("arXiv", "ALPHACUT_ARXIV_URL", "https://export.arxiv.org", 3, gives_abstracts=True)
