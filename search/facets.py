"""Counts the values of a field over a query's matches, and writes the query that narrows to one of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from repository.documents import Document, Entry
from repository.errors import UsageError
from repository.fields import DECLARED, field_name, field_values
from repository.queries import And, OneOf
from repository.store.marks import Mark
from search.people import is_people_field, merge_people, people_of
from search.query.filters import DATE_FIELDS, WHOLE_VALUE_FIELDS, filter_text
from search.query.identifiers import matching_entries
from search.query.lexer import lexemes
from search.query.result_reader import ResultReader

_DATE_LENGTHS = {"year": len("2024"), "month": len("2024-03")}
_STANDARD = ("year", "month", "type", "lang", "folder", "site", "tag")
_ALWAYS_KNOWN = (*_STANDARD, "date", "author", "to")


class FacetValue(NamedTuple):
    value: str
    count: int  # type: ignore[assignment]


class Facet:
    """One field of some results. A person's several spellings are one value."""

    def __init__(self, reader: ResultReader, name: str) -> None:
        """Raises UsageError for a field that no document has."""
        self._reader = reader
        self.label = name
        """As it was asked for, such as "from" for the field `author`."""
        self.name = field_name(name)
        self._field = "date" if self.name in _DATE_LENGTHS else self.name
        if self.name not in _ALWAYS_KNOWN and self.name not in (known := _field_names(reader)):
            offered = ", ".join(dict.fromkeys((*_STANDARD, *sorted(filter(_is_offered, known)))))
            raise UsageError(f"No document has a field named {name}. The facets are: {offered}.")
        self._marks = reader.collection.marks.everything() if self.name == "tag" and reader.collection else {}
        self._people: dict[str, str] = {}
        if is_people_field(self.name) and reader.collection is not None:
            self._people = people_of(reader.collection, self.name)
        elif is_people_field(self.name):
            self._people = merge_people(
                Counter(each for entry in reader.results.entries for each in self._stored(entry))
            )

    def values(self, entry: Entry) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self._shown, self._stored(entry))))

    def counts(self, indices: Iterable[int] | None = None) -> list[FacetValue]:
        """Over some of the results or else all the matches, even past the limit. The commonest value comes first.

        Partial matches count only where there is no full one.
        """
        results, collection = self._reader.results, self._reader.collection
        counts: Counter[str] = Counter()
        if indices is not None or collection is None or results.total == results.full_count:
            chosen = range(results.full_count or len(results)) if indices is None else indices
            counts.update(value for index in chosen for value in self.values(results.entries[index]))
        elif self.name == "tag":  # which no index holds
            marked = matching_entries(collection, And((results.parsed, OneOf("uid", tuple(self._marks)))))
            counts.update(value for entry in marked for value in self.values(entry))
        else:
            for value, count in collection.facet(results.parsed, self._field).items():
                counts[self._shown(value)] += count
        return [FacetValue(*pair) for pair in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))]

    def narrowed(self, query: str, value: str) -> str:
        """The query that finds those of a query's matches that have a value."""
        if any(each.kind == "operator" and each.value == "OR" for each in lexemes(query, lambda _: False, False)):
            query = f"({query})"
        exact = self.name not in (*DATE_FIELDS, *WHOLE_VALUE_FIELDS, "tag") or value == "*"
        return f"{query} {filter_text(self.name, value, exact=exact)}".strip()

    def _stored(self, entry: Entry) -> Sequence[str]:
        if self.name == "tag":
            return self._marks.get(entry.uid, Mark()).tags
        return entry.fields.get(self._field) or _built_in_values(entry).get(self._field, ())

    def _shown(self, value: str) -> str:
        return self._people.get(value, value)[: _DATE_LENGTHS.get(self.name)]


def facet_names(reader: ResultReader) -> list[str]:
    """The fields worth counting for some results: those in which they have a value, people first."""
    sample = reader.results.entries[:: len(reader.results) // 1000 + 1]
    present = {name for entry in sample for name in (*entry.fields, *_built_in_values(entry))}
    present.update(_DATE_LENGTHS if "date" in present else ())
    if reader.collection and any(mark.tags for mark in reader.collection.marks.everything().values()):
        present.add("tag")
    first = [name for name in (*filter(is_people_field, DECLARED), *_STANDARD) if name in present]
    return first + sorted(name for name in present.difference(first) if _is_offered(name))


def _is_offered(name: str) -> bool:
    """Whether it may be more than an identifier."""
    return name not in ("id", "uid", "parent", "path", "date", "time") and (
        name not in DECLARED or DECLARED[name].shown
    )


def _field_names(reader: ResultReader) -> set[str]:
    if reader.collection is not None:
        return reader.collection.field_names()
    return {name for document in reader.results.documents for name in field_values(document)}


def _built_in_values(entry: Entry) -> dict[str, tuple[str, ...]]:
    about = {"type": entry.type, "language": entry.language, "date": entry.date, "parent": entry.parent}
    return field_values(Document(entry.id, "", "", entry.location, uid=entry.uid, **about))  # type: ignore[arg-type]
