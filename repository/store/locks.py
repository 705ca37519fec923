"""The locks on a collection's folder. The system frees them when their process dies."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from repository.progress import Progress

if TYPE_CHECKING:
    from filelock import BaseFileLock


@contextmanager
def sole_writer(folder: Path, progress: Progress, purpose: str = "write") -> Iterator[None]:
    """Waits for the turn to change the collection, and says so. Each purpose has a lock of its own."""
    lock = _lock(folder, purpose)
    try:
        if not _taken(lock, 0):
            progress.say(f"Waiting for another alphacut that is changing the collection {folder.name}.")
            while not _taken(lock, 0.25):
                progress.step("Waiting", 0, None)
        yield
    finally:
        lock.release()


@contextmanager
def writer_if_free(folder: Path, purpose: str = "write") -> Iterator[bool]:
    """Gives whether this process now has the turn to change the collection."""
    lock = _lock(folder, purpose)
    try:
        yield _taken(lock, 0)
    finally:
        lock.release()


def repairing(folder: Path) -> AbstractContextManager[object]:
    """Held while the index is healed or the store upgraded, so that searches wait for all of it."""
    return _lock(folder, "repair")


def marking(folder: Path) -> AbstractContextManager[object]:
    """Held while the file of marks is made."""
    return _lock(folder, "marks")


def _lock(folder: Path, purpose: str) -> "BaseFileLock":
    from filelock import FileLock  # slow to load, and most searches take no lock

    # Beside the folder, so that it can be held while the collection is made or deleted.
    return FileLock(folder.with_name(f".{folder.name}.{purpose}"))


def _taken(lock: "BaseFileLock", seconds: float) -> bool:
    try:
        lock.acquire(timeout=seconds)
    except TimeoutError:
        return False
    return True
