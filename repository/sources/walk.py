"""Lists the files under a folder, less the hidden, ignored and excluded ones."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from repository.errors import UsageError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Version control and dependencies. Those whose names start with a dot are hidden anyway.
_TOOL_FOLDERS = frozenset(
    "CVS _darcs node_modules bower_components jspm_packages site-packages dist-packages __pycache__ __MACOSX".split()  # noqa: SIM905
)
_TOOL_MARKS = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"})  # an environment or a cache, under any name
_Rules = tuple[tuple[int, "GitIgnoreSpec"], ...]
"""Patterns, each with the length of the path that they are relative to. The first that matches decides."""


class Found(NamedTuple):
    path: str
    size: int
    mtime_ns: int


class Unlisted(NamedTuple):
    """A folder or file that may hold documents, but cannot be looked at now."""

    path: str
    reason: str


def walk(root: Path, exclude: Sequence[str] = ()) -> Iterator[Found | Unlisted]:
    """Each regular file once, in a fixed order. `exclude` has patterns as in .gitignore.

    Links are followed last, so that a file which is also reached without one keeps its real path.
    """
    top = str(root)
    excluded: _Rules = ((len(top.rstrip(os.sep)) + 1, _patterns(exclude, strict=True)),) if exclude else ()
    seen: set[tuple[int, int]] = set()
    folders: list[tuple[str, _Rules]] = []
    links: list[tuple[str, _Rules]] = [(top, ())]

    def visit(path: str, ignored: _Rules) -> Found | Unlisted | None:
        try:
            status = os.stat(path)  # noqa: PTH116 - Path objects would double the time of a walk
        except OSError as error:
            return Unlisted(path, _reason(error))
        identity = status.st_dev, status.st_ino
        if status.st_ino and identity in seen:  # some network drives number no files
            return None
        seen.add(identity)
        if stat.S_ISDIR(status.st_mode):
            folders.append((path, ignored))
        return Found(path, status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None

    while folders or links:
        if not folders:
            if found := visit(*links.pop()):
                yield found
            continue
        folder, ignored = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
            if folder != top and not _TOOL_MARKS.isdisjoint(entries):
                continue
            if ".gitignore" in entries and entries[".gitignore"].is_file():
                lines = Path(folder, ".gitignore").read_text("utf-8-sig", "surrogateescape").splitlines()
                ignored = ((len(folder.rstrip(os.sep)) + 1, _patterns(lines)), *ignored)
        except OSError as error:
            yield Unlisted(folder, _reason(error))
            continue
        for name, entry in sorted(entries.items()):
            if name.startswith((".", "~$")) or name in _TOOL_FOLDERS:  # ~$ marks the lock files of Word
                continue
            if (excluded or ignored) and (_matches(excluded, entry) or _matches(ignored, entry)):
                continue
            if entry.is_symlink():
                if not _leads_back(Path(entry.path), root):
                    links.append((entry.path, ignored))
            elif found := visit(entry.path, ignored):
                yield found


def _leads_back(link: Path, root: Path) -> bool:
    """Whether a link names a folder that is walked or left out already, or one above, with all that is beside them."""
    target, top, here = (Path(os.path.realpath(path)) for path in (link, root, link.parent))
    within = target.is_relative_to(top) or top.is_relative_to(target) or here.is_relative_to(target)
    return within and os.path.isdir(target)  # noqa: PTH112 - Path.is_dir raises where access is denied


def _patterns(lines: Iterable[str], strict: bool = False) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([])
    for line in lines:
        try:
            spec += GitIgnoreSpec.from_lines([line])
        except ValueError as error:  # git passes over a malformed line
            if strict:
                raise UsageError(f"--exclude {line} is not a valid pattern.") from error
    return spec


def _matches(rules: _Rules, entry: os.DirEntry[str]) -> bool:
    for start, spec in rules:
        path = entry.path[start:]
        with suppress(OSError):
            path += "/" * entry.is_dir()
        if (verdict := spec.check_file(path).include) is not None:
            return verdict
    return False


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
