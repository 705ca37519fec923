"""What users do to keep a collection: add, update, remove, rebuild, status and export."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from repository.catalog import data_folder, existing_folder, inspecting, writing
from repository.collection import has_vectors
from repository.documents import Skipped
from repository.errors import AlphacutError, UsageError
from repository.progress import SILENT, Progress
from repository.sources import ocr_pass
from repository.sources.changes import Changes
from repository.sources.files import KIND, enclosing, synchronise
from repository.sources.ignore_rules import exclusions
from repository.sources.scanner import within
from repository.store.manifest import Source
from repository.store.marks import Marks
from repository.writer import Writer

# What a terminal obeys or a reader of lines splits at, and JSON lets pass; and the stray bytes of a file's name.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class VectorStatus:
    model: str
    documents: int


@dataclass(frozen=True)
class Status:
    name: str
    documents: int
    updated: float | None
    """When a source was last read to its end, in seconds since 1970."""
    sources: list[tuple[Source, int]]
    """Each with its count of documents."""
    skipped: list[Skipped]
    vectors: VectorStatus | None


def add(
    name: str,
    paths: Sequence[Path],
    progress: Progress,
    exclude: Sequence[str] = (),
    text_column: str | None = None,
    *,
    ocr: bool = False,
) -> Changes:
    """Adds folders and files, or brings them up to date. A source keeps the options that it was given before.

    With `ocr`, its pictures are read as well as its scanned PDFs.
    """
    roots = list(dict.fromkeys(str(_existing(path, exclude)) for path in paths))
    with writing(name, progress) as writer:
        earlier = {source.name: source.settings for source in writer.manifest.sources()}
        with writer.database.transaction(write=True):
            for root in sorted(roots):
                settings = dict(earlier.get(root, {}))
                settings["exclude"] = list(dict.fromkeys([*settings.get("exclude", ()), *exclude]))
                settings["text_column"] = text_column or settings.get("text_column")
                settings["ocr"] = ocr or settings.get("ocr", False)
                writer.manifest.save(Source(root, KIND, settings))
                if outer := enclosing(root, earlier):  # a file belongs to the innermost source that holds it
                    writer.manifest.hand_over(root, outer)
                if text_column and text_column != earlier.get(root, {}).get("text_column"):
                    writer.manifest.invalidate(root)
                elif root not in earlier:  # a secret that its folder left out is read now that it is named
                    writer.manifest.invalidate_if_skipped(root)
                earlier[root] = settings
        is_asked = within(roots)
        asked = [each for each in writer.manifest.sources() if is_asked(each.name)]
        return _refresh(writer, asked, progress, retry=False)


def update(name: str, progress: Progress, *, retry: bool = False, sites: bool = True) -> Changes:
    """Reads what changed in every source and, with `retry`, the files that were skipped."""
    with writing(name, progress, create=False) as writer:
        sources = [source for source in writer.manifest.sources() if sites or source.kind == KIND]
        return _refresh(writer, sources, progress, retry=retry)


def sources(name: str, progress: Progress = SILENT) -> list[Source]:
    with inspecting(name, progress) as (manifest, _):
        return manifest.sources()


def source_named(name: str, typed: str, progress: Progress = SILENT) -> str:
    """The full name of the collection's source that the user means by a path or URL."""
    names = [each.name for each in sources(name, progress)]
    path = str(Path(typed).expanduser().resolve())
    if chosen := next((each for each in (typed, path, typed.rstrip("/"), f"{typed}/") if each in names), None):
        return chosen
    if Path(path).exists() and (outer := enclosing(path, names)):
        raise AlphacutError(f"{typed} is only a part of the source {outer}. {_how_to_exclude(path, outer)}")
    raise AlphacutError(f"{typed} is not a source of {name}. To list its sources: {_status_command(name)}")


def remove(name: str, source: str, progress: Progress) -> int:
    """Takes a source's documents out of the collection, and returns how many they were."""
    with writing(name, progress, create=False) as writer:
        chosen = source_named(name, source)
        count = writer.manifest.count(chosen)
        writer.remove(chosen)
        ocr_pass.forget_stale_pages(writer)
        if outer := enclosing(chosen, [each.name for each in writer.manifest.sources()]):
            progress.say(f"It lies in the source {outer}, so an update adds it again. {_how_to_exclude(chosen, outer)}")
        return count


def rebuild(name: str, progress: Progress) -> int:
    """Makes the index again from the stored documents, and returns how many they are."""
    with writing(name, progress, create=False) as writer:
        writer.store.rebuild(progress)
        return writer.store.count()


def status(name: str, progress: Progress = SILENT) -> Status:
    with inspecting(name, progress) as (manifest, store):
        counts = [(source, manifest.count(source.name)) for source in manifest.sources()]
        updated = max((source.updated for source, _ in counts if source.updated), default=None)
        return Status(name, store.count(), updated, counts, manifest.skipped(), _vector_status(existing_folder(name)))


def export(name: str, progress: Progress = SILENT) -> Iterator[bytes]:
    """Yields a line of JSON for each document, with its marks. `add` reads them back whole."""
    from repository.readers.records.exported import as_record

    with inspecting(name, progress) as (_, store):
        marks = Marks(existing_folder(name)).everything()
        for document in store.everything():
            if mark := marks.get(document.uid):
                document = replace(document, tags=mark.tags, note=mark.note)
            line = json.dumps(as_record(document), ensure_ascii=False)
            yield (_UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n").encode()


def _vector_status(folder: Path) -> VectorStatus | None:
    if has_vectors(folder):
        from repository.vectors import UnusableVectors, open_vectors

        with suppress(UnusableVectors), open_vectors(folder) as vectors:
            return VectorStatus(vectors.model.name, vectors.count())
    return None


def _how_to_exclude(path: str, outer: str) -> str:
    pattern = f"/{Path(path).relative_to(outer).as_posix()}"
    return f"Leave it out with: {shlex.join(['alphacut', 'add', outer, '--exclude', pattern])}"


def _status_command(name: str) -> str:
    return "alphacut status" if name == "default" else f"alphacut status -c {shlex.quote(name)}"


def _existing(path: Path, exclude: Sequence[str]) -> Path:
    path = path.expanduser()
    if not path.exists():
        advice = " To add a site, use: alphacut crawl URL" if path.parts[0] in ("http:", "https:") else ""
        raise AlphacutError(f"There is no file or folder {path}.{advice}")
    if not (path.is_dir() or path.is_file()):
        raise UsageError(f"{path} is a pipe or a device, which cannot be read again. Save it as a file, and add that.")
    exclusions(path, exclude)  # refuses a malformed pattern before it is saved
    return path.resolve()


def _refresh(writer: Writer, sources: Sequence[Source], progress: Progress, *, retry: bool) -> Changes:
    claimed = [str(data_folder() / "collections"), *(each.name for each in writer.manifest.sources())]
    folders = [source for source in sources if source.kind == KIND]
    changes = synchronise(writer, folders, progress, claimed=claimed, retry=retry)
    for source in sources:
        if source.kind == "crawl":
            from repository.sources.crawl.crawler import recrawl

            recrawl(writer, source, progress)
    ocr_pass.recognise(writer, folders, progress, changes)
    changes.not_read = writer.manifest.skipped_counts({source.name for source in sources})
    changes.status_command = _status_command(writer.database.folder.name)
    changes.documents = writer.store.count()
    return changes
