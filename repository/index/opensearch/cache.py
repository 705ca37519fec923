"""Keeps a collection's local cache free of the documents that other machines have removed from its index."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from repository.collection import CACHE, cache_folder


def drop_outdated_cache(folder: Path, revision: Callable[[], str]) -> None:
    """Empties the cache unless it was filled at the index's present revision."""
    if (folder / CACHE).exists() and not _stamp(folder, revision()).exists():
        shutil.rmtree(folder / CACHE, ignore_errors=True)


def current_cache(folder: Path, revision: str) -> Path:
    drop_outdated_cache(folder, lambda: revision)
    cache = cache_folder(folder)
    with suppress(OSError):  # a read-only disk
        _stamp(folder, revision).touch()
    return cache


def _stamp(folder: Path, revision: str) -> Path:
    return folder / CACHE / f"revision-{revision}"
