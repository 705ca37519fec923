"""Finds out which fields a foreign index has, and which of them can be searched, filtered and counted."""

from dataclasses import dataclass

from repository.errors import AlphacutError
from repository.fields import make_fields
from repository.index.opensearch.cluster import Cluster
from repository.index.opensearch.link import IndexLink

_TEXT, _KEYWORD, _DATE = {"text", "match_only_text"}, {"keyword", "wildcard"}, {"date", "date_nanos"}
_MAX_FIELDS = 90  # a search returns the doc values of at most 100
_MAX_LISTED = 60


@dataclass(frozen=True)
class ForeignFields:
    """The index's own names for its fields. One is empty where the index has no such field of a suitable type."""

    text: str
    searched_title: str
    filtered_url: str
    date: str
    keywords: dict[str, str]
    """Its other keyword fields, by the names that queries use."""
    with_positions: set[str]


def read_fields(cluster: Cluster, link: IndexLink) -> ForeignFields:
    """Reads the index's mapping. Raises AlphacutError unless it has the fields that the link names."""
    found = cluster.request("GET", f"{cluster.path}/_field_caps", fields="*")["fields"]
    types = {field: set(kinds) for field, kinds in sorted(found.items()) if not field.startswith("_")}
    named = list(filter(None, (link.text_field, link.title_field, link.url_field, link.date_field)))
    for field in named:
        if field not in types:
            listed = ", ".join(list(types)[:_MAX_LISTED])
            raise AlphacutError(f"The index {link.index} has no field {field}. It has: {listed}.")
    for field, wanted, name in (link.text_field, _TEXT, "text"), (link.date_field, _DATE, "date"):
        if field and not types[field] <= wanted:
            raise AlphacutError(f"The field {field} of {link.index} is not of the type {name}.")

    def first_of(wanted: set[str], *fields: str) -> str:
        return next((field for field in fields if field in types and types[field] <= wanted), "")

    nested = tuple(f"{field}." for field, kinds in types.items() if "nested" in kinds)
    keywords: dict[str, str] = {}
    for field, kinds in types.items():
        parent = field.rpartition(".")[0]
        own = parent if types.get(parent, {"object"}) != {"object"} else field  # as of author.keyword
        countable = kinds == {"keyword"} and found[field]["keyword"]["aggregatable"] and not field.startswith(nested)
        if countable and own not in named and len(keywords) < _MAX_FIELDS:
            for name in make_fields({own: "any value"}):
                keywords.setdefault(name, field)
    return ForeignFields(
        link.text_field,
        first_of(_TEXT, link.title_field),
        first_of(_KEYWORD, link.url_field, f"{link.url_field}.keyword"),
        link.date_field,
        keywords,
        {field for field, kinds in types.items() if kinds == {"text"}},
    )
