"""Gives each document a uid that lasts through an edit, a move and a new reading of its file.

When a file goes or is read again, the identities of its documents fall vacant, and new documents claim them. Only
hashes are kept, so a vacant identity tells nothing of its document.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from repository.documents import Document
from repository.store.database import TEXT, Database

_LISTED = f"(SELECT value FROM json_each({TEXT}))"


class _Traits(NamedTuple):
    """Hashes of what a document is recognised by."""

    item: int
    name: int
    """Of its item and its id."""
    title: int
    content: int


# In order: unchanged, edited, moved, and edited in a file that only numbers its documents.
_CLAIMS = (("name", "content"), ("name",), ("item", "content"), ("content",), ("name", "title"))
_EDITED = _CLAIMS[1]


def first_uid(document: Document, attempt: int = 0) -> str:
    """The uid of a document that is new to its collection."""
    return _digest(document.source, document.id, str(attempt)).hex()


class Identities:
    """Its changes belong in the transaction that changes the documents."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def vacate(self, locations: Iterable[str]) -> None:
        self._database.each("UPDATE identities SET vacant = 1 WHERE item = ?", ([_hash(each)] for each in locations))

    def assign(self, held: Sequence[tuple[str, Document]]) -> tuple[list[str], set[int]]:
        """A uid for each document, given with its item's location, and the indices of those that were known before."""
        traits = [_Traits(_hash(at), _hash(at, d.id), _hash(d.title), _hash(d.text or d.title)) for at, d in held]
        claimed = self._claim(traits, [document.numbered for _, document in held])
        uids = [document.uid or claimed.get(index, "") for index, (_, document) in enumerate(held)]
        attempt = 0
        while new := {first_uid(held[index][1], attempt): index for index, uid in enumerate(uids) if not uid}:
            # A file that was moved away still has the first uid of its old place.
            taken = self._database.rows(f"SELECT uid FROM identities WHERE uid IN {_LISTED}", json.dumps(list(new)))
            for uid in new.keys() - {uid for (uid,) in taken} - set(uids):
                uids[new[uid]] = uid
            attempt += 1
        rows = ((uid, *own) for uid, own in zip(uids, traits, strict=True))
        self._database.each(f"INSERT INTO identities VALUES ({TEXT}, ?, ?, ?, ?, 0)", rows)
        return uids, set(claimed)

    def held_by(self, locations: Iterable[str]) -> set[str]:
        """The uids that only these items' documents have."""
        items = json.dumps([_hash(location) for location in locations])
        found = self._database.rows(
            f"SELECT uid FROM identities AS own WHERE item IN {_LISTED} AND NOT EXISTS "
            f"(SELECT 1 FROM identities WHERE uid = own.uid AND NOT vacant AND +item NOT IN {_LISTED})",
            items,
            items,
        )
        return {uid for (uid,) in found}

    def successors(self, marked: Collection[str]) -> dict[str, str]:
        """For marked documents that went, the uid of one with the same text, as when a message changes mailbox."""
        gone = f"SELECT uid, content FROM identities WHERE vacant AND uid IN {_LISTED}"
        if not self._database.rows(gone, uids := json.dumps(list(marked))):
            return {}
        found = self._database.rows(
            f"SELECT gone.uid, min(heir.uid) FROM identities AS heir CROSS JOIN ({gone}) AS gone USING (content) "
            "WHERE NOT heir.vacant AND NOT EXISTS (SELECT 1 FROM identities WHERE uid = gone.uid AND NOT vacant) "
            "GROUP BY gone.uid HAVING count(DISTINCT heir.uid) = 1",
            uids,
        )
        return dict(found)

    def forget_vacant(self, marked: Collection[str]) -> None:
        """Keeps only the vacant identities that marks hang on, for the day that their documents come back."""
        self._database.rows(f"DELETE FROM identities WHERE vacant AND uid NOT IN {_LISTED}", json.dumps(list(marked)))

    def _claim(self, traits: Sequence[_Traits], numbered: Sequence[bool]) -> dict[int, str]:
        """Takes the vacant identities that fit out of the table, and returns their uids by the documents' indices."""
        vacant = "SELECT rowid, uid, item, name, title, content FROM identities WHERE vacant"
        names, contents = (json.dumps([getattr(own, trait) for own in traits]) for trait in ("name", "content"))
        rows = self._database.rows(
            f"{vacant} AND name IN {_LISTED} UNION {vacant} AND content IN {_LISTED} ORDER BY 1 DESC", names, contents
        )
        free = {(row, uid): _Traits(*rest) for row, uid, *rest in rows}
        claimed: dict[int, tuple[int, str]] = {}
        for claim in _CLAIMS if free else ():
            key = attrgetter(*claim)
            alike = defaultdict(list)
            for identity, own in free.items():
                alike[key(own)].append(identity)
            for index, own in enumerate(traits):
                if index not in claimed and alike.get(key(own)) and not (numbered[index] and claim == _EDITED):
                    claimed[index] = alike[key(own)].pop()
                    del free[claimed[index]]
        self._database.each("DELETE FROM identities WHERE rowid = ?", ([row] for row, _ in claimed.values()))
        return {index: uid for index, (_, uid) in claimed.items()}


def _digest(*parts: str) -> bytes:
    return hashlib.sha1("\0".join(parts).encode("utf-8", "surrogatepass"), usedforsecurity=False).digest()[:8]


def _hash(*parts: str) -> int:
    return int.from_bytes(_digest(*parts), signed=True)
