"""Wikipedia, or any other MediaWiki, by the `list=search` module of its Action API."""

from collections.abc import Iterator
from urllib.parse import quote

from search.engines.engine import Engine
from search.engines.results import ResultPage, json_object, result, without_markup
from search.engines.service import Service

_PAGE_SIZE = 500
_MAX_RESULTS = 10_000  # the search backend refuses a larger offset


def search(service: Service, query: str, wanted: int) -> Iterator[ResultPage]:
    # The wiki's folder is /w on Wikipedia. Another wiki is named by its api.php.
    path = "" if service.url.endswith("/api.php") else "/w/api.php"
    asked = {"action": "query", "format": "json", "formatversion": 2, "list": "search", "srsearch": query}
    asked |= {"srlimit": min(wanted, _PAGE_SIZE), "srprop": "snippet|timestamp", "srinfo": "totalhits"}
    while True:
        reply = service.ask(path, asked)
        answer = json_object(reply)
        if reply.status != 429 and "error" in answer:  # usually under status 200
            raise service.error(answer["error"]["info"])
        service.check(reply)
        articles = service.url.removesuffix("api.php") + ("/wiki/" if path else "index.php?title=")
        documents = [
            result(
                articles + quote(hit["title"].replace(" ", "_"), safe="/:(),"),
                hit["title"],
                without_markup(hit.get("snippet")),
                hit.get("timestamp"),
            )
            for hit in answer["query"]["search"]
        ]
        warning = answer.get("warnings", {}).get("search", {}).get("warnings")  # as when a search timed out midway
        total = answer["query"].get("searchinfo", {}).get("totalhits")
        yield ResultPage(documents, total, [f"Wikipedia says: {warning}"] if warning else [])
        if answer.get("continue", {}).get("sroffset", _MAX_RESULTS) >= _MAX_RESULTS:
            return
        asked |= answer["continue"]


ENGINE = Engine("Wikipedia", "ALPHACUT_WIKIPEDIA_URL", "https://en.wikipedia.org", 0.3, anonymous_per_minute=10)
