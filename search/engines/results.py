"""Turns the parts of an engine's reply into documents."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from repository.documents import Document
from repository.fields import make_fields
from repository.http import urls
from repository.http.client import Reply
from repository.logins import mask_logins, without_login


@dataclass(frozen=True)
class ResultPage:
    """One page of results, best first."""

    documents: list[Document]
    total: int | None = None
    notes: Sequence[str] = ()
    """What the user should know, such as that the engine changed the query."""


def json_object(reply: Reply) -> dict[str, Any]:
    """The reply's JSON. Empty where the body is something else, such as a proxy's error page."""
    try:
        found = json.loads(reply.body)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def result(
    url: str, title: str | None, text: str | None, date: str | None = None, **fields: str | Iterable[str]
) -> Document:
    """A result. Its URL loses any login, and its id is empty where that is no web address."""
    address = urls.normalise(url) or ""
    day = re.match(r"\d{4}-\d\d-\d\d", date or "")
    # An engine shows the URL of a page that has no title.
    title, text = (
        " ".join(mask_logins((part or "").replace(url, without_login(url))).encode(errors="replace").decode().split())
        for part in (title, text)
    )
    return Document(
        address, title or address, text, address, type="html", date=day[0] if day else "", fields=make_fields(fields)
    )


def without_markup(snippet: str | None) -> str:
    import turbohtml

    return turbohtml.parse(snippet or "").text
