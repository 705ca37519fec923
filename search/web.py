"""The web as a source: an engine's results as a result set, their pages for a preview, and keeping those."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from xml.etree.ElementTree import ParseError

from repository.documents import Document
from repository.errors import AlphacutError, UnreadableError, UsageError
from repository.http import urls
from repository.http.client import ROBOT_NAME, Client
from repository.progress import SILENT, Progress
from search.engines.engine import NAMES, Engine, EngineError
from search.engines.results import ResultPage
from search.engines.service import Service, endpoint_at
from search.query.parser import loose
from search.query.result_set import ResultSet, results_of_documents

_MODULES = {name: import_module(f"search.engines.{name}") for name in NAMES}
ENGINES: dict[str, Engine] = {name: module.ENGINE for name, module in _MODULES.items()}
DEFAULT_ENGINE = "wikipedia"
MAX_RESULTS = 10_000


def web_results(
    query: str, engine: str = DEFAULT_ENGINE, limit: int | None = None, progress: Progress = SILENT, contact: str = ""
) -> ResultSet:
    """An engine's best results, as snippets. With none, `notes` holds the message to show."""
    chosen = _engine(engine)
    if not query.strip():
        raise UsageError("A web search needs a query.")
    wanted = min(limit or MAX_RESULTS, MAX_RESULTS)
    found: dict[str, Document] = {}
    notes: list[str] = []
    total = 0
    task = f"Asking {chosen.title}"
    progress.step(task, 0, wanted)
    try:
        for page in _pages(chosen, query, wanted, Service(chosen, contact, progress)):
            before, total = len(found), page.total or 0
            found |= {hit.id: hit for hit in page.documents if hit.id and hit.id not in found}  # pages can overlap
            notes += [note for note in page.notes if note not in notes]
            progress.step(task, min(len(found), wanted), wanted)
            if not before < len(found) < wanted:
                break
    except EngineError as error:
        if not found:
            raise
        notes.append(f"Only the first {len(found):,} results came. {error}")
    if not found:
        notes.insert(0, f"{chosen.title} has no result for {query.strip()}.")
    results = results_of_documents(list(found.values())[:wanted], query, loose(query))
    return replace(results, total=max(total, len(found)), notes=tuple(notes))


def fetch_page(url: str, engine: str = DEFAULT_ENGINE, contact: str = "") -> Document:
    """The whole page of one of an engine's results. Raises AlphacutError with the reason."""
    from repository.readers.guard.workers import Worker
    from repository.sources.crawl.fetch_pool import read_bodies
    from repository.sources.crawl.reading import body_of, bytes_wanted

    url, chosen = urls.named_by_user(url)[0], _engine(engine)
    try:
        with Client(contact=chosen.contact_to_send(contact)) as client, Worker() as worker:
            reply = client.follow(url, _is_private(chosen), partial(bytes_wanted, url))
            if reply.status != 200:
                raise UnreadableError(reply.complaint)
            [reading] = read_bodies(worker, [body_of(reply, ROBOT_NAME)])
        if isinstance(reading, UnreadableError):
            raise reading
        if reading.document is None:
            raise UnreadableError(reading.reason or "it has no text")
    except AlphacutError as error:
        raise UnreadableError(f"Cannot show {url}: {error}.") from error
    return reading.document


def save_pages(collection: str, results: Sequence[Document], engine: str, progress: Progress = SILENT) -> None:
    """Keeps an engine's results in a collection, as the source `web:ENGINE`."""
    from repository.catalog import writing
    from repository.sources.crawl.crawler import crawled_elsewhere, keep_pages
    from repository.store.manifest import Item, Source

    chosen = _engine(engine)
    source = f"web:{chosen.title.lower()}"
    with writing(collection, progress) as writer:
        if not chosen.gives_abstracts:
            keep_pages(writer, source, results, _is_private(chosen), progress)
            return
        held = {*writer.manifest.signatures(source), *crawled_elsewhere(writer, source)}
        new = [replace(result, source=source) for result in results if result.id not in held]
        writer.manifest.save(Source(source, "abstracts"))
        writer.put(source, [Item(document.id, documents=[document]) for document in new])
        writer.manifest.finish(source)
        progress.say(f"{source}: {len(new):,} added.")


def _engine(name: str) -> Engine:
    if name.lower() not in ENGINES:
        raise UsageError(f"There is no engine named {name}. Choose one of: {', '.join(ENGINES)}.")
    return ENGINES[name.lower()]


def _is_private(engine: Engine) -> bool:
    return bool(engine.address) and endpoint_at(engine.address).private


def _pages(engine: Engine, query: str, wanted: int, service: Service) -> Iterator[ResultPage]:
    try:
        yield from _MODULES[engine.title.lower()].search(service, query, wanted)
    except (LookupError, TypeError, ValueError, AttributeError, ParseError) as error:
        raise service.error(f"its reply is not what its API documents. Check {engine.variable}") from error
