"""The records that pass from readers to collections, and from collections to searches."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Literal, NamedTuple

PAGE_BREAK = "\f"

Fields = Mapping[str, tuple[str, ...]]
"""A document's metadata: any number of values under each name. `repository.fields` declares the known names."""


class Zone(NamedTuple):
    """A span of a text that is not plain body. All zones are searched; boilerplate ranks low and shapes no group."""

    start: int
    end: int
    kind: Literal["heading", "quoted", "boilerplate"]


@dataclass(frozen=True, slots=True)
class Document:
    """One thing to find and read: a file, a web page, a message or a record."""

    id: str
    """Its path, URL or record id: unique within its source."""
    title: str
    text: str
    """Plain text. PAGE_BREAK parts its pages, slides or sheets."""
    location: str = ""
    """The path or URL at which the original opens."""
    source: str = ""
    """The folder, file or crawl that it came from."""
    type: str = "text"
    language: str = ""
    """An ISO 639-1 code, or empty until it is detected."""
    date: str = ""
    """YYYY-MM-DD, or empty."""
    html: str = ""
    """The main content with its headings, lists and tables, where the format has them."""
    fields: Fields = field(default_factory=dict, hash=False)
    zones: tuple[Zone, ...] = ()
    """Offsets in `text`, in any order. They may overlap."""
    title_zones: tuple[Zone, ...] = ()
    """Offsets in `title`, as of a mailing list's tag."""
    parent: str = ""
    """The id of the message or archive that holds it."""
    numbered: bool = False
    """Whether its id is only its position in its file, and so passes to another when the file is edited."""
    uid: str = ""
    """Its lasting identity, through an edit, a move, and an export. Empty until a collection gives it one."""
    reader: str = ""
    """The name and version of the reader that made it."""
    tags: tuple[str, ...] = ()
    note: str = ""
    """With `tags`, the user's marks, only on their way through an export. A collection keeps them apart."""

    def in_language(self, language: str) -> "Document":
        """As `replace(self, language=language)`, in half the time."""
        values = list(_ATTRIBUTES(self))
        values[_LANGUAGE] = language
        return Document(*values)

    def __reduce__(self) -> tuple[object, ...]:
        """Workers send every document to the writer, and this is several times faster than a dataclass's own way."""
        return Document, _ATTRIBUTES(self)


_ATTRIBUTES = attrgetter(*Document.__slots__)
_LANGUAGE = Document.__slots__.index("language")


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file, folder, page or record that gave no document, and why."""

    location: str
    reason: str
    kind: str = "unreadable"
    """What it is counted as, such as "picture" or "secret": a noun that takes an s in the plural."""


@dataclass(frozen=True, slots=True)
class Entry:
    """What listing and grouping need of a document, without its text."""

    key: str
    """Names this version of the document in its collection."""
    id: str
    """What the user sees: the document's id, prefixed by its source only where ids collide."""
    title: str
    location: str
    words: bytes
    """Its analysed words, as an array of `repository.analysis.analyser.WORD`."""
    uid: str = ""
    type: str = ""
    language: str = ""
    date: str = ""
    parent: str = ""
    fields: Fields = field(default_factory=dict)


def entry_of(key: str, document: Document, words: bytes = b"") -> Entry:
    about = document.uid, document.type, document.language, document.date, document.parent, document.fields
    return Entry(key, document.id, document.title, document.location, words, *about)


def document_from_json(stored: Mapping[str, object]) -> Document:
    """The inverse of `dataclasses.asdict`, through JSON, which has no tuples. Attributes may be missing."""
    document = Document(**stored)  # type: ignore[arg-type]
    return replace(
        document,
        fields={name: tuple(values) for name, values in document.fields.items()},
        tags=tuple(document.tags),
        zones=tuple(map(Zone._make, document.zones)),
        title_zones=tuple(map(Zone._make, document.title_zones)),
    )


def qualified_ids(colliding: Iterable[tuple[str, str]]) -> list[str]:
    """The ids to show for documents, given as id and source, whose own ids collide."""
    seen: Counter[str] = Counter()
    shown = []
    for own, source in colliding:
        name = f"{source}:{own}"
        seen[name] += 1
        shown.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return shown
