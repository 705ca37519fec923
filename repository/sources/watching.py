"""Waits for changes in a collection's folders and files."""

import stat
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from watchfiles import watch

from repository.catalog import data_folder
from repository.sources.files import KIND, enclosing
from repository.sources.walk import is_hidden, is_mail_folder
from repository.store.manifest import Source

RESCAN_SECONDS = 600
"""Network drives report no changes, and the system drops reports when too many come."""
UNWATCHED_SECONDS = 15
"""Between scans, where the system refuses to watch so many folders."""
_CHECK_SECONDS = 1
_QUIET_MS, _MAX_DELAY_MS = 300, 5000  # a burst of changes is one round, once it pauses or has gone on for so long


def possible_changes(sources: Callable[[], Sequence[Source]]) -> Iterator[None]:
    """Yields whenever the files may have changed, for ever. It follows sources that are added, or that come back."""
    while True:
        folders, files = _look(sources())
        with closing(_reports(set(folders))) as reports:
            rescan_at = 0.0  # at once, for what changed before the watching began
            for is_reported in reports:
                files_before, (folders_now, files) = files, _look(sources())
                if folders_now != folders:
                    break
                if is_reported or files != files_before or time.monotonic() > rescan_at:
                    yield
                    rescan_at = time.monotonic() + RESCAN_SECONDS


def _look(sources: Sequence[Source]) -> tuple[dict[str, tuple[int, int]], dict[str, tuple[int, int]]]:
    """The identity of each source that is a folder, and the size and time of each that is a file.

    Files are polled, since an editor that saves one replaces it, and that ends a watch on it.
    """
    folders, files = {}, {}
    for name in (source.name for source in sources if source.kind == KIND):
        with suppress(OSError):
            status = Path(name).stat()
            if stat.S_ISDIR(status.st_mode):
                folders[name] = status.st_dev, status.st_ino
            else:
                files[name] = status.st_size, status.st_mtime_ns
    return folders, files


def _reports(folders: set[str]) -> Generator[bool, None, None]:
    """Yields about once a second whether something changed under the folders."""
    own = data_folder() / "collections"

    def matters(changed: str) -> bool:
        path = Path(changed)
        inside = path.relative_to(enclosing(changed, folders) or path).parts
        if is_mail_folder(str(path.parent.parent)):
            return True
        return not path.is_relative_to(own) and not any(is_hidden(name) and name != ".gitignore" for name in inside)

    if folders:
        with suppress(OSError):
            for changes in watch(
                *folders,
                watch_filter=None,
                step=_QUIET_MS,
                debounce=_MAX_DELAY_MS,
                rust_timeout=1000 * _CHECK_SECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                yield any(matters(path) for _, path in changes)
    for second in count(1):
        time.sleep(_CHECK_SECONDS)
        yield bool(folders) and second % UNWATCHED_SECONDS == 0
