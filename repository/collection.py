"""The one interface through which searches see a collection, wherever it is kept."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from repository.documents import Document, Entry
from repository.store.marks import Marks

if TYPE_CHECKING:  # it loads NumPy, which upkeep often does without
    from repository.queries import Query


CACHE = "cache"
VECTORS = "vectors.sqlite"
REMOVED = Document("", "", "")


def cache_folder(folder: Path) -> Path:
    """A collection's cache. On a read-only disk it may not exist."""
    with suppress(OSError):
        (folder / CACHE).mkdir(exist_ok=True)
    return folder / CACHE


def has_vectors(folder: Path) -> bool:
    """Whether `embed` has been run on the collection in this folder."""
    return (folder / VECTORS).exists()


@dataclass(frozen=True)
class Matches:
    """The best matches, best first, and how many there are in all."""

    keys: list[str]
    scores: list[float]
    total: int


class Collection(Protocol):
    """Safe to call from any thread. Raises CollectionGone once the collection has been deleted."""

    name: str

    @property
    def folder(self) -> Path:
        """Where this machine keeps the collection's files."""

    @property
    def cache(self) -> Path:
        """A private folder for what can be computed again. It is emptied when documents are removed or replaced."""

    @property
    def marks(self) -> Marks: ...

    def revision(self) -> str:
        """A value that changes whenever the documents do."""

    def match(self, query: "Query", limit: int | None) -> Matches: ...

    def count(self, query: "Query") -> int:
        """How many documents match. That takes no scores."""

    def sample(self, query: "Query", size: int, seed: int) -> list[str]:
        """The keys of up to `size` matches, drawn evenly: the same ones for the same seed and documents."""

    def entries(self, keys: Sequence[str], *, words: bool = True) -> list[Entry]:
        """The entries in the order of their keys, less any that were removed meanwhile. `words` may be left empty."""

    def words(self, keys: Sequence[str], limit: int | None = None) -> list[bytes]:
        """`Entry.words` for each key, or the first `limit` of them. A document that was removed meanwhile has none."""

    def documents(self, keys: Sequence[str]) -> list[Document]:
        """One document for each key, in order. One that was removed meanwhile comes back empty."""

    def facet(self, query: "Query", field: str) -> dict[str, int]:
        """How many of the matches have each value of a field, which may be any of `fields.field_values`."""

    def field_names(self) -> set[str]:
        """The fields that some document has, built-in ones included."""

    def document_frequencies(self, words: Sequence[str]) -> list[int]:
        """How many documents hold each folded word, in any inflection."""

    def suggest(self, word: str) -> str | None:
        """The collection's closest other word, preferring a common one."""

    def close(self) -> None: ...
