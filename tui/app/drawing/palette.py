"""The app's themes, and the styles with which the panes draw in each."""

from dataclasses import dataclass
from functools import cache
from string import ascii_uppercase

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

_HUES = {
    "dark": "#6cb6ff #ffa657 #6fdd8b #f58ad0 #e8d44d #4fd8d0 #b79cff #ff7b72 #b5d96a #d9b38c #9fb4ff #ffb3c1",
    "light": "#0b62c4 #b85400 #187a35 #b8308a #846c00 #007a7a #6f42d6 #c92a2a #587a00 #85562f #4452a8 #a8435f",
}
THEMES = (
    Theme(
        "dark",
        primary="#6cb6ff",
        accent="#f2cc60",
        warning="#f2cc60",
        error="#ff7b72",
        foreground="#d9dfe7",
        background="#12161d",
        surface="#1a202a",
        panel="#242c39",
        variables={"edge": "#38424f", "quiet": "#8b96a5"},
    ),
    Theme(
        "light",
        primary="#0b62c4",
        accent="#8a5a00",
        warning="#8a5a00",
        error="#c92a2a",
        foreground="#1f252d",
        background="#fbfaf7",
        surface="#f1efe9",
        panel="#e6e3db",
        dark=False,
        variables={"edge": "#c4c2ba", "quiet": "#636b75"},
    ),
)


_BOLD, _DIM = Style(bold=True), Style(dim=True)


@dataclass(frozen=True, eq=False)
class Palette:
    hit: Style
    current_hit: Style
    cursor: Style
    code: Style
    resting: Style = _BOLD
    """The cursor of a pane that does not have the focus."""
    strong: Style = _BOLD
    accent: Style = _BOLD
    warning: Style = _BOLD
    quiet: Style = _DIM
    faint: Style = _DIM
    fainter: Style = _DIM
    hues: tuple[tuple[Style, Style, Style], ...] = ()
    """Of each group: bright, dimmed for the far side of the sphere, and as a tint behind text."""

    def group(self, colour: int) -> Style:
        return self.hues[colour % len(self.hues)][0] if self.hues else Style()

    def far(self, colour: int) -> Style:
        return self.hues[colour % len(self.hues)][1] if self.hues else self.faint

    def tint(self, colour: int) -> Style:
        return self.hues[colour % len(self.hues)][2] if self.hues else Style()

    def mark(self, colour: int) -> str:
        """A group's dot or, without colour, its letter."""
        return "●" if self.hues else ascii_uppercase[colour % len(ascii_uppercase)]


@cache
def palette_of(name: str | None) -> Palette:
    """The palette of a theme or, for None, the one without colour."""
    if name is None:
        return Palette(
            Style(bold=True, underline=True), Style(bold=True, reverse=True), Style(reverse=True, dim=False), Style()
        )
    [theme] = [theme for theme in THEMES if theme.name == name]
    paper, text, primary, warning = (
        Color.parse(str(colour)) for colour in (theme.background, theme.foreground, theme.primary, theme.warning)
    )
    hues = [Color.parse(hue) for hue in _HUES[name].split()]
    hues += [hue.blend(hues[(index + 5) % len(hues)], 0.4) for index, hue in enumerate(hues)]
    return Palette(
        quiet=Style(color=theme.variables["quiet"]),
        faint=Style(color=paper.blend(text, 0.42).hex),
        fainter=Style(color=paper.blend(text, 0.24).hex),
        accent=Style(color=primary.hex, bold=True),
        warning=Style(color=warning.hex),
        code=Style(bgcolor=paper.blend(text, 0.07).hex),
        hit=Style(color=warning.hex, bold=True),
        current_hit=Style(color="#12161d", bgcolor="#f2cc60", bold=True),
        cursor=Style(bgcolor=paper.blend(primary, 0.24 if theme.dark else 0.16).hex),
        resting=Style(bgcolor=paper.blend(text, 0.1).hex),
        hues=tuple(
            (Style(color=hue.hex), Style(color=paper.blend(hue, 0.4).hex), Style(bgcolor=paper.blend(hue, 0.14).hex))
            for hue in hues
        ),
    )
