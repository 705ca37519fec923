"""Lays groups, ranked lists and facets out as lines of styled text."""

import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from rich.text import Span, Text

from repository.counting import counted
from repository.documents import Entry
from repository.store.marks import Mark
from search.facets import Facet
from search.groups import Group, labels_among
from search.people import byline, display_name, is_people_field
from search.query.result_reader import ResultReader
from search.query.result_set import ResultSet
from search.query.result_snippets import snippets_of
from search.query.snippets import Snippet
from search.query.threads import thread_keys
from search.report import levels_shown
from tui.plain import line, plain

if TYPE_CHECKING:
    from search.exploration import Exploration

_HITS_PER_GROUP, _CANDIDATES = 3, 12
_FACET_VALUES, _FACET_VALUES_PER_GROUP = 10, 3
_COPIES_NAMED = 2
_DATES_COMPARED = 50
_INDENT = "    "


def group_lines(exploration: "Exploration", depth: int, facets: Sequence[Facet]) -> list[Text]:
    results = exploration.results
    cut = "" if exploration.alpha is None else f" at α = {exploration.alpha:g}"
    asked = f"{line(results.corrected or results.query)}: " if results.query.strip() else ""
    heading = f"{asked}{results.count_text()} in {counted(len(exploration.groups), 'group')}{cut}"
    lines = [Text(heading, "bold"), *_facet_lines(facets)]
    for group in exploration.groups:
        lines += [Text(), *_group(exploration, group, levels_shown(exploration, group, depth), facets)]
    if len(exploration.outliers):
        lines += [Text(), Text.assemble(("Outliers", "bold"), f" ({len(exploration.outliers):,})")]
        shown = _varied(exploration, exploration.outliers)
        lines += [Text.assemble(2 * _INDENT, hit) for hit in _hits(exploration.reader, shown)]
    return lines


def list_lines(reader: ResultReader, originals: np.ndarray, facets: Sequence[Facet]) -> list[Text]:
    """Duplicates are named under the best-ranked of their kind."""
    results, copies = reader.results, defaultdict(list)
    for index, original in enumerate(originals.tolist()):
        copies[original].append(results.entries[index])
    marks = reader.collection.marks.everything() if reader.collection else {}
    lines = [Text(results.count_text(), "bold"), *_facet_lines(facets)]
    for rank, (index, snippet) in enumerate(zip(copies, snippets_of(reader, list(copies)), strict=True), 1):
        entry, *others = copies[index]
        mark = marks.get(entry.uid, Mark())
        tags = Text("".join(f"  #{line(tag)}" for tag in mark.tags), "green")
        marked = Text(plain(snippet.text), spans=[Span(*hit, "bold yellow") for hit in snippet.hits])
        lines += [
            Text(),
            Text.assemble(
                f"{rank:>3}. ", (line(entry.title or entry.id), "bold cyan"), _lacking(results.lacks(index)), tags
            ),
            Text.assemble("     ", _about(results, index, snippet)),
            Text.assemble("     ", marked),
        ]
        if mark.note:
            lines.append(Text(f"     Note: {line(mark.note)}", "green"))
        if others:
            more = f" and {len(others) - _COPIES_NAMED:,} more" * (len(others) > _COPIES_NAMED)
            lines.append(Text(f"     Also as {', '.join(map(_where, others[:_COPIES_NAMED]))}{more}", "dim"))
    return lines


def _group(exploration: "Exploration", group: Group, depth: int, facets: Sequence[Facet]) -> Iterator[Text]:
    indent = _INDENT * (len(group.lineage) - 1)
    cell = f"  cell {group.position[0]},{group.position[1]}" if group.grid else ""
    terms = ", ".join(map(line, group.terms))
    yield Text.assemble(indent, (line(group.label), "bold cyan"), f" ({len(group.members):,}){cell}  ", (terms, "dim"))
    children = exploration.children(group) if depth > 1 else ()
    if not children and group.sentence:
        yield from (Text(each, "italic") for each in _wrapped(f"“{line(group.sentence.text)}”", f"{indent}  "))
    for facet in facets:
        short = display_name if is_people_field(facet.name) else str
        if top := facet.counts(group.members.tolist())[:_FACET_VALUES_PER_GROUP]:
            values = ", ".join(f"{line(short(value))} ({count:,})" for value, count in top)
            yield Text.assemble((f"{indent}  {line(facet.label)}: ", "dim"), values)
    for child in children:
        yield from _group(exploration, child, depth - 1, facets)
    if not children:
        membership = dict(zip(group.members.tolist(), group.memberships.tolist(), strict=True))
        shown = _best_members(exploration, group)
        for index, hit in zip(shown, _hits(exploration.reader, shown), strict=True):
            yield Text.assemble(f"{indent}  {membership[index]:.2f}  ", hit)


def _best_members(exploration: "Exploration", group: Group) -> list[int]:
    """Its best-ranked hits, those that belong more to a sibling last. With no ranking, its most typical members."""
    results = exploration.results
    if not (results.query.strip() and any(results.scores)):
        return list(group.typical)
    siblings = exploration.children(group.parent) if group.parent else exploration.groups
    strongest = labels_among(siblings, len(results))[group.members]
    is_elsewhere = strongest != [each.key for each in siblings].index(group.key)
    return _varied(exploration, group.members[np.lexsort((group.members, is_elsewhere))])


def _varied(exploration: "Exploration", indices: np.ndarray) -> list[int]:
    """The first few of some documents: no duplicates, and two of one conversation only if there are no others."""
    firsts = np.unique(exploration.originals[indices], return_index=True)[1]
    candidates = indices[np.sort(firsts)[:_CANDIDATES]].tolist()
    threads = thread_keys([exploration.results.entries[index] for index in candidates])
    chosen = sorted(range(len(candidates)), key=lambda at: threads.index(threads[at]) < at)[:_HITS_PER_GROUP]
    return [candidates[at] for at in sorted(chosen)]


def _hits(reader: ResultReader, indices: list[int]) -> Iterator[Text]:
    results = reader.results
    found = [Snippet("")] * len(indices) if results.features else snippets_of(reader, indices)
    for index, snippet in zip(indices, found, strict=True):
        entry = results.entries[index]
        title = Text.assemble(line(entry.title), _lacking(results.lacks(index)))
        yield Text.assemble(title, "  " if title else "", _about(results, index, snippet))


def _about(results: ResultSet, index: int, snippet: Snippet) -> Text:
    """Who wrote it and when, and where the hit is. A date that many files all share is only when they were copied."""
    entry, sample = results.entries[index], results.entries[:_DATES_COMPARED]
    is_copy_date = (
        entry.type not in ("email", "record")
        and len(sample) > _HITS_PER_GROUP
        and all(e.date == entry.date for e in sample)
    )
    where = ", ".join(filter(None, (_where(entry), line(snippet.place))))
    return Text(
        " · ".join(filter(None, (line(byline(entry.fields)), "" if is_copy_date else entry.date, where))), "dim"
    )


def _where(entry: Entry) -> str:
    """Its location where that holds its id, as a file's and a page's do. A record has both."""
    if entry.id in entry.location:
        return line(entry.location)
    return line(entry.id if entry.id.startswith(entry.location) else f"{entry.id} in {entry.location}")


def _lacking(words: tuple[str, ...]) -> Text:
    return Text(f"  (lacks {line(', '.join(words))})" if words else "", "yellow")


def _facet_lines(facets: Sequence[Facet]) -> Iterator[Text]:
    for facet in facets:
        counts = facet.counts()
        shown = sorted(counts) if facet.name in ("year", "month") else counts[:_FACET_VALUES]
        yield from (Text(), Text(line(facet.label), "bold"))
        yield from (Text(f"{count:>9,}  {line(value)}") for value, count in shown)
        if len(shown) < len(counts) or not counts:
            yield Text(f"{'':9}  and {len(counts) - len(shown):,} more" if counts else f"{'':9}  none", "dim")


def _wrapped(text: str, indent: str) -> list[str]:
    """On a terminal, which would otherwise cut the line off."""
    if not sys.stdout.isatty():
        return [indent + text]
    return textwrap.wrap(
        text, shutil.get_terminal_size().columns, initial_indent=indent, subsequent_indent=f"{indent} "
    )
