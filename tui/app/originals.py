"""Opens a document's original in the browser or the editor, at the page or line that the preview shows."""

import os
import re
import shlex
import subprocess
import sys
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from textual.app import App

from repository.documents import Document
from repository.errors import AlphacutError
from repository.progress import Progress
from search.query.snippets import snippets
from tui.app.state.jobs import Jobs
from tui.app.state.view import View
from tui.exports.outline import link

# A record can name any location, and the system would run a script or a program that it is asked to open.
_SAFE_TO_OPEN = re.compile(
    r"\.(x?html?|pdf|txt|md|markdown|rst|epub|eml|msg|rtf|(doc|xls|ppt)x?|od[tsp]|png|jpe?g|tiff?)"
)
# How editors are told of a line. Any other is given the file alone.
_AT_LINE = {
    "vi|g?vim|nvim|view|nano|pico|emacs|emacsclient|micro|kak|joe|gedit|less": "+{line} {path}",
    "code|codium": "--goto {path}:{line}",
    "subl|hx|zed": "{path}:{line}",
}
_MAX_SEARCHED_BYTES = 20_000_000
_NEAR_CHARACTERS = 60
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Position:
    """Where the user is in a document."""

    page: int
    text: str
    """The line of the preview at the hit, or at its top."""


class Opener:
    """A message of a mailbox, an attachment or a member of an archive is first copied to a private folder."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._copies: TemporaryDirectory[str] | None = None

    def open(self, app: App[Any], view: View, position: Position | None, *, in_editor: bool) -> None:
        """Without a position, it opens at the document's snippet."""
        reader, index = view.exploration.reader, view.document or 0
        entry = view.results.entries[index]
        url = link(entry.location or entry.id)
        if url and not url.startswith("file:") and not in_editor:
            return self._browse(app, url)
        self._copies = self._copies or TemporaryDirectory(prefix="alphacut-", ignore_cleanup_errors=True)
        folder = self._copies.name

        def locate(progress: Progress) -> tuple[Path, int, int]:
            from repository.readers.extraction import extract

            [document] = reader.documents([index])
            at = position or _at_snippet(document, view)
            path = _file(document)
            if copy := extract(document, Path(folder)):
                progress.say(f"Opened a copy from {path.name}. It is deleted when alphacut ends.")
            path = copy or path
            return path, at.page, _line_number(path, at.text)

        def show(found: tuple[Path, int, int]) -> None:
            path, page, line = found
            if in_editor or not _SAFE_TO_OPEN.fullmatch(path.suffix.lower()):
                self._edit(app, path, line)
            else:
                has_page = path.suffix.lower() == ".pdf" and page > 1
                self._browse(app, path.as_uri() + f"#page={page}" * has_page)

        self._jobs.start("open", locate, show, title="Opening")

    def close(self) -> None:
        if self._copies:
            self._copies.cleanup()

    def _browse(self, app: App[Any], url: str) -> None:
        def browse(_: object = None) -> None:
            if not webbrowser.open(url):
                raise AlphacutError("No browser was found. Set BROWSER, or copy the location with y.")

        if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
            self._jobs.start(f"open {url}", browse)
        else:
            self._in_terminal(app, browse)

    def _edit(self, app: App[Any], path: Path, line: int) -> None:
        if not (editor := os.environ.get("VISUAL") or os.environ.get("EDITOR")):
            raise AlphacutError("Set VISUAL or EDITOR to the command that starts your editor.")

        def edit() -> None:
            try:
                program, *options = shlex.split(editor, posix=os.name == "posix")
                forms = (form for names, form in _AT_LINE.items() if line and re.fullmatch(names, Path(program).stem))
                form = next(forms, "{path}")
                subprocess.run([program, *options, *(part.format(path=path, line=line) for part in form.split())])
            except (OSError, ValueError) as error:
                raise AlphacutError(f"Cannot start {editor}: {error}") from error

        self._in_terminal(app, edit)

    def _in_terminal(self, app: App[Any], run: Callable[[], None]) -> None:
        with app.suspend(), self._jobs.guarded():  # an exception would leave the app suspended
            run()


def _at_snippet(document: Document, view: View) -> Position:
    [snippet] = snippets([document], view.results.parsed)
    start = max(document.text.rfind("\n", 0, snippet.offset), snippet.offset - _NEAR_CHARACTERS, 0)
    return Position(
        snippet.page or 1, document.text[start : snippet.offset + _NEAR_CHARACTERS].strip().partition("\n")[0]
    )


def _file(document: Document) -> Path:
    """A message in a mailbox lies at PATH#N."""
    location = document.location or document.id
    for path in map(Path, (location, location.rpartition("#")[0])):
        if not str(path).startswith(("//", "\\\\")) and path.is_file():
            return path.resolve()
    raise AlphacutError(f"{location} is not a file on this machine.")


def _line_number(path: Path, shown: str) -> int:
    """The first of a file's lines that share most words with a line of the preview, which may have left markup out."""
    if not (words := set(_WORD.findall(shown))) or path.stat().st_size > _MAX_SEARCHED_BYTES:
        return 0
    if b"\0" in (data := path.read_bytes()):
        return 0
    shared = [len(words.intersection(_WORD.findall(line))) for line in data.decode(errors="replace").split("\n")]
    return shared.index(max(shared)) + 1 if max(shared) else 0
