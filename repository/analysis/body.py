"""Picks out what a document itself says, without its boilerplate."""

from collections.abc import Iterable
from pathlib import PurePath

from repository.documents import Document, Zone

_SHORT_REPLY = 1000  # characters: a shorter reply is filled up to this with what it quotes, which tells its subject


def title_and_body(document: Document) -> tuple[str, str]:
    """Both have single spaces between their words. A title that is only the file's name is left out."""
    path = PurePath(document.location)
    title = "" if document.title in (path.name, path.stem) else _outside(document.title, document.title_zones)
    body = _outside(document.text, document.zones)
    if len(body) < _SHORT_REPLY:
        quoted = " ".join(document.text[start:end] for start, end, kind in document.zones if kind == "quoted")
        body = " ".join([body, *quoted.replace(">", " ").split()]).strip()[:_SHORT_REPLY]
    return title, body or " ".join(document.text.split())


def _outside(text: str, zones: Iterable[Zone]) -> str:
    """The text less its boilerplate and quotes."""
    parts, reached = [], 0
    for start, end, kind in sorted(zones):
        if kind != "heading":
            parts.append(text[reached:start])
            reached = max(reached, end)
    return " ".join(" ".join([*parts, text[reached:]]).split())
