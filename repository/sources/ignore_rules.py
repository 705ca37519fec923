"""Reads the patterns that leave files out of a walk: those of git, and those of `--exclude`."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from repository.errors import UsageError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns(NamedTuple):
    base: str
    """The folder that they are relative to, with a final separator."""
    spec: "GitIgnoreSpec"


Rules = tuple[Patterns, ...]
"""The first that has a matching pattern decides."""


def exclusions(root: Path, patterns: Sequence[str]) -> Rules:
    """The rules of `--exclude`. Raises UsageError for a malformed pattern."""
    for pattern in patterns:
        if _parsed(pattern) is None:
            raise UsageError(f"--exclude {pattern} is not a valid pattern.")
    return _rules(root, patterns) if patterns else ()


def own_rules(folder: Path) -> Rules:
    """The rules of a folder's .gitignore and, if it is the top of a repository, of .git/info/exclude."""
    lines = _git_lines(folder)
    return _rules(folder, lines) if lines else ()


def inherited_rules(root: Path) -> Rules:
    """The rules of the folders above `root`, up to the top of its repository.

    A pattern that matches `root` itself is dropped: the user has asked for that folder, so it must not come out empty.
    """
    rules: Rules = ()
    for inner, folder in zip((root, *root.parents), root.parents, strict=False):
        if os.path.lexists(inner / ".git"):
            break
        with suppress(OSError):
            relative = f"{root.relative_to(folder).as_posix()}/"
            if lines := [line for line in _git_lines(folder) if not _matches(line, relative)]:
                rules += _rules(folder, lines)
    return rules


def is_ignored(rules: Rules, path: str, is_folder: bool) -> bool:
    for base, spec in rules:
        verdict = spec.check_file(path[len(base) :] + "/" * is_folder).include if path.startswith(base) else None
        if verdict is not None:
            return verdict
    return False


def _git_lines(folder: Path) -> list[str]:
    """Later lines win, as .gitignore does over the repository's own list."""
    files = _repository_folder(folder / ".git") / "info" / "exclude", folder / ".gitignore"
    return [line for file in files for line in _text(file).splitlines()]


def _repository_folder(git: Path) -> Path:
    """In a submodule or a linked work tree, .git is a file that names the real folder."""
    if named := _text(git).removeprefix("gitdir:").strip():
        git = git.parent / named
    return git / _text(git / "commondir").strip()


def _text(file: Path) -> str:
    return file.read_text("utf-8-sig", "surrogateescape") if os.path.isfile(file) else ""  # noqa: PTH113 - never raises


def _rules(folder: Path, lines: Iterable[str]) -> Rules:
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(line for line in lines if _parsed(line) is not None)  # git skips a malformed line
    return (Patterns(str(folder).rstrip(os.sep) + os.sep, spec),)


def _matches(line: str, path: str) -> bool:
    return (spec := _parsed(line)) is not None and spec.match_file(path)


def _parsed(line: str) -> "GitIgnoreSpec | None":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines([line])
    except ValueError:
        return None
