"""Keeps a collection's local cache free of documents that have left its index, whichever machine removed them."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_FOLDER = "cache"
_REVISION = "revision"


def empty_cache(folder: Path) -> None:
    shutil.rmtree(folder / _FOLDER, ignore_errors=True)


def drop_outdated_cache(folder: Path, revision: Callable[[], str]) -> None:
    """Empties the cache unless it was filled at the index's present revision."""
    with suppress(OSError):
        if (folder / _FOLDER).exists() and not (folder / _FOLDER / f"{_REVISION}-{revision()}").exists():
            empty_cache(folder)


def current_cache(folder: Path, revision: str) -> Path:
    """The cache's folder. In a read-only data folder it may not exist."""
    drop_outdated_cache(folder, lambda: revision)
    with suppress(OSError):
        (folder / _FOLDER).mkdir(exist_ok=True)
        (folder / _FOLDER / f"{_REVISION}-{revision}").touch()
    return folder / _FOLDER
