"""Decides what becomes of stored documents that share an id."""

from collections import Counter
from dataclasses import dataclass

from repository.documents import qualified_ids
from repository.store.database import Database


@dataclass(frozen=True)
class Collisions:
    copies: set[int]
    """Those with the source, id, title and text of an earlier one, as from its export. They count once it goes."""
    shown_ids: dict[int, str]
    """The id to show for each of the others, by number."""


def collisions(database: Database) -> Collisions:
    rows = database.rows(
        "SELECT number, id, source, digest FROM shared_ids CROSS JOIN documents USING (id) "
        "ORDER BY id, coalesce(item, id), number"
    )
    earliest = {row[1:]: row[0] for row in sorted(rows, reverse=True)}
    copies = {row[0] for row in rows}.difference(earliest.values())
    holders = Counter(own for own, _, _ in earliest)
    colliding = [row for row in rows if row[0] not in copies and holders[row[1]] > 1]
    shown = qualified_ids((own, source) for _, own, source, _ in colliding)
    return Collisions(copies, dict(zip((row[0] for row in colliding), shown, strict=True)))
