"""Draws the parts of a row of the list: a document's marks, its other groups and its snippet, or a line of a thread."""

from textual.strip import Strip

from repository.documents import Entry
from search.people import byline
from search.query.snippets import Snippet
from tui.app.drawing.lines import Piece, fitted, marked, short_name, shortened
from tui.app.drawing.palette import Palette
from tui.app.drawing.wrapping import line_starts
from tui.app.state.conversation import Conversation
from tui.app.state.nodes import BRIDGES
from tui.app.state.state import State
from tui.app.state.view import View
from tui.plain import line, plain

_MIN_NAME_COLUMNS = 12  # with less for each, a group is shown by its mark alone
_MAX_TAG_COLUMNS = 16
_MAX_INDENT = 6


def marks_of(state: State, entry: Entry, palette: Palette) -> list[Piece]:
    if (mark := state.marks.get(entry.uid)) is None:
        return []
    tags = shortened(line(" ".join(f"#{tag}" for tag in mark.tags)), _MAX_TAG_COLUMNS)
    return [(f"{tags} ".lstrip() + "✎ " * bool(mark.note), palette.warning)]


def other_groups(view: View, document: int, room: int, palette: Palette) -> list[Piece]:
    """The top groups that list a document, besides the one on show."""
    own = view.node.group and view.node.group.lineage[0]
    found = [(group, degree) for group, degree in view.exploration.memberships(document) if group is not own]
    named = found[: room // _MIN_NAME_COLUMNS]
    pieces: list[Piece] = [(" also", palette.quiet)] if own and named else []
    for number, (group, degree) in enumerate(found[: max(len(named), 3)]):
        colour, name = view.colours[group.key], ""
        if number < len(named):
            share = f" {degree:.2f}" if view.node.key == BRIDGES and room > 3 * _MIN_NAME_COLUMNS else ""
            name = f" {short_name(line(group.label), (room - 5 * bool(own)) // len(named) - 3 - len(share))}{share}"
        pieces.append((f" {palette.mark(colour)}{name}", palette.group(colour)))
    return pieces


def snippet_lines(
    view: View, document: int, snippet: Snippet, edge: Piece, size: tuple[int, int], palette: Palette
) -> list[Strip]:
    """Who wrote it and what it lacks, then the snippet, from late enough for its hit to show."""
    (width, count), lacks = size, view.results.lacks(document)
    room, sender = max(10, width - 3), line(byline(view.results.entries[document].fields))
    lead: list[Piece] = [
        (f"lacks {line(', '.join(lacks))} " * bool(lacks), palette.warning),
        (f"{shortened(sender, room // 2)}: " * bool(sender), None),
        (f"{line(snippet.place)}: " * bool(snippet.place), palette.faint),
    ]
    before, text, start = "".join(text for text, _ in lead), plain(snippet.text), 0
    if snippet.hits and snippet.hits[0][1] > (free := room * count - len(before)) - 12:
        start = text.rfind(" ", 0, max(0, snippet.hits[0][0] - min(free, room) // 4)) + 1
    before += "…" * bool(start)
    text, shift = before + text[start:], len(before) - start
    starts = [*line_starts(text, room), *[len(text)] * count][:count]
    strips = []
    for low, high in zip(starts, [*starts[1:], len(text)], strict=False):
        pieces, at = [], 0
        for piece, style in lead:
            pieces.append((piece[max(0, low - at) : max(0, high - at)], style))
            at += len(piece)
        hits = [(first + shift - max(low, at), last + shift - max(low, at)) for first, last in snippet.hits]
        pieces += marked(text[max(low, at) : high].rstrip(), hits, palette.quiet, palette.hit)
        strips.append(fitted([edge, ("  ", None), *pieces], width))
    return strips


def thread_line(state: State, view: Conversation, document: int, edge: Piece, width: int, palette: Palette) -> Strip:
    """A message by its sender, indented under the one that it answers, or an attachment by its name."""
    item = view.items[document]
    guide = " " * min(max(item.depth - 1, 0), _MAX_INDENT) + ("+ " if item.is_attachment else "↳ " * bool(item.depth))
    name = "" if item.is_attachment else line(byline(item.entry.fields))
    left = [edge, (guide, palette.faint), *marks_of(state, item.entry, palette), (name or view.title(document), None)]
    return fitted(left, width, [(f" {line(item.entry.date)}" * (not item.is_attachment), palette.quiet)])
