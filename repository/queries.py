"""A parsed query, as every index receives it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import unquote

from repository.analysis.tokens import fold


@dataclass(frozen=True)
class Phrase:
    """One word, or several in a row, as folded forms that are not yet stemmed."""

    words: tuple[str, ...]
    prefix: bool = False
    """Whether the last word is only the start of a word."""
    in_title: bool = False
    in_content: bool = False
    """Whether a hit in boilerplate does not count."""
    as_typed: bool = False
    """Whether other inflections do not count."""


@dataclass(frozen=True)
class Filter:
    """A condition on a field, as a user types it: most fields need only contain the value."""

    field: str
    value: str

    @property
    def about(self) -> str:
        """The field, among `fields.field_values`, whose values `holds` is asked about."""
        return "path" if self.field == "site" else self.field

    def holds(self, found: str) -> bool:
        if self.field in ("type", "lang"):
            return found.lower() == self.value
        if self.field == "site":
            host, _, path = found.lower().partition("://")[2].replace("?", "/?").partition("/")
            wanted_host, _, wanted_path = self.value.partition("/")
            hosts = f".{host}", f".{host.rpartition(':')[0]}"
            return any(each.endswith(f".{wanted_host}") for each in hosts) and path.startswith(wanted_path)
        return fnmatchcase(plain_value(found), f"*{plain_value(self.value).replace('[', '[[]')}*")

    def holds_for_each(self, values: Sequence[str]) -> list[bool]:
        """`holds` for very many values, such as the paths of all the files. Most need only their case folded."""
        wanted = plain_value(self.value).replace("\0", " ")
        if self.field in ("type", "lang", "site") or "*" in wanted or "?" in wanted:
            return list(map(self.holds, values))
        return [
            wanted in each.lower() if each.isascii() and "%" not in each and "\\" not in each else self.holds(each)
            for each in values
        ]


def plain_value(value: str) -> str:
    """A path or another field's value, as filters compare it."""
    return fold(unquote(value).replace("\\", "/").replace(" ", "\0"))  # folding drops spaces from some texts


@dataclass(frozen=True)
class OneOf:
    """The documents that have exactly one of these values in a field. The field "key" holds `Entry.key`."""

    field: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Dates:
    """The documents dated from `first` to `last`, both included, as YYYY-MM-DD."""

    first: str
    last: str
    about = "date"

    def holds(self, found: str) -> bool:
        return self.first <= found <= self.last

    def holds_for_each(self, values: Sequence[str]) -> list[bool]:
        return list(map(self.holds, values))


@dataclass(frozen=True)
class And:
    """All of the parts. With none, every document."""

    parts: tuple["Query", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class Not:
    part: "Query"


@dataclass(frozen=True)
class Maybe:
    """Every document. Those that match the part gain its score, times the weight."""

    part: "Query"
    weight: float = 1.0


Query = Phrase | Filter | OneOf | Dates | And | Or | Not | Maybe
EVERYTHING = And(())
