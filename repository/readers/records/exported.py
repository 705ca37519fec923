"""The record that `export` writes for a document, and from which `add` restores it."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

from repository.documents import Document, document_from_json
from repository.errors import UnreadableError, UsageError
from repository.fields import make_fields
from repository.readers.charsets import storable
from repository.readers.dates import iso_date

VERSION = 2
"""Version 1 has only the attributes up to `html`."""
MARK = "alphacut"  # other files mean other things by "type", "source" or "language"
_ZONE_KINDS = ("heading", "quoted", "boilerplate")
_TEXTS = ("title", "text", "html", "type", "language", "date", "uid", "reader", "note")
_PATHS = ("id", "location", "source", "parent")  # may spell bytes that are not UTF-8


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _are_zones(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(zone, list) and list(map(type, zone)) == [int, int, str] and zone[2] in _ZONE_KINDS for zone in value
    )


_CHECKS: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys((*_TEXTS, *_PATHS), _is_text),
    "fields": lambda value: isinstance(value, dict) and all(map(_are_texts, value.values())),
    "zones": _are_zones,
    "title_zones": _are_zones,
    "tags": _are_texts,
    "numbered": lambda value: isinstance(value, bool),
}
"""What each attribute of a Document must be in a record. Other keys are passed over."""


def as_record(document: Document) -> dict[str, Any]:
    return {**asdict(document), MARK: VERSION}


def restored(record: Mapping[str, Any]) -> Document:
    """The document of an exported record. Raises UnreadableError if `export` cannot have written it."""
    if record[MARK] not in range(1, VERSION + 1):
        raise UnreadableError("exported by a newer alphacut")
    known = {name: record[name] for name in _CHECKS if name in record}
    for name, value in known.items():
        if not _CHECKS[name](value):
            raise UnreadableError(f'"{name}" of an exported record has the wrong type')
    known |= {name: storable(known[name]) for name in _TEXTS if name in known}
    document = document_from_json({"id": "", "title": "", "text": ""} | known)
    # Someone may have edited the text. Its zones then no longer fit, and the text matters more.
    return replace(
        document,
        date=iso_date(document.date),
        tags=_tags(document.tags),
        fields=make_fields(document.fields),
        zones=tuple(zone for zone in document.zones if 0 <= zone.start <= zone.end <= len(document.text)),
        title_zones=tuple(zone for zone in document.title_zones if 0 <= zone.start <= zone.end <= len(document.title)),
    )


def _tags(given: tuple[str, ...]) -> tuple[str, ...]:
    if not given:
        return ()
    from repository.store.marks import tag_name

    try:
        return tuple(tag_name(storable(tag)) for tag in given)
    except UsageError as error:
        raise UnreadableError(f"an exported record has a bad tag. {error}") from None
