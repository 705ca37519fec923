"""Finds which spellings of names and addresses, in a field such as `author`, stand for one person."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from repository.analysis.tokens import fold
from repository.collection import Collection
from repository.documents import Fields
from repository.fields import DECLARED
from repository.queries import EVERYTHING
from search.cache import cache_file
from search.disjoint_sets import DisjointSets

# An address with more names than these is that of a list or a service, and tells nobody apart.
_MAX_FULL_NAMES, _MAX_NAMES = 3, 5
_VERSION = "1"  # raise it when the same spellings would be merged differently
_MIN_KEPT, _MAX_FILES = 1000, 4
_WITH_ADDRESS = re.compile(r"(.*?)<([^<>]*@[^<>]*)>|()([^\s<>]+@[^\s<>]+)")
_REMARK = re.compile(r"\(.*?\)|\[.*?\]| via .*")
_SUBADDRESS = re.compile(r"\+[^@]*(?=@)")


def is_people_field(field: str) -> bool:
    return field in DECLARED and DECLARED[field].people


def display_name(person: str) -> str:
    """The name in `Name <address>`, or the address where there is no name."""
    name, address = _name_and_address(person)
    return name or address


def byline(fields: Fields) -> str:
    """A document's authors, short enough for a list."""
    names = list(map(display_name, fields.get("author", ())[:3]))
    return f"{names[0]} and others" if len(names) > 2 else " and ".join(names)


def merge_people(counts: Mapping[str, int]) -> dict[str, str]:
    """Maps each spelling to the one by which its person is shown: the commonest that has a name.

    Two spellings are one person if they share an address, or a name of two words or more in any order.
    """
    parts = {spelling: _name_and_address(spelling) for spelling in counts}
    keys = {spelling: (_name_key(name), _address_key(address)) for spelling, (name, address) in parts.items()}
    names_at = defaultdict(set)
    for name, address in keys.values():
        if name:
            names_at[address].add(name)
    shared = {address for address, names in names_at.items() if _are_several_people(names)}

    people = DisjointSets()
    handles = {}
    for spelling, (name, address) in keys.items():
        is_personal = address and address not in shared
        handles[spelling] = (
            address if is_personal else name if " " in name else f"{name}<{address or spelling.lower()}>"
        )
        if is_personal and " " in name:
            people.join(name, address)

    shown: dict[object, str] = {}
    for spelling in sorted(counts, key=lambda each: (not parts[each][0], -counts[each], each)):
        shown.setdefault(people.root(handles[spelling]), spelling)
    return {spelling: shown[people.root(handle)] for spelling, handle in handles.items()}


def people_of(collection: Collection, field: str) -> dict[str, str]:
    """`merge_people` over a whole collection, so that a person is the same value under every query."""
    return _people_at(collection, collection.revision(), field)  # type: ignore[arg-type]


@lru_cache(maxsize=4)
def _people_at(collection: Collection, revision: str, field: str) -> dict[str, str]:
    """Thousands of people take as long as the rest of a search, so they are kept in the collection's cache."""
    file = cache_file(collection, "people", _VERSION, field)
    if kept := file.load():
        return json.loads(kept["people"].tobytes())
    people = merge_people(collection.facet(EVERYTHING, field))
    if len(people) >= _MIN_KEPT:
        file.keep({"people": np.frombuffer(json.dumps(people).encode(), np.uint8)}, _MAX_FILES)
    return people


def _are_several_people(names: set[str]) -> bool:
    return len(names) > _MAX_NAMES or sum(" " in name for name in names) > _MAX_FULL_NAMES


def _name_and_address(person: str) -> tuple[str, str]:
    if not (found := _WITH_ADDRESS.fullmatch(person)):
        return person, ""
    return (found[1] or "").strip(" \"'"), found[2] or found[4]


def _name_key(name: str) -> str:
    """The same for "Lane, Tom" and "Tom G. Lane". Initials count only where there is no full name without them."""
    words = [] if "@" in name else re.findall(r"[^\W_]+", _REMARK.sub("", name))
    full = [word for word in words if len(word) > 1]
    return " ".join(sorted(map(fold, full if len(full) > 1 else words)))


def _address_key(address: str) -> str:
    return _SUBADDRESS.sub("", address.strip().lower())
