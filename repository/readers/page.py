"""What a reader finds in a fetched page, for the crawler."""

from dataclasses import dataclass

from repository.documents import Document


@dataclass(frozen=True)
class Link:
    href: str
    """As the page spells it."""
    nofollow: bool = False


@dataclass(frozen=True)
class Page:
    """What a fetched page holds. A page with no text can still have links."""

    document: Document | None
    reason: str = ""
    """Why there is no document."""
    links: tuple[Link, ...] = ()
    base: str = ""
    canonical: str = ""
    robots: frozenset[str] = frozenset()
    """The words of its robots meta tags, in lower case."""
