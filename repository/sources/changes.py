"""Counts what a run of `add` or `update` did, and puts that into words."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from repository.counting import counted
from repository.documents import Skipped
from repository.readers.registry import unread_kind

# Some of the values of `Skipped.kind`.
SCAN, PICTURE = "scan", "picture"
SKIPPED_PAGE, UNREACHABLE_PAGE = "skipped page", "unreachable page"

_EXAMPLES = 5
_OUTCOMES = "added", "changed", "moved", "read again", "read by OCR", "removed", "unchanged", "skipped"
_ADJECTIVES = "unreadable", "hidden", "ignored"


@dataclass
class Changes:
    """What a run did, and what the collection then held."""

    files: Counter[str] = field(default_factory=Counter)
    """How many had each outcome, such as "added"."""
    examples: list[Skipped] = field(default_factory=list)
    """The first few things that the user may be surprised to see skipped."""
    not_read: Counter[str] = field(default_factory=Counter)
    """All that is skipped in the sources that the run looked at, by kind."""
    left_out: Counter[str] = field(default_factory=Counter)
    """How many of their files and folders are "hidden" or "ignored"."""
    awaiting_ocr: set[str] = field(default_factory=set)
    """The files counted as skipped that OCR may yet read."""
    documents: int = 0
    status_command: str = "alphacut status"

    def note(self, skipped: Iterable[Skipped]) -> None:
        for skip in skipped:
            if len(self.examples) < _EXAMPLES and skip.kind not in (SCAN, unread_kind(skip.location)):
                self.examples.append(skip)

    @property
    def read_nothing(self) -> bool:
        """Whether there were files, and all of them were skipped."""
        return self.files.total() == self.files["skipped"] > 0

    def __str__(self) -> str:
        lines = [f"Skipped {skip.location}: {skip.reason}" for skip in self.examples]
        counts = ", ".join(f"{self.files[outcome]:,} {outcome}" for outcome in _OUTCOMES if self.files[outcome])
        total = f"The collection holds {counted(self.documents, 'document')}."
        lines.append(f"Files: {counts}. {total}" if counts else total)
        if self.not_read:
            lines.append(f"Not read: {by_kind(self.not_read)}. For the list: {self.status_command}")
        if self.left_out:
            lines.append(f"Files and folders left out: {by_kind(self.left_out)}.")
        return "\n".join(lines)


def by_kind(counts: Mapping[str, int]) -> str:
    """Such as "1,204 pictures, 3 secrets, 2 unreadable", the commonest first."""
    return ", ".join(
        f"{count:,} {kind}" if kind in _ADJECTIVES else counted(count, kind)
        for kind, count in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    )
