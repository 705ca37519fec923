"""Every URL that a crawl knows, and its state.

A URL's state is the signature of its item in the manifest, so it is saved in the same transaction as its document. A
crawl that is killed therefore resumes from a moment at which the two agreed.
"""

import json
import time
from dataclasses import MISSING, dataclass, fields, replace

from repository.documents import Document, Skipped
from repository.readers.registry import BY_SUFFIX, reader_version
from repository.sources.changes import SKIPPED_PAGE
from repository.store.manifest import Item
from repository.writer import Writer

_SAVE_SECONDS = 1
_SAVE_CHARACTERS = 4_000_000


@dataclass(slots=True, eq=False)
class PageState:
    """What a crawl knows of one URL. The fields' names and defaults are a stored format."""

    url: str
    depth: int = 0
    trusted: bool = False
    """Whether it may lie at a private address: the user named it, or a page at one did."""
    sitemap: bool = False
    guessed: bool = False
    """Nothing links to it, so its absence is no news."""
    hops: int = 0
    """How many redirects or sitemap indexes in a row led to it."""
    doubtful: bool = False
    """Only pages that repeat others link to it."""

    waiting: bool = True
    visited: bool = False
    failed: bool = False
    """Its last visit failed in a way that may pass."""
    reason: str = ""
    """What `status` says of it."""
    kind: str = SKIPPED_PAGE
    """What `status` counts it as, if it has a reason."""
    malformed: str = ""
    """The first of its links that is no URL."""
    target: str = ""
    """Where it redirects to."""
    moved: bool = False
    """Whether that redirect is permanent."""

    stored: bool = False
    etag: str = ""
    modified: str = ""
    digest: str = ""
    outline: str = ""
    gist: str = ""
    reader: str = ""
    """These four are as in `reading.ParsedPage`."""
    repeats: bool = False
    """An earlier page has its outline."""
    canonical: str = ""
    copy_of: str = ""

    @property
    def is_seed(self) -> bool:
        """A seed, or where one redirects to."""
        return self.depth == 0 and not self.sitemap

    @property
    def validators(self) -> dict[str, str]:
        """The headers that ask for it only if it has changed."""
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in headers.items() if value}

    def forget_validators(self) -> None:
        """Makes the next visit read it, changed or not."""
        self.etag = self.modified = ""


_DEFAULTS = {field.name: field.default for field in fields(PageState) if field.default is not MISSING}


def known_pages(writer: Writer, source: str) -> dict[str, PageState]:
    return {
        url: PageState(url, **json.loads(signature)) for url, signature in writer.manifest.signatures(source).items()
    }


class Frontier:
    """The pages of one crawl, saved in batches."""

    def __init__(self, writer: Writer, source: str) -> None:
        self.source = source
        self.pages = known_pages(writer, source)
        self.stored = sum(page.stored for page in self.pages.values())
        readers = {reader_version(f"page.{suffix}") for suffix in BY_SUFFIX}
        for page in self.pages.values():
            if page.stored and page.reader not in readers:  # a newer reader needs the page itself, not a 304
                page.forget_validators()
        self._writer = writer
        self._changed: dict[str, PageState] = {}
        self._documents: dict[str, list[Document]] = {}
        self._characters = 0
        self._saved = time.monotonic()

    def note(self, page: PageState) -> None:
        """Marks a new or changed page to be saved."""
        self.pages[page.url] = self._changed[page.url] = page

    def store(self, page: PageState, document: Document | None) -> None:
        """Replaces what the collection holds of the page."""
        self.stored += (document is not None) - page.stored
        page.stored = document is not None
        self._documents[page.url] = [replace(document, source=self.source)] if document else []
        self._characters += len(document.text) + len(document.html) if document else 0
        self.note(page)

    def stored_documents(self, url: str) -> list[Document]:
        return self._writer.store.documents_at(url)

    def save_if_due(self) -> None:
        if self._characters > _SAVE_CHARACTERS or time.monotonic() > self._saved + _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self._changed:
            self._writer.put(self.source, list(map(self._item, self._changed.values())))
        self._changed, self._documents, self._characters, self._saved = {}, {}, 0, time.monotonic()

    def _item(self, page: PageState) -> Item:
        state = {name: value for name, default in _DEFAULTS.items() if (value := getattr(page, name)) != default}
        skipped = [Skipped(page.url, page.reason, page.kind)] if page.reason and not page.guessed else []
        if page.malformed:
            skipped.append(Skipped(page.malformed, f"a malformed link on {page.url}", "malformed link"))
        documents = self._documents.get(page.url)
        return Item(page.url, json.dumps(state), documents or (), skipped, keep=documents is None)
