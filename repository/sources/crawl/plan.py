"""How far and how fast a crawl goes."""

from dataclasses import dataclass
from enum import StrEnum

from repository.errors import UsageError

DEFAULT_DEPTH = 100
DEFAULT_PAGES = 10_000
DEFAULT_DELAY = 0.5
MAX_WAIT_SECONDS = 300


class CrawlScope(StrEnum):
    FOLDER = "folder"
    SITE = "site"
    WEB = "web"


@dataclass(frozen=True)
class Plan:
    """Its fields are stored as the source's settings."""

    depth: int = DEFAULT_DEPTH
    max_pages: int = DEFAULT_PAGES
    delay: float = DEFAULT_DELAY
    scope: CrawlScope = CrawlScope.SITE
    earlier_pages: int = 0
    """How many pages the crawl held when it was last given new seeds. They don't count towards `max_pages`."""

    def __post_init__(self) -> None:
        if self.depth < 0:
            raise UsageError("--depth must be 0 or more.")
        if self.max_pages < 1:
            raise UsageError("--max-pages must be at least 1.")
        if not 0 <= self.delay <= MAX_WAIT_SECONDS:
            raise UsageError(f"--delay must be from 0 to {MAX_WAIT_SECONDS} seconds.")

    @property
    def max_total_pages(self) -> int:
        return self.earlier_pages + self.max_pages

    @property
    def max_visits(self) -> int:
        """How many new URLs one run tries, since a site can offer no end of them that give no page."""
        return 3 * self.max_pages + 1000

    @property
    def max_urls(self) -> int:
        return 10 * self.max_total_pages + 100_000
