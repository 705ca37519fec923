"""Declares the fields of documents. The store, both indexes, filters, facets and exports all follow this.

A field that is not declared, such as a record's column, is stored, filtered, counted and exported all the same.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from repository.documents import Document, Fields

MAX_FIELDS = 200
MAX_VALUES = 1000
MAX_VALUE_CHARACTERS = 1000


@dataclass(frozen=True)
class Field:
    name: str
    aliases: tuple[str, ...] = ()
    """Other names for it, in files and in queries."""
    searched: bool = False
    """Whether a plain word finds it, as well as a filter."""
    people: bool = False
    """Whether its values are people, written `Name <address>`, `Name` or `address`."""
    shown: bool = True
    """Whether a preview shows it."""


DECLARED = {
    field.name: field
    for field in (
        Field("author", ("from", "authors", "creator", "sender", "by"), searched=True, people=True),
        Field("to", ("recipient", "recipients"), searched=True, people=True),
        Field("cc", searched=True, people=True),
        Field("bcc", searched=True, people=True),
        Field("list"),
        Field("attachment", ("attachments",), searched=True),
        Field("message_id", shown=False),
        Field("references", shown=False),
        Field("thread", shown=False),
        Field("keywords", ("keyword", "tags"), searched=True),
        Field("journal"),
        Field("doi", searched=True),
        Field("time", shown=False),
        Field("sheets", shown=False),
    )
}
_CANONICAL = {alias: field.name for field in DECLARED.values() for alias in field.aliases}
BUILT_IN = ("id", "uid", "parent", "path", "type", "lang", "date", "site", "folder")
"""The fields that `field_values` takes from a document's own attributes."""
_RESERVED = {*BUILT_IN, "key", "title", "subject", "after", "before", "year", "month", "tag", "like"}


@lru_cache(4096)
def field_name(spelling: str) -> str:
    """The name under which a header, a column or a filter is known: "Last Name" is `last_name`, "From" `author`."""
    name = re.sub(r"[\W_]+", "_", spelling.casefold()).strip("_")
    return _CANONICAL.get(name, name)


def make_fields(found: Mapping[str, str | Iterable[str]]) -> Fields:
    """A reader's metadata as fields: each value once and on one line, and none empty.

    A name that queries use for something else gets a prefix, so a column "type" is the field `doc_type`.
    """
    fields: dict[str, tuple[str, ...]] = {}
    for spelling, given in found.items():
        name = field_name(spelling)
        name = f"doc_{name}" if name in _RESERVED else name
        lines = map(_one_line, [given] if isinstance(given, str) else given)
        values = tuple(dict.fromkeys(filter(None, (*fields.get(name, ()), *lines))))
        if name and values and (name in fields or len(fields) < MAX_FIELDS):
            fields[name] = values[:MAX_VALUES]
    return fields


def field_values(document: Document) -> dict[str, tuple[str, ...]]:
    """All that a document can be filtered and counted by: its fields, and those that are built in."""
    site, folder = _site_and_folder(document.location)
    own = document.id, document.uid, document.parent, document.location, document.type, document.language
    values = zip(BUILT_IN, (*own, document.date, site, folder), strict=True)
    return {**document.fields, **{name: (value,) for name, value in values if value}}


def searched_text(document: Document) -> str:
    """The values of the fields that a plain word finds."""
    return "\n".join(value for name, values in document.fields.items() if _is_searched(name) for value in values)


def file_name(document: Document) -> str:
    """The name of a document that is a whole file, member or page. Empty for a record, or a message of a mailbox."""
    is_file = document.parent or not document.numbered
    if not (is_file and document.location and document.id.startswith(document.location)):
        return ""
    return unquote(re.split(r"[/\\]", document.id.rstrip("/"))[-1]).encode(errors="replace").decode()


def _is_searched(name: str) -> bool:
    return name in DECLARED and DECLARED[name].searched


def _one_line(value: str) -> str:
    return " ".join(value[:MAX_VALUE_CHARACTERS].replace("\0", " ").split()).encode(errors="replace").decode()


def _site_and_folder(location: str) -> tuple[str, str]:
    if "://" not in location:
        return "", location[: max(location.rfind("/"), location.rfind("\\"), 0)]
    try:
        return urlsplit(location).hostname or "", ""
    except ValueError:
        return "", ""
