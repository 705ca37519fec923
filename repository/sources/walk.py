"""Lists the files under a folder, less the hidden, ignored and excluded ones."""

import os
import stat
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from repository.sources.ignore_rules import Rules, exclusions, inherited_rules, is_ignored, own_rules

# Version control and dependencies. Those whose names start with a dot are hidden anyway.
_TOOL_FOLDERS = frozenset(
    "CVS _darcs node_modules bower_components jspm_packages site-packages dist-packages __pycache__ __MACOSX".split()  # noqa: SIM905
)
_TOOL_MARKERS = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"})  # an environment or a cache, under any name
_HIDDEN_PREFIXES = (".", "~$")  # ~$ marks the lock files of Word
_ANNEX = "/.git/annex/objects/"  # git-annex keeps the user's documents here, and links to them


class Found(NamedTuple):
    path: str
    size: int
    mtime_ns: int


class Unlisted(NamedTuple):
    """A folder or file that may hold documents, but cannot be looked at now."""

    path: str
    reason: str


def walk(root: Path, exclude: Sequence[str] = (), left_out: Counter[str] | None = None) -> Iterator[Found | Unlisted]:
    """Yields each regular file once, in a fixed order. `exclude` has patterns as in .gitignore.

    `left_out` counts the "hidden" and the "ignored" entries. A folder counts as one, whatever it holds.
    """
    real = Path(os.path.realpath(root))  # the rules of the folders above it need its whole path
    files = _Walk(real, exclude, Counter() if left_out is None else left_out).files()
    if real == root:
        return files
    return (file._replace(path=str(root / Path(file.path).relative_to(real))) for file in files)


def is_hidden(name: str) -> bool:
    """Whether every walk leaves out a file or folder of this name."""
    return name.startswith(_HIDDEN_PREFIXES) or name in _TOOL_FOLDERS


def is_mail_folder(path: str) -> bool:
    """Whether it is a folder inside a Maildir, such as `.Sent`. All their names start with a dot."""
    return all(_is_folder(f"{folder}{os.sep}cur") for folder in (path, Path(path).parent))


class _Walk:
    def __init__(self, root: Path, exclude: Sequence[str], left_out: Counter[str]) -> None:
        self._root, self._left_out = root, left_out
        self._excluded = exclusions(root, exclude)
        self._seen: set[tuple[int, int]] = set()
        self._folders: list[tuple[str, Rules]] = []
        self._links: list[tuple[str, Rules]] = []

    def files(self) -> Iterator[Found | Unlisted]:
        """Links are followed last, so that a file which is also reached without one keeps its real path."""
        self._links.append((str(self._root), inherited_rules(self._root) if _is_folder(str(self._root)) else ()))
        while self._folders or self._links:
            yield from self._list(*self._folders.pop()) if self._folders else self._visit(*self._links.pop())

    def _visit(self, path: str, rules: Rules) -> Iterator[Found | Unlisted]:
        try:
            status = os.stat(path)  # noqa: PTH116 - Path objects would double the time of a walk
        except OSError as error:
            yield _unlisted(path, error)
            return
        if status.st_ino and (status.st_dev, status.st_ino) in self._seen:  # some network drives number no files
            return
        self._seen.add((status.st_dev, status.st_ino))
        if stat.S_ISDIR(status.st_mode):
            self._folders.append((path, rules))
        elif stat.S_ISREG(status.st_mode):
            yield Found(path, status.st_size, status.st_mtime_ns)

    def _list(self, folder: str, rules: Rules) -> Iterator[Found | Unlisted]:
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
            if folder != str(self._root) and not _TOOL_MARKERS.isdisjoint(entries):
                self._left_out["hidden"] += 1
                return
            if ".gitignore" in entries or ".git" in entries:
                rules = own_rules(Path(folder)) + rules
        except OSError as error:
            yield _unlisted(folder, error)
            return
        for name, entry in sorted(entries.items()):
            if is_hidden(name) and not is_mail_folder(entry.path):
                self._left_out["hidden"] += 1
            elif self._is_ignored(entry.path, rules):
                self._left_out["ignored"] += 1
            elif not entry.is_symlink():
                yield from self._visit(entry.path, rules)
            elif self._may_follow(entry.path, rules):
                self._links.append((entry.path, rules))

    def _is_ignored(self, path: str, rules: Rules) -> bool:
        if not (rules or self._excluded):
            return False
        is_folder = _is_folder(path)
        return is_ignored(self._excluded, path, is_folder) or is_ignored(rules, path, is_folder)

    def _may_follow(self, link: str, rules: Rules) -> bool:
        """A link must not lead to what the walk leaves out, nor up to a folder that holds the root."""
        target, here, root = Path(os.path.realpath(link)), Path(os.path.realpath(Path(link).parent)), self._root
        if _ANNEX in target.as_posix() or not os.path.lexists(target):  # a broken link is reported when it is visited
            return True
        shared = [folder for folder in target.parents if root.is_relative_to(folder) or here.is_relative_to(folder)]
        if any(map(is_hidden, target.parts[len(shared) :])):
            self._left_out["hidden"] += 1
        elif self._is_ignored(str(target), rules):
            self._left_out["ignored"] += 1
        else:  # what lies under the root is walked or left out already
            return not (target.is_relative_to(root) or root.is_relative_to(target) or here.is_relative_to(target))
        return False


def _is_folder(path: str) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises where access is denied


def _unlisted(path: str, error: OSError) -> Unlisted:
    return Unlisted(path, (error.strerror or str(error)).lower())
