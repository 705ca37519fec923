"""The step that follows every change to a collection. For one without vectors it loads nothing more."""

from repository.catalog import existing_folder
from repository.collection import has_vectors
from repository.counting import counted
from repository.progress import Progress


def keep_current(name: str, progress: Progress) -> None:
    """Embeds the new documents of a collection that has vectors. Call it once the write lock is released."""
    if has_vectors(existing_folder(name)):
        from search.embeddings.upkeep import embed_new

        if count := embed_new(name, progress):
            progress.say(f"Embedded {counted(count, 'document')}.")
