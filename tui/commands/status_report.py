"""Puts a collection's status into text or JSON."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from repository.counting import counted
from repository.documents import Skipped
from repository.sources.changes import UNREACHABLE_PAGE, by_kind
from repository.upkeep import Status
from tui.plain import plain

_MAX_LINES = 20
"""For each kind of thing that was not read."""
_MAX_LISTED_ALIKE = 3
_SITE_OR_FILE_OR_FOLDER = re.compile(r"\w+://[^/]*|.*(?=, \w+ \d+$|#\d+$)|.*(?=[/\\])|.*", re.DOTALL)


def summary(status: Status) -> str:
    updated = f", {_updated(status.updated)}" if status.updated else ""
    return f"{status.name}: {counted(status.documents, 'document')}{updated}"


def as_text(status: Status, everything: bool) -> str:
    """Unless `everything` is asked for, a long list of skips is summed up by folder, file or site."""
    lines = [summary(status)]
    for source, count in status.sources:
        lines.append(f"  {source.name}: {counted(count, 'document')}, {_updated(source.updated)}")
        if excluded := source.settings.get("exclude"):
            lines.append(f"    excluding {', '.join(excluded)}")
        if left_out := source.settings.get("left_out"):
            lines.append(f"    files and folders left out: {by_kind(left_out)}")
    if vectors := status.vectors:
        lines.append(f"  Vectors: {counted(vectors.documents, 'document')}, by {vectors.model}")
    kinds: dict[str, list[Skipped]] = defaultdict(list)
    for skip in status.skipped:
        kinds[skip.kind].append(skip)
    is_shortened = False
    for kind, skips in sorted(kinds.items(), key=lambda pair: len(pair[1])):
        is_long = len(skips) > (_MAX_LISTED_ALIKE if kind == UNREACHABLE_PAGE else _MAX_LINES) and not everything
        is_shortened |= is_long
        lines += [
            "",
            f"Not read, {by_kind({kind: len(skips)})}:",
            *(_summed_up(skips) if is_long else map(_line, skips)),
        ]
    if is_shortened:
        lines += ["", "--all lists each one."]
    return "\n".join(plain(line).replace("\n", " ") for line in lines)


def as_json(status: Status) -> dict[str, Any]:
    return {
        "name": status.name,
        "documents": status.documents,
        "updated": _instant(status.updated),
        "sources": [
            {"name": source.name, "kind": source.kind, "documents": count, "updated": _instant(source.updated)}
            for source, count in status.sources
        ],
        "vectors": status.vectors and asdict(status.vectors),
        "not_read": Counter(skip.kind for skip in status.skipped),
        "skipped": [{"location": skip.location, "reason": skip.reason, "kind": skip.kind} for skip in status.skipped],
    }


def _summed_up(skips: Sequence[Skipped]) -> Iterator[str]:
    """A line for all that share a place and a reason. A site that is down is one line, whatever its reasons."""
    alike: dict[tuple[str, str], list[Skipped]] = defaultdict(list)
    for skip in skips:
        place = _SITE_OR_FILE_OR_FOLDER.findall(skip.location)[0]
        alike[place, "" if skip.kind == UNREACHABLE_PAGE else skip.reason].append(skip)
    rows: list[tuple[int, str]] = []
    for (place, _), group in sorted(alike.items(), key=lambda pair: -len(pair[1])):
        if len(group) > _MAX_LISTED_ALIKE:
            [(reason, _)] = Counter(skip.reason for skip in group).most_common(1)
            rows.append((len(group), f"  {len(group):,} in {place}: {reason}"))
        else:
            rows += [(1, _line(skip)) for skip in group]
    yield from (line for _, line in rows[:_MAX_LINES])
    if rest := sum(count for count, _ in rows[_MAX_LINES:]):
        yield f"  and {rest:,} more"


def _line(skip: Skipped) -> str:
    return f"  {skip.location}: {skip.reason}"


def _updated(moment: float | None) -> str:
    return time.strftime("updated %Y-%m-%d %H:%M", time.localtime(moment)) if moment else "not yet read to the end"


def _instant(moment: float | None) -> str | None:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment)) if moment else None
