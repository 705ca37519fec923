import pytest

from repository import catalog
from repository.http import guard
from repository.progress import Progress
from repository.sources.crawl import crawler, run
from repository.sources.crawl.plan import Plan
from tests.web_server import Server


class Crawls(Progress):
    """Crawls into one real collection, and reads it back."""

    def __init__(self):
        self.said = []

    def say(self, message):
        self.said.append(message)

    def crawl(self, *seeds, credentials=None, resolver=guard.system_resolver, **plan):
        with catalog.writing("web", self) as writer:
            return crawler.crawl(writer, seeds, Plan(**{"delay": 0, **plan}), self, credentials, resolver)

    def update(self):
        with catalog.writing("web", self) as writer:
            for source in writer.manifest.sources():
                crawler.recrawl(writer, source, self)

    def documents(self):
        with catalog.inspecting("web") as (_, store):
            return list(store.everything())

    def texts(self, server):
        return {document.id.removeprefix(server.url): document.text.strip() for document in self.documents()}

    def skipped(self, server):
        with catalog.inspecting("web") as (manifest, _):
            return {skip.location.removeprefix(server.url): skip.reason for skip in manifest.skipped()}


@pytest.fixture
def crawls(monkeypatch):
    monkeypatch.setattr(run, "_FIRST_BACKOFF", 0.001)
    return Crawls()


@pytest.fixture
def site():
    with Server() as server:
        yield server


@pytest.fixture
def other():
    with Server() as server:
        yield server
