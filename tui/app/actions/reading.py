"""Actions on the selected document."""

import os
import shlex
import subprocess
import sys
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from repository.errors import AlphacutError
from tui.exports.outline import link
from tui.plain import line

if TYPE_CHECKING:
    from tui.app.explorer import Explorer

# A record can name any location, and the system would run a script or a program that it is asked to open.
_SAFE_TO_OPEN = {
    ".html",
    ".htm",
    ".xhtml",
    ".pdf",
    ".txt",
    ".md",
    ".markdown",
    ".rst",
    ".docx",
    ".odt",
    ".epub",
    ".eml",
}


def next_hit(explorer: "Explorer", by: int = 1) -> None:
    if (preview := explorer.panels.preview) in explorer.panels.showing:
        preview.step_hit(by)
    else:
        explorer.go(preview)


def previous_hit(explorer: "Explorer") -> None:
    next_hit(explorer, -1)


def switch_order(explorer: "Explorer") -> None:
    view = explorer.state.view
    view.by_relevance = not view.by_relevance
    view.select_first()
    explorer.state.changed()


def copy_location(explorer: "Explorer") -> None:
    location = line(_location(explorer))
    explorer.app.copy_to_clipboard(location)
    explorer.state.tell(f"Copied {location}")


def open_original(explorer: "Explorer") -> None:
    location = _location(explorer)
    url = link(location)
    if url is None or url.startswith("file:"):
        path = _file(location)
        if path.suffix.lower() not in _SAFE_TO_OPEN:
            return edit_original(explorer)
        url = path.as_uri()

    def browse(_: object = None) -> None:
        if not webbrowser.open(url):
            raise AlphacutError("No browser was found. Set BROWSER, or copy the location with y.")

    if _has_desktop():
        explorer.state.jobs.start(f"open {url}", browse)
    else:
        _in_terminal(explorer, browse)


def edit_original(explorer: "Explorer") -> None:
    path = _file(_location(explorer))
    if not (editor := os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise AlphacutError("Set VISUAL or EDITOR to the command that starts your editor.")

    def edit() -> None:
        try:
            subprocess.run([*shlex.split(editor, posix=os.name == "posix"), str(path)])
        except (OSError, ValueError) as error:
            raise AlphacutError(f"Cannot start {editor}: {error}") from error

    _in_terminal(explorer, edit)


def _in_terminal(explorer: "Explorer", run: Callable[[], None]) -> None:
    with explorer.app.suspend(), explorer.state.jobs.guarded():  # an exception would leave the app suspended
        run()


def _has_desktop() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _location(explorer: "Explorer") -> str:
    view = explorer.state.view
    entry = view.results.entries[view.document or 0]
    return entry.location or entry.id


def _file(location: str) -> Path:
    """A message in a mailbox lies at PATH#N."""
    for path in map(Path, (location, location.rpartition("#")[0])):
        if not str(path).startswith(("//", "\\\\")) and path.is_file():
            return path.resolve()
    raise AlphacutError(f"{location} is not a file on this machine.")
