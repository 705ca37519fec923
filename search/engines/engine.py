"""Describes a web engine: its address, and the pace that its terms of use ask for."""

import os
from dataclasses import dataclass

from repository.errors import AlphacutError

NAMES = ("wikipedia", "searxng", "brave", "arxiv", "pubmed")
"""Each is a module here, with an `ENGINE`, and a function `search(service, query, wanted)` that yields pages."""


class EngineError(AlphacutError):
    """The engine gave no results, for the reason in the text."""


@dataclass(frozen=True)
class Engine:
    title: str
    variable: str
    """The environment variable that sets its address."""
    default_url: str
    pause: float
    """The seconds that its terms of use ask for between requests."""
    gives_abstracts: bool = False
    """Whether a result holds all the prose of its page."""
    anonymous_per_minute: int | None = None
    """How many requests it allows in a minute to a user who gives no contact, if it asks for one."""
    lasting_statuses: tuple[int, ...] = ()
    """Statuses that elsewhere mean "try again", and here will not pass."""

    @property
    def address(self) -> str:
        return os.environ.get(self.variable) or self.default_url

    def contact_to_send(self, contact: str) -> str:
        """The user's contact goes only to an engine that asks for one."""
        return contact if self.anonymous_per_minute else ""
