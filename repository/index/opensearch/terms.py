"""Spells the terms of an index that alphacut created, for both indexing and searching.

Words are analysed here, not by the cluster, so that a query means what it does in the embedded index. A word is two
terms at one position, its form and its stem. Each starts with a tag, which also says in which zone it lies.

All fields share one keyword field, as `name<tab>value`, so the mapping does not grow with their number.
"""

import hashlib
import json
from typing import NamedTuple

from repository.queries import plain_value

MAX_CHARACTERS = 5000
"""How much of a word or a value is compared. A term holds 32,766 bytes."""
SHORT_WORD = 28
"""A longer word is abbreviated, since the cluster cuts a token, with up to three terms, at 255 UTF-16 units."""
LONG_WORDS = "long word"
"""A name that no field can have, under which the long words are listed whole, for a long prefix to be looked up."""


class Tags(NamedTuple):
    body: str
    quoted: str
    boilerplate: str


FORM, STEM = Tags("|=", "|>", "|-"), Tags("|~", "|}", "|_")


def digest(*parts: str, size: int = 16) -> str:
    return hashlib.blake2b("\0".join(parts).encode("utf-8", "surrogatepass"), digest_size=size).hexdigest()


def abbreviated(word: str) -> str:
    """A short word itself. Of a long one, its start and a cryptographic digest, which no other word shares."""
    return word if len(word) <= SHORT_WORD else f"{word[:SHORT_WORD]}…{digest(word[:MAX_CHARACTERS], size=12)}"


def value_term(field: str, value: str) -> str:
    """The term for a field's exact value. It is escaped as in JSON, since a file's name need not be valid Unicode."""
    quoted = json.dumps(value[:MAX_CHARACTERS], ensure_ascii=False)
    return f"{field}\t{quoted[1:-1].encode(errors='backslashreplace').decode()}"


def value_of(term: str) -> str:
    """The inverse of `value_term`."""
    escaped = term.partition("\t")[2]
    return json.loads(f'"{escaped}"') if "\\" in escaped else escaped


def plain_term(field: str, value: str) -> str:
    """The term in which a filter looks for a part of a value."""
    return f"{field}\t{plain_value(value)[:MAX_CHARACTERS]}".encode(errors="replace").decode()


def site_terms(location: str) -> list[str]:
    """The location under each domain that it lies in, with and without its port, for `site:` to be a prefix of."""
    host, _, path = location[:MAX_CHARACTERS].lower().partition("://")[2].replace("?", "/?").partition("/")
    names = [name.split(".") for name in {host, host.rpartition(":")[0]} if name]
    return [f"{'.'.join(labels[start:])}/{path}" for labels in names for start in range(len(labels))]
