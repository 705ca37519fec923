"""Says how many matches there are, the same way in the app, the commands and the exports."""

from repository.counting import counted


def counted_matches(listed: int, total: int, partial: int) -> str:
    """`listed` of the `total` full matches, then the partial ones."""
    full = f"{listed:,} of " * (listed < total) + counted(total, "document")
    if not partial:
        return full
    return f"{full} and " * bool(total) + f"{partial} partial {'match' if partial == 1 else 'matches'}"
