"""The entries of very many matches, read from their collection only as they are used."""

from collections.abc import Iterable, Iterator, Sequence
from typing import overload

from repository.collection import Collection
from repository.documents import Entry

_PAGE = 200  # entries that are read together


class LazyEntries(Sequence[Entry]):
    """Printing an overview needs few of its entries, and a million of them take a gigabyte. They have no words."""

    def __init__(self, collection: Collection, keys: Sequence[str]) -> None:
        self.keys = keys
        self._collection = collection
        self._read: dict[str, Entry] = {}

    def __len__(self) -> int:
        return len(self.keys)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        if isinstance(index, slice):
            return self.at(range(len(self))[index])
        if (key := self.keys[index]) not in self._read:
            start = index % len(self) // _PAGE * _PAGE
            self.at(range(start, min(start + _PAGE, len(self))))
        return self._read[key]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self[:])

    def at(self, indices: Iterable[int]) -> list[Entry]:
        """Some entries, read in one go. That of a document that was removed meanwhile is empty."""
        keys = [self.keys[index] for index in indices]
        if new := [key for key in keys if key not in self._read]:
            found = {entry.key: entry for entry in self._collection.entries(new, words=False)}
            self._read |= {key: found.get(key) or Entry(key, f"(removed {key})", "", "", b"") for key in new}
        return [self._read[key] for key in keys]
