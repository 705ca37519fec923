"""What the panes share: they draw the state a line at a time, and send only the lines that change."""

from collections.abc import Sequence
from typing import ClassVar

from rich.style import Style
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
        self._style = Style()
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
        return (self._picture[y] if y < len(self._picture) else Strip.blank(self.width)).apply_style(self._style)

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
            self._style = self.rich_style
            self.redraw()

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    def _drawn(self) -> list[Strip]:
        width, height, self._style = self.width, self.size.height, self.rich_style  # which is slow to get
        strips: list[Strip] = []
        with self.state.jobs.guarded():
            strips += self.draw(width, height)[:height] if width and height else []
        return strips + [Strip.blank(width)] * (height - len(strips))

    def _send_changes(self) -> None:
        self._is_due = False
        if not self.display:
            return
        before, self._picture = self._picture or [], self._drawn()
        lines = [y for y, strip in enumerate(self._picture) if before[y : y + 1] != [strip]]
        if lines:
            width = self.size.width
            self.refresh(*(Region(0, y, width, 1) for y in lines))
