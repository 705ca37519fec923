"""The errors that reach the user as a message, not as a traceback."""


class AlphacutError(Exception):
    """A failure whose text names its cause. A command exits with 1."""


class UsageError(AlphacutError):
    """A request that cannot be right, such as a malformed query. A command exits with 2."""


class CollectionGone(AlphacutError):
    """A collection was deleted while it was open. Another may since have taken its name."""


class UnreadableError(AlphacutError):
    """A file or page that holds no readable document. Its text is the reason that `status` lists."""


def check_format(found: int, known: int, what: str) -> None:
    """Refuses what a later release stored. `what` names it, as in "The collection notes"."""
    if found > known:
        raise AlphacutError(
            f"{what} has format {found}, and this alphacut reads up to {known}. Upgrade alphacut to open it."
        )
