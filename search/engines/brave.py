"""Brave Search, by its web search API."""

import os
from collections.abc import Iterator

from repository.errors import UsageError
from search.engines.engine import Engine, EngineError, Results, Service, json_object, result, without_markup

_KEY = "BRAVE_API_KEY"
_PAGE = 20
_PAGES = 10
_LONGEST_QUERY = 400
_MAX_WORDS = 50


def _search(service: Service, query: str, wanted: int) -> Iterator[Results]:
    if not (key := os.environ.get(_KEY, "").strip()):
        raise EngineError(f"Brave needs a key: set {_KEY} to one from https://brave.com/search/api/.")
    if len(query) > _LONGEST_QUERY or len(query.split()) > _MAX_WORDS:
        raise UsageError(f"Brave takes a query of at most {_LONGEST_QUERY} characters and {_MAX_WORDS} words.")
    headers = {"X-Subscription-Token": key, "Accept": "application/json", "Cache-Control": "no-cache"}
    for page in range(_PAGES):  # its offset counts pages, not results
        asked = {"q": query, "count": min(wanted, _PAGE), "offset": page, "result_filter": "web,query"}
        reply = service.ask("/res/v1/web/search", asked, headers)
        answer = json_object(reply)
        if error := answer.get("error"):
            advice = f" Check {_KEY}" if error.get("code") == "SUBSCRIPTION_TOKEN_INVALID" else ""
            raise service.error(f"{error['detail']}{advice}".replace(key, _KEY))
        service.check(reply)
        more = answer["query"].get("more_results_available")
        hits = (answer.get("web") or {}).get("results", ())  # no match leaves `web` out
        yield Results(
            [
                result(
                    hit["url"],
                    without_markup(hit["title"]),
                    without_markup(hit.get("description")),
                    hit.get("page_age"),
                )
                for hit in hits
            ]
        )
        if not more:
            return


ENGINE = Engine("Brave", "ALPHACUT_BRAVE_URL", "https://api.search.brave.com", 1, _search)
