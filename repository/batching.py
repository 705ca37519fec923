"""Divides a stream of items into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batched_by_size(
    items: Iterable[Item], size_of: Callable[[Item], float], max_size: float, max_items: int | None = None
) -> Iterator[list[Item]]:
    """Yields the items in order, in lists whose sizes add up to `max_size` at most. A larger item is a batch alone."""
    batch: list[Item] = []
    filled = 0.0
    for item in items:
        size = size_of(item)
        if batch and (filled + size > max_size or len(batch) == max_items):
            yield batch
            batch, filled = [], 0.0
        batch.append(item)
        filled += size
    if batch:
        yield batch
