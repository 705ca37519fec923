"""SearXNG, at the user's own address. It passes a query on to Google and others."""

import locale
import re
from collections.abc import Iterator
from contextlib import suppress

from search.engines.engine import Engine
from search.engines.results import ResultPage, json_object, result
from search.engines.service import Service

_MAX_PAGES = 10  # each one is a request to every engine behind it, and those soon block a busy instance
_LIMITED = (
    "its limiter refuses this request, as it allows only a few in JSON an hour. Add your address to `pass_ip` in its "
    "limiter.toml, or set `limiter: false` under `server:` in its settings.yml"
)


def search(service: Service, query: str, wanted: int) -> Iterator[ResultPage]:
    path = "" if service.url.endswith("/search") else "/search"
    for page in range(1, _MAX_PAGES + 1):
        reply = service.ask(path, {"q": query, "format": "json", "pageno": page}, {"Accept-Language": _language()})
        answer = json_object(reply)
        sent_home = reply.status == 200 and not answer and "?" not in reply.url  # the limiter's other way to refuse
        if reply.status == 429 or sent_home:
            raise service.error(_LIMITED)
        if reply.status == 403:
            raise service.error("it refuses to answer in JSON. Add `json` to `search: formats:` in its settings.yml")
        if "error" in answer:
            raise service.error(answer["error"])
        service.check(reply)
        documents = [
            result(hit.get("url") or "", hit.get("title"), hit.get("content"), hit.get("publishedDate"))
            for hit in answer["results"]
        ]
        # When its engines fail, it still answers 200, and only this list tells that from no match.
        failed = ", ".join(f"{name} ({reason})" for name, reason in answer.get("unresponsive_engines", ()))
        if failed and not documents and page == 1:
            raise service.error(f"no results, and these of its engines failed: {failed}")
        yield ResultPage(documents, notes=[f"SearXNG got no answer from {failed}."] if failed else [])


def _language() -> str:
    """The user's language. The limiter takes a request that names none for a robot's."""
    with suppress(ValueError):  # a locale that Python does not know
        if found := re.match(r"[a-z]{2,3}(?=_|$)", locale.getlocale()[0] or ""):
            return found[0]
    return "en"


ENGINE = Engine("SearXNG", "ALPHACUT_SEARXNG_URL", "", 0.5, lasting_statuses=(429,))
