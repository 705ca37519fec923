"""Fills and asks collections, for tests."""

from contextlib import closing

from repository.catalog import open_collection, writing
from repository.documents import Document
from repository.progress import SILENT, Progress
from repository.store.manifest import Item, Source
from search.query.lookup import look_up


class Heard(Progress):
    def __init__(self):
        self.messages = []

    def say(self, message):
        self.messages.append(message)


def put(documents, name="default"):
    """Each document is an item, at its id. A string stands for a document with that id and text."""
    documents = [Document(each, "", each) if isinstance(each, str) else each for each in documents]
    with writing(name, SILENT) as writer:
        writer.manifest.save(Source("test", "saved"))
        writer.put("test", [Item(document.id, documents=[document]) for document in documents])


def found(text, name="default"):
    """The ids of the matches, best first."""
    with closing(open_collection(name)) as collection:
        return [entry.id for entry in look_up(collection, text, None, exact=True).entries]
