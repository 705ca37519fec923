"""What the panes share: they draw the state a line at a time, and lists among them have a cursor."""

from collections.abc import Sequence
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.app.drawing.lines import Piece
from tui.app.drawing.palette import Palette, palette_of
from tui.app.messages import Post
from tui.app.state.display import PaneName
from tui.app.state.state import State
from tui.app.state.view import View
from tui.plain import line


class Pane(ScrollView, can_focus=True, inherit_bindings=False):
    """Draws a part of the state. It changes none of it, and posts what the user does as messages."""

    NAME: ClassVar[str]
    SLOT: ClassVar[PaneName] = "map"
    HINTS: ClassVar[tuple[str, ...]] = ()
    """The keys that the footer shows first while the pane has the focus."""
    ALLOW_SELECT = False

    def __init__(self, state: State, post: Post) -> None:
        super().__init__()
        self.state, self.post = state, post
        self._picture: list[Strip] | None = None
        self._inputs: tuple[object, ...] = ()
        self._is_due, self._titles, self._last_size = False, ("", ""), Size()

    @property
    def view(self) -> View:
        return self.state.view

    @property
    def palette(self) -> Palette:
        return palette_of(None if self.app.no_color else self.app.theme)

    @property
    def width(self) -> int:
        return self.scrollable_content_region.width

    def update(self) -> None:
        """Called after each change of the state, while the pane is on the screen."""
        self.redraw()

    def draw(self, width: int, height: int) -> Sequence[Strip]:
        """The lines that show now."""
        raise NotImplementedError

    def redraw(self) -> None:
        """Draws once the changes at hand are all made, and sends only the lines that differ."""
        if not self._is_due:
            self._is_due = True
            self.call_next(self._send_changes)

    def redraw_for(self, *inputs: object) -> None:
        """Redraws only if what the picture depends on has changed."""
        if (inputs := (*inputs, self.palette)) != self._inputs:
            self._inputs = inputs
            self.redraw()

    def entitle(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != self._titles:  # setting them paints the whole pane again
            self._titles = title, subtitle
            self.border_title, self.border_subtitle = (Content(line(text)) if text else None for text in self._titles)

    def set_height(self, lines: int) -> None:
        """Sets how far the pane scrolls. Its scrollbar is always there, so the screen needs no new layout."""
        self.set_reactive(Pane.virtual_size, Size(0, lines))
        self.vertical_scrollbar.window_virtual_size = lines
        if self.scroll_y > self.max_scroll_y and self.size.height:
            self.scroll_to(y=self.max_scroll_y, animate=False, force=True, immediate=True)

    def chip(self, key: str) -> Piece:
        """The coloured mark of a group."""
        colour = self.state.view.colours[key]
        return self.palette.mark(colour), self.palette.group(colour)

    def render_line(self, y: int) -> Strip:
        if self._picture is None:
            self._picture = self._drawn()
        return self._picture[y] if y < len(self._picture) else Strip.blank(self.width, self.rich_style)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._picture = None
        self.refresh()

    def on_resize(self) -> None:
        if self.size != self._last_size:  # not just a list of another length
            self._last_size, self._picture, self._inputs = self.size, None, ()
            self.update()

    def on_show(self) -> None:
        """While it was hidden it had no size, and drew nothing."""
        self._picture, self._inputs = None, ()
        self.update()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        if self._picture is not None:
            self.redraw()

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    def _drawn(self) -> list[Strip]:
        width, height, style = self.width, self.size.height, self.rich_style
        strips: list[Strip] = []
        with self.state.jobs.guarded():
            strips += self.draw(width, height)[:height] if width and height else []
        return [strip.apply_style(style) for strip in strips] + [Strip.blank(width, style)] * (height - len(strips))

    def _send_changes(self) -> None:
        self._is_due = False
        if not self.display:
            return
        before, self._picture = self._picture or [], self._drawn()
        lines = [y for y, strip in enumerate(self._picture) if before[y : y + 1] != [strip]]
        if lines:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in lines))


class Rows(Pane):
    """A list of any length: only the rows on the screen are drawn."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", "Previous row"),
        Binding("down,j", "move(1)", "Next row"),
        Binding("pageup,ctrl+u", "page(-1)", "Page up"),
        Binding("pagedown,ctrl+d", "page(1)", "Page down"),
        Binding("home,g", "end(-1)", "First row"),
        Binding("end,G", "end(1)", "Last row"),
    ]
    head = 0
    """Lines at the top that do not scroll."""
    row_height = 1
    count = 0
    cursor = -1

    def draw_head(self, width: int) -> list[Strip]:
        return []

    def draw_row(self, index: int, width: int) -> list[Strip]:
        raise NotImplementedError

    def pick(self, index: int) -> None:
        """Called when the user moves the cursor to a row."""
        raise NotImplementedError

    def clicked(self, index: int, event: events.Click) -> None:
        self.pick(index)

    @property
    def showing(self) -> range:
        top = int(self.scroll_y)
        return range(top // self.row_height, min(self.count, -(-(top + self.size.height) // self.row_height)))

    def set_rows(self, count: int, cursor: int) -> None:
        moved = (count, cursor) != (self.count, self.cursor)
        self.count, self.cursor = count, cursor
        self.set_height(self.head + count * self.row_height)
        if moved:
            self.reveal()
        self.redraw()

    def draw(self, width: int, height: int) -> list[Strip]:
        strips: list[Strip] = []
        style = self.palette.cursor if self.has_focus else self.palette.resting
        for index in self.showing:
            row = self.draw_row(index, width)
            row = [strip.extend_cell_length(width) for strip in row]
            if index == self.cursor:
                row = [Strip(Segment.apply_style(strip, post_style=style), width) for strip in row]
            strips += row
            strips += [Strip.blank(width)] * (self.row_height - len(row))
        return self.draw_head(width) + strips[int(self.scroll_y) % self.row_height :]

    def action_move(self, rows: int) -> None:
        if self.count:
            self.pick(min(max(self.cursor + rows, 0), self.count - 1))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, (self.size.height - self.head) // self.row_height))

    def action_end(self, direction: int) -> None:
        self.action_move(direction * self.count)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if (
            at
            and at.y >= self.head
            and (index := (at.y - self.head + int(self.scroll_y)) // self.row_height) < self.count
        ):
            self.clicked(index, event)

    def on_resize(self) -> None:
        self.call_after_refresh(self.reveal)

    def reveal(self) -> None:
        top, room = max(self.cursor, 0) * self.row_height, self.size.height - self.head
        if room > 0:
            wanted = min(max(self.scroll_y, top + self.row_height - room), top)
            self.scroll_to(y=wanted, animate=False, force=True, immediate=True)
