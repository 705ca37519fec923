"""The named collections in the data folder: opens, makes, lists and deletes them."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from repository.collection import Collection, has_vectors
from repository.errors import AlphacutError, UsageError
from repository.index.opensearch.link import IndexLink, link_of
from repository.index.whoosh.store import LocalStore
from repository.progress import SILENT, Progress
from repository.store.database import Database
from repository.store.locks import sole_writer
from repository.store.manifest import Manifest
from repository.store.marks import Marks
from repository.store.migrations import FILE, create_store, open_store
from repository.writer import DocumentStore, Writer, marked_in

_NAME = re.compile(r"\w(?:[\w .-]{0,62}\w)?")


def data_folder() -> Path:
    if chosen := os.environ.get("ALPHACUT_HOME"):
        return Path(chosen).expanduser().resolve()
    from platformdirs import user_data_path

    return user_data_path("alphacut", appauthor=False).resolve()


def collection_folder(name: str) -> Path:
    """Where the collection of this name is, or would be."""
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"{name!r} cannot name a collection. Use up to 64 letters and digits, with spaces, dots or dashes between."
        )
    return data_folder() / "collections" / name


def existing_folder(name: str) -> Path:
    folder = collection_folder(name)
    if not (folder / FILE).exists():
        others = ", ".join(collection_names())
        advice = f"The collections are: {others}." if others else "Make one with: alphacut add PATH"
        raise AlphacutError(f"There is no collection named {name}. {advice}")
    return folder


def collection_names() -> list[str]:
    folders = (store.parent for store in data_folder().glob(f"collections/*/{FILE}"))
    return sorted(folder.name for folder in folders if _NAME.fullmatch(folder.name))


def open_collection(name: str, *, progress: Progress = SILENT) -> Collection:
    """For searching. `progress` hears of it when a search has to heal the index first."""
    folder = existing_folder(name)
    if link := link_of(folder):
        from repository.index.opensearch.collection import RemoteCollection

        return RemoteCollection(folder, link, progress)
    from repository.index.whoosh.collection import LocalCollection

    return LocalCollection(open_store(folder, progress), progress)


def link_collection(name: str, link: IndexLink, progress: Progress) -> None:
    """Ties a collection, which may be new, to an OpenSearch index."""
    folder = _created(name, progress)
    with sole_writer(folder, progress):
        link.save(folder)


@contextmanager
def writing(name: str, progress: Progress, *, create: bool = True) -> Iterator[Writer]:
    """For changing a collection, once any other process has finished doing so. Searches go on meanwhile."""
    folder = _created(name, progress) if create else existing_folder(name)
    with (
        sole_writer(folder, progress),
        closing(open_store(existing_folder(name), progress, for_writing=True)) as database,
    ):
        writer = Writer(database, _store(database), progress)
        writer.finish()  # the work of a command that was killed
        yield writer
        writer.finish()
        if has_vectors(folder):
            from repository.vectors import follow_documents

            with closing(open_collection(name, progress=progress)) as collection:
                follow_documents(collection, progress)


@contextmanager
def inspecting(name: str, progress: Progress = SILENT) -> Iterator[tuple[Manifest, DocumentStore]]:
    """For reading a collection's sources and documents, without its lock."""
    with closing(open_store(existing_folder(name), progress)) as database:
        yield Manifest(database), _store(database)


def marked_count(name: str, source: str | None = None) -> int:
    """How many documents would lose their marks if a source were removed, or with None the collection deleted."""
    if source is None:
        return len(Marks(existing_folder(name)).everything())
    with closing(open_store(existing_folder(name), SILENT)) as database:
        return len(marked_in(database, source))


def delete_collection(name: str, progress: Progress = SILENT) -> None:
    folder = existing_folder(name)
    with sole_writer(folder, progress):
        with suppress(AlphacutError):  # a damaged link is a reason to delete
            if link := link_of(folder):
                progress.say(f"The index {link.index} stays in OpenSearch, with its documents.")
        doomed = _emptied(folder.with_name(f".{name}.deleted"))
        folder.rename(doomed)  # so that it is whole or gone, whenever the process dies
        shutil.rmtree(doomed)


def _store(database: Database) -> DocumentStore:
    if link := link_of(database.folder):
        from repository.index.opensearch.store import RemoteStore

        return RemoteStore(database, link)
    return LocalStore(database)


def _created(name: str, progress: Progress) -> Path:
    folder = collection_folder(name)
    if (folder / FILE).exists():
        return folder
    data_folder().mkdir(0o700, parents=True, exist_ok=True)
    folder.parent.mkdir(0o700, exist_ok=True)
    with sole_writer(folder, progress):
        if (folder / FILE).exists():
            return folder
        draft = _emptied(folder.with_name(f".{folder.name}.new"))
        draft.mkdir(0o700)
        create_store(draft)
        folder.mkdir(0o700, exist_ok=True)
        for stale in folder.glob(f"{FILE}-*"):
            stale.unlink()
        (draft / FILE).rename(folder / FILE)
        shutil.rmtree(draft)
    return folder


def _emptied(folder: Path) -> Path:
    """Clears away what a killed process left."""
    if folder.exists():
        shutil.rmtree(folder)
    return folder
