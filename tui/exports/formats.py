"""Picks an export's format by the file's suffix, and writes the file whole or not at all."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from repository.errors import AlphacutError, UsageError
from repository.replacing import replacing
from tui.exports.handover import handed_over, restricted
from tui.exports.markdown import as_markdown
from tui.exports.page import as_page
from tui.exports.recognition import is_replaceable, with_checksum
from tui.exports.spreadsheet import as_csv

if TYPE_CHECKING:
    from search.exploration import Exploration
    from search.query.result_reader import ResultReader

FORMATS: dict[str, Callable[[dict[str, Any]], str]] = {
    ".html": lambda report: with_checksum(as_page(report)),
    ".md": lambda report: with_checksum(f"{as_markdown(report)}\n"),
    ".csv": as_csv,
    ".json": lambda report: f"{json.dumps(report)}\n",
}
_FOR_PEOPLE = (".html", ".md")


def check_export_path(path: Path) -> None:
    """Refuses a path that no export could be written to, before the slow work starts."""
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"Cannot tell the format of {path.name}. End its name with one of: {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise AlphacutError(f"Cannot write {path}: there is no folder {path.parent}.")


def check_replaceable(path: Path) -> None:
    if not path.is_dir() and not is_replaceable(path):
        raise UsageError(f"{path} exists, and is no earlier export or has been edited. To replace it, add --force.")


def write_export(
    exploration: "Exploration", path: Path, depth: int = 1, only: Iterable[int] | None = None, paths: bool = False
) -> None:
    """Writes `depth` levels of groups."""
    from search.report import report

    write_report(report(exploration, depth), depth, exploration.reader, path, only, paths)


def write_report(
    report: dict[str, Any], depth: int, reader: "ResultReader", path: Path, only: Iterable[int] | None, paths: bool
) -> None:
    """Writes it in place of any file that is there.

    `only` picks some documents to hand over. A page or Markdown file of them shows local paths only with `paths`.
    """
    check_export_path(path)
    suffix = path.suffix.lower()
    if suffix == ".csv" and depth == 1:  # the group that opens split would have its documents counted twice
        report = {**report, "groups": [{**group, "children": []} for group in report["groups"]]}
    if only is not None:
        report = restricted(report, {reader.results.entries[index].id for index in only})
        if suffix in _FOR_PEOPLE:
            report = handed_over(report, reader, paths)
    write_whole(path, FORMATS[suffix](report))


def write_whole(path: Path, text: str) -> None:
    """A full disk or a kill leaves the file that was there before."""
    try:
        with replacing(path) as stream:
            stream.write(text.encode(errors="replace"))
    except OSError as error:
        raise AlphacutError(f"Cannot write {path}: {error.strerror}.") from error
