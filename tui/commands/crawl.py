"""The command that crawls sites into a collection."""

from pathlib import Path
from typing import Annotated

import typer

from repository.errors import UsageError
from repository.sources.crawl.plan import DEFAULT_DELAY, DEFAULT_DEPTH, DEFAULT_PAGES, CrawlScope, Plan
from tui import DEFAULT_COLLECTION
from tui.commands.console import CollectionName, progress_bars, say
from tui.commands.upkeep import after_change

commands = typer.Typer()


@commands.command()
def crawl(
    addresses: Annotated[list[str] | None, typer.Argument(metavar="URL", help="Where to start.")] = None,
    seeds: Annotated[
        Path | None, typer.Option(metavar="FILE", exists=True, dir_okay=False, help="A file with a URL on each line.")
    ] = None,
    depth: Annotated[int, typer.Option(metavar="N", help="The most links from a seed to a page.")] = DEFAULT_DEPTH,
    max_pages: Annotated[int, typer.Option(metavar="N", help="The most pages to keep.")] = DEFAULT_PAGES,
    delay: Annotated[float, typer.Option(metavar="S", help="Seconds between requests to a site.")] = DEFAULT_DELAY,
    scope: Annotated[
        CrawlScope, typer.Option(help="Stay in the seeds' folders or sites, or go anywhere.")
    ] = CrawlScope.SITE,
    collection: CollectionName = DEFAULT_COLLECTION,
) -> None:
    """Crawl sites into a collection. The same command resumes a crawl that was stopped."""
    from repository.catalog import writing
    from repository.http import urls
    from repository.sources.changes import by_kind
    from repository.sources.crawl import crawler

    plan = Plan(depth, max_pages, delay, scope)
    named = [urls.named_by_user(address) for address in addresses or ()]
    for number, line in enumerate(_lines(seeds) if seeds else (), 1):
        try:
            named += [urls.named_by_user(line)] if line and not line.startswith("#") else []
        except UsageError as error:
            raise UsageError(f"{seeds}, line {number}: {error}") from error
    if not named:
        raise UsageError("Give a URL to start from, or a file of them with --seeds.")
    logins = {urls.origin(url): login for url, login in named if login}
    with progress_bars() as progress, writing(collection, progress) as writer:
        not_read = crawler.crawl(writer, [url for url, _ in named], plan, progress, logins)
    if not_read:
        say(f"Not read: {by_kind(not_read)}.")
    with progress_bars() as progress:
        after_change(collection, progress)


def _lines(path: Path) -> list[str]:
    from repository.readers.charsets import decode
    from repository.readers.raw import read_limited

    with path.open("rb") as stream:
        return [line.strip() for line in decode(read_limited(stream)).splitlines()]
