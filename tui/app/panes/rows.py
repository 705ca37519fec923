"""What the panes that are lists share: a cursor, its keys and its clicks."""

from collections.abc import Sequence
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.filter import ANSIToTruecolor, LineFilter
from textual.strip import Strip

from tui.app.panes.pane import Pane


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

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Rows have only the palette's colours, so Textual need not look through each line for ANSI ones."""
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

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
