"""Brave Search, by its web search API."""

import os
from collections.abc import Iterator

from repository.errors import UsageError
from search.engines.engine import Engine, EngineError
from search.engines.results import ResultPage, json_object, result, without_markup
from search.engines.service import Service

_KEY = "BRAVE_API_KEY"
_PAGE_SIZE = 20
_MAX_PAGES = 10
_MAX_CHARACTERS = 400
_MAX_WORDS = 50


def search(service: Service, query: str, wanted: int) -> Iterator[ResultPage]:
    if not (key := os.environ.get(_KEY, "").strip()):
        raise EngineError(f"Brave needs a key: set {_KEY} to one from https://brave.com/search/api/.")
    if len(query) > _MAX_CHARACTERS or len(query.split()) > _MAX_WORDS:
        raise UsageError(f"Brave takes a query of at most {_MAX_CHARACTERS} characters and {_MAX_WORDS} words.")
    headers = {"X-Subscription-Token": key, "Accept": "application/json", "Cache-Control": "no-cache"}
    for page in range(_MAX_PAGES):  # its offset counts pages, not results
        asked = {"q": query, "count": min(wanted, _PAGE_SIZE), "offset": page, "result_filter": "web,query"}
        reply = service.ask("/res/v1/web/search", asked, headers)
        answer = json_object(reply)
        if error := answer.get("error"):
            advice = f" Check {_KEY}" if error.get("code") == "SUBSCRIPTION_TOKEN_INVALID" else ""
            raise service.error(f"{error['detail']}{advice}".replace(key, _KEY))
        service.check(reply)
        more = answer["query"].get("more_results_available")
        hits = (answer.get("web") or {}).get("results", ())  # no match leaves `web` out
        documents = [
            result(
                hit["url"], without_markup(hit["title"]), without_markup(hit.get("description")), hit.get("page_age")
            )
            for hit in hits
        ]
        altered = answer["query"].get("altered")  # by its spelling check
        yield ResultPage(documents, notes=[f"Brave searched for: {altered}"] if altered else [])
        if not more:
            return


ENGINE = Engine("Brave", "ALPHACUT_BRAVE_URL", "https://api.search.brave.com", 1)
