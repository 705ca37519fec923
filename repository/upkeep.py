"""What users do to keep a collection: add, update, remove, rebuild, status and export."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from repository.catalog import data_folder, inspecting, writing
from repository.documents import Skipped
from repository.errors import AlphacutError, UsageError
from repository.progress import Progress
from repository.sources.files import KIND, Changes, enclosing, synchronise
from repository.sources.scanner import within
from repository.sources.walk import walk
from repository.store.manifest import Source
from repository.writer import Writer


@dataclass(frozen=True)
class Status:
    name: str
    documents: int
    updated: float | None
    """When a source was last read to its end, in seconds since 1970."""
    sources: list[tuple[Source, int]]
    """Each with its count of documents."""
    skipped: list[Skipped]


def add(
    name: str, paths: Sequence[Path], progress: Progress, exclude: Sequence[str] = (), text_column: str | None = None
) -> Changes:
    """Adds folders and files, or brings them up to date. A source keeps the options that it was given before."""
    roots = list(dict.fromkeys(str(_existing(path, exclude)) for path in paths))
    with writing(name, progress) as writer:
        earlier = {source.name: source.settings for source in writer.manifest.sources()}
        with writer.database.transaction(write=True):
            for root in sorted(roots):
                settings = dict(earlier.get(root, {}))
                settings["exclude"] = list(dict.fromkeys([*settings.get("exclude", ()), *exclude]))
                settings["text_column"] = text_column or settings.get("text_column")
                writer.manifest.save(Source(root, KIND, settings))
                if outer := enclosing(root, earlier):  # a file belongs to the innermost source that holds it
                    writer.manifest.hand_over(root, outer)
                if text_column and text_column != earlier.get(root, {}).get("text_column"):
                    writer.manifest.invalidate(root)
                earlier[root] = settings
        is_asked = within(roots)
        return _refresh(
            writer, [each for each in writer.manifest.sources() if is_asked(each.name)], progress, retry=False
        )


def update(name: str, progress: Progress, *, retry: bool = False) -> Changes:
    """Reads what changed in every source and, with `retry`, the files that were skipped."""
    with writing(name, progress, create=False) as writer:
        return _refresh(writer, writer.manifest.sources(), progress, retry=retry)


def remove(name: str, source: str, progress: Progress) -> int:
    """Takes a source's documents out of the collection, and returns how many they were."""
    with writing(name, progress, create=False) as writer:
        names = [each.name for each in writer.manifest.sources()]
        path = str(Path(source).expanduser().resolve())
        chosen = next((each for each in (source, path, source.rstrip("/"), f"{source}/") if each in names), None)
        outer = enclosing(path, names) if chosen == path or (not chosen and Path(path).exists()) else None
        advice = f"alphacut add {outer} --exclude /{Path(path).relative_to(outer).as_posix()}" if outer else ""
        if chosen is None and outer:
            raise AlphacutError(f"{source} is only a part of the source {outer}. Leave it out with: {advice}")
        if chosen is None:
            raise AlphacutError(f"{source} is not a source of {name}. To list its sources: alphacut status")
        count = writer.manifest.count(chosen)
        writer.remove(chosen)
        if outer:
            progress.say(f"It lies in the source {outer}, so an update adds it again. Leave it out with: {advice}")
        return count


def rebuild(name: str, progress: Progress) -> int:
    """Makes the index again from the stored documents, and returns how many they are."""
    with writing(name, progress, create=False) as writer:
        writer.store.rebuild(progress)
        return writer.store.count()


def status(name: str) -> Status:
    with inspecting(name) as (manifest, store):
        sources = [(source, manifest.count(source.name)) for source in manifest.sources()]
        updated = max((source.updated for source, _ in sources if source.updated), default=None)
        return Status(name, store.count(), updated, sources, manifest.skipped())


def export(name: str) -> Iterator[bytes]:
    """A line of JSON for each document, which `add` reads back whole."""
    from repository.readers.records import as_record

    with inspecting(name) as (_, store):
        for document in store.everything():
            # The bytes of a file's name that are not UTF-8 become JSON's own escapes.
            yield f"{json.dumps(as_record(document), ensure_ascii=False)}\n".encode("utf-8", "backslashreplace")


def _existing(path: Path, exclude: Sequence[str]) -> Path:
    path = path.expanduser()
    if not path.exists():
        advice = " To add a site, use: alphacut crawl URL" if path.parts[0] in ("http:", "https:") else ""
        raise AlphacutError(f"There is no file or folder {path}.{advice}")
    if not (path.is_dir() or path.is_file()):
        raise UsageError(f"{path} is a pipe or a device, which cannot be read again. Save it as a file, and add that.")
    next(walk(path, exclude), None)  # refuses a malformed pattern before it is saved
    return path.resolve()


def _refresh(writer: Writer, sources: Sequence[Source], progress: Progress, *, retry: bool) -> Changes:
    claimed = [str(data_folder() / "collections"), *(each.name for each in writer.manifest.sources())]
    changes = synchronise(writer, [s for s in sources if s.kind == KIND], progress, claimed=claimed, retry=retry)
    for source in sources:
        if source.kind == "crawl":
            from repository.sources.crawl.crawler import recrawl

            recrawl(writer, source, progress)
    changes.documents = writer.store.count()
    return changes
