"""Makes result sets of the paths that `cluster` is given. Like `add`, it reads them in worker processes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.progress import SILENT, Progress
from repository.readers.guard.workers import Worker
from repository.readers.ids import Ids
from repository.readers.raw import read_limited
from repository.readers.registry import BY_SUFFIX, suffix_of, unread_kind
from repository.sources.changes import by_kind
from repository.sources.file_items import Task
from repository.sources.reading import read_files
from repository.sources.walk import Unlisted, walk
from search.inputs import WORKBOOKS, Contents, InputFile, check_size, read_input

if TYPE_CHECKING:  # these load NumPy, which is left until the workers have started
    from repository.readers.records.table import Table
    from search.query.result_set import ResultSet

    _Data = Contents | Table | UnreadableError

_DATA_FORMATS = ("json", "jsonl", "delimited", "npy", "text", *WORKBOOKS)
_NOTED_SKIPS = 5
_TABLE_EXPANSION = 8
"""A table is held whole, with an object for each cell, so it gets the limits of a file so many times its size."""


def results_of_files(path: Path, text_column: str | None = None) -> "ResultSet":
    """The one answer of a file or folder."""
    [(_, results)] = results_of_paths([path], text_column)
    return results


def results_of_paths(
    paths: Sequence[Path], text_column: str | None = None, progress: Progress = SILENT, *, together: bool = False
) -> Iterator[tuple[str, "ResultSet"]]:
    """Yields each answer with a name for it, in the order given. What is skipped goes in an answer's notes.

    A result list, a file of records or a table is an answer by itself, unless all are to be read `together`. All other
    documents are one answer. Raises UnreadableError for a path that is missing, or an answer that cannot be read.
    """
    if not together and (missing := next((path for path in paths if not path.exists()), None)):
        raise UnreadableError(f"{missing}: no such file or directory")
    Thread(target=import_module, args=["search.query.result_set"]).start()  # takes as long as a worker's start
    data = {} if together else _read_data(list(filter(_may_be_data, paths)), text_column, len(paths) == 1)
    joint = list(dict.fromkeys(path for path in paths if path not in data or _is_documents(path, data[path])))
    named = set(joint)
    for path in paths:
        if path in data and not _is_documents(path, data[path]):
            yield str(path), _answer(path, data[path])
        elif path is joint[0]:
            name = str(path) if len(joint) == 1 else f"{path} and {len(joint) - 1:,} more"
            found = _read_documents(joint, data, text_column, progress)
            failed = [each for each in found if isinstance(each, Skipped) and Path(each.location) in named]
            if failed and len(failed) == len(found) and not together:
                raise UnreadableError(f"{failed[0].location}: {failed[0].reason}")
            yield name, _results(found)


def _may_be_data(path: Path) -> bool:
    format = BY_SUFFIX.get(suffix_of(path.name))
    return not path.is_dir() and (format is None or format.name in _DATA_FORMATS or _is_pipe(path))


def _is_pipe(path: Path) -> bool:
    """Whether only this process can read it. /dev/stdin may be a regular file, but a worker has another."""
    return not path.is_file() or path.absolute().is_relative_to("/dev/fd") or path == Path("/dev/stdin")


def _is_documents(path: Path, read: "_Data") -> bool:
    """A data file that fails is an error. Any other is one of the documents that were skipped."""
    if isinstance(read, UnreadableError):
        format = BY_SUFFIX.get(suffix_of(path.name))
        return format is None or format.name in ("text", *WORKBOOKS)
    return isinstance(read, Contents) and not read.is_answer


def _read_data(paths: Sequence[Path], text_column: str | None, is_alone: bool) -> dict[Path, "_Data"]:
    files, size = [], 0
    for path in paths:
        piped = _piped(path) if _is_pipe(path) else None
        files.append(InputFile(path, text_column, piped, is_alone))
        size = max(size, path.stat().st_size if piped is None else len(piped))
    with Worker() as worker:
        read = worker.read_each(read_input, files, _TABLE_EXPANSION * size)
        return {path: data for path, data in zip(paths, read, strict=True) if data is not None}


def _piped(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return read_limited(stream)
    except (OSError, UnreadableError) as error:
        raise UnreadableError(f"{path}: {str(getattr(error, 'strerror', error)).lower()}") from error


def _answer(path: Path, read: "_Data") -> "ResultSet":
    from search.tables import results_of_table

    try:
        if isinstance(read, UnreadableError):
            raise read
        return _results(read.found, read.query) if isinstance(read, Contents) else results_of_table(read, str(path))
    except UnreadableError as error:
        raise UnreadableError(f"{path}: {error}") from error


def _read_documents(
    paths: Sequence[Path], data: Mapping[Path, "_Data"], text_column: str | None, progress: Progress
) -> list[Document | Skipped]:
    """The documents of the files and folders, in their order and each file once. `data` has those already read."""
    found: dict[str, list[Document | Skipped]] = {}
    tasks = []
    for path in paths:
        if (read := data.get(path)) is not None:
            found[str(path)] = read.found if isinstance(read, Contents) else [Skipped(str(path), str(read))]
            continue
        for file in walk(path):
            if isinstance(file, Unlisted):
                found[file.path] = [Skipped(*file)]
            elif file.path not in found:
                found[file.path] = []
                tasks.append(Task(file, str(path), text_column))
    done = characters = 0
    with closing(read_files(tasks, sum(task.size for task in tasks), None)) as batches:
        for batch in batches:
            for item in batch.items:
                found[item.location] = found[item.location] if item.continued else []
                found[item.location] += [*item.documents, *item.skipped]
                done += not item.more
                check_size(characters := characters + sum(len(document.text) for document in item.documents))
            progress.step("Reading files", done, len(tasks))
    return list(chain.from_iterable(found.values()))


def _results(found: Sequence[Document | Skipped], query: str = "") -> "ResultSet":
    from search.query.parser import loose
    from search.query.result_set import results_of_documents

    ids, documents = Ids(), []
    for document in (each for each in found if isinstance(each, Document)):
        name = ids.unique(document.id)
        documents.append(document if name == document.id else replace(document, id=name))
    skipped = [each for each in found if isinstance(each, Skipped)]
    surprising = [skip for skip in skipped if skip.kind != unread_kind(skip.location)][:_NOTED_SKIPS]
    notes = [f"Skipped {skip.location}: {skip.reason}." for skip in surprising]
    if len(skipped) > len(surprising):
        notes.append(f"Not read: {by_kind(Counter(skip.kind for skip in skipped))}.")
    return replace(results_of_documents(documents, query, loose(query)), notes=tuple(notes))
