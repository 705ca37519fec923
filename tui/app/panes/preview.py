"""The selected document, open at the hit that its snippet shows, or the conversation that it is part of."""

from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.strip import Strip

from repository.progress import Progress
from tui.app.drawing.text_layout import TextLayout
from tui.app.messages import Post, SelectDocument
from tui.app.originals import Position
from tui.app.panes.pane import Pane
from tui.app.panes.preview_head import PreviewHead
from tui.app.panes.preview_text import PreviewText, Typesetter, fetched_page, has_page
from tui.app.state.conversation import Conversation
from tui.app.state.jobs import QUICK
from tui.app.state.state import State
from tui.app.state.view import View

_PAUSE = 0.25  # seconds on a document before slow work starts, so that skimming a list starts none
_BLINK = 0.1  # seconds for which the last text may stay, so that the pane does not flicker


class Preview(Pane):
    NAME = "Preview"
    SLOT = "preview"
    HINTS = "n", "C", "T", "quotation_mark", "o", "i", "N", "e", "y"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "lines(-1)", "Scroll up"),
        Binding("down,j", "lines(1)", "Scroll down"),
        Binding("pageup,ctrl+u", "pages(-1)", "Page up"),
        Binding("pagedown,ctrl+d,space", "pages(1)", "Page down"),
        Binding("home,g", "end(-1)", "The start"),
        Binding("end,G", "end(1)", "The end"),
        Binding("left,h", "screen.do('documents')", "Go back to the documents"),
    ]

    def __init__(self, state: State, post: Post) -> None:
        super().__init__(state, post)
        self.text, self.hit = TextLayout(), 0
        self._head = PreviewHead(state, self.redraw)
        self._wanted: tuple[object, ...] = (None, None)
        self._is_loaded = self._has_stepped = self._is_placing = False
        self._message: int | None = None
        """The one at the top of the pane, in a conversation."""

    @property
    def view(self) -> View:
        return self.state.reading

    @property
    def position(self) -> Position | None:
        """None unless the selected document is laid out by itself."""
        if not (self._is_loaded and self.text.starts) or self._conversation:
            return None
        return Position(self.text.section_of(self._line) + 1, self.text.line_text(self._line))

    def update(self) -> None:
        view, conversation = self.view, self._conversation
        subject = "conversation" if conversation else view.document
        wanted = view.identity, subject, self.size.width, self.palette, self.state.display.quotes
        self._head.update()
        if wanted != self._wanted and self.size.width:
            is_new, self._wanted = wanted[:2] != self._wanted[:2], wanted
            if is_new:
                self._is_loaded, self._has_stepped, self._head.notice = False, False, ""
                self.set_timer(_BLINK, self._blank_if_waiting)
            self._load(view, conversation)
        elif conversation and self._is_loaded and view.document != self._message:
            self._show_message(conversation)
        self._entitle()
        self.redraw()

    def draw(self, width: int, height: int) -> list[Strip]:
        if self.view.document is None:
            return []
        lines = range(int(self.scroll_y), min(int(self.scroll_y) + height, len(self.text.starts)))
        return self._head_lines() + [
            self.text.strip(at, self.hit, self.palette).adjust_cell_length(width) for at in lines
        ]

    def step_hit(self, by: int) -> None:
        if self.text.hits:
            self.hit, self._has_stepped = (self.hit + by) % len(self.text.hits), True
            self._reveal_hit()

    def action_lines(self, lines: int) -> None:
        self.scroll_to(y=self.scroll_y + lines, animate=False, immediate=True)

    def action_pages(self, pages: int) -> None:
        self.action_lines(pages * max(1, self._room - 1))

    def action_end(self, direction: int) -> None:
        self.action_lines(direction * self.virtual_size.height)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._entitle()
        if (conversation := self._conversation) and self._is_loaded and not self._is_placing:
            self._message = conversation.messages[self.text.section_of(int(new_value))]
            self.post(SelectDocument(self._message) if self._message != conversation.document else None)

    @property
    def _conversation(self) -> Conversation | None:
        """The one that shows whole. An attachment shows by itself."""
        conversation = self.state.conversation
        return conversation if conversation and conversation.document in conversation.messages else None

    @property
    def _room(self) -> int:
        return self.size.height - len(self._head_lines())

    @property
    def _line(self) -> int:
        """The line that the user is at: that of the hit, or else the top one."""
        top = min(int(self.scroll_y), len(self.text.starts) - 1)
        hit = self.text.line_of(self.text.hits[self.hit][0]) if self.text.hits else -1
        return hit if top <= hit < top + self._room else top

    def _head_lines(self) -> list[Strip]:
        return self._head.lines(self.width, self.size.height, self.palette, has_byline=not self._conversation)

    def _load(self, view: View, conversation: Conversation | None) -> None:
        """In up to three steps, each shown as it comes: the text at hand, a web result's page, and its markup."""
        jobs, target, index = self.state.jobs, view.request.target, view.document
        setter = Typesetter(view, max(10, self.size.width - 1), self.palette)
        if index is None:
            return jobs.cancel("preview")
        if conversation:
            return jobs.start(
                "preview", partial(setter.conversation, conversation, not self.state.display.quotes), self._show
            )
        entry = view.results.entries[index]

        def read(progress: Progress) -> PreviewText:
            return setter.quickly(view.exploration.reader.documents([index])[0], entry, progress)

        def fetch(progress: Progress) -> PreviewText:
            return setter.quickly(fetched_page(entry.location, target.name, self.state.library.contact), None, progress)

        def show(made: PreviewText, is_result: bool = False) -> None:
            self._show(made)
            if is_result and has_page(target):
                self._tell("Fetching the page…")
                jobs.start("preview", fetch, show, failed=self._tell, delay=_PAUSE)
            elif made.is_draft:
                render = partial(setter.rendered, made.document, entry if is_result else None)
                jobs.start("preview", render, lambda whole: self._show(whole) if whole else None, delay=_PAUSE)

        jobs.start("preview", read, partial(show, is_result=True), title="Reading", wait=QUICK)

    def _show(self, made: PreviewText) -> None:
        """Another layout of the same document keeps the reader's place."""
        old, top, text = self.text, int(self.scroll_y), made.layout
        at_hit = not (self._is_loaded and old.starts) or (self._line != top if old.hits else not top)
        self.hit = min(self.hit, max(0, len(text.hits) - 1)) if self._has_stepped else made.hit
        self.text, self._is_loaded, self._head.notice = text, True, ""
        if conversation := self._conversation:
            self._show_message(conversation)
        else:
            self._place(0 if at_hit else top * len(text.starts) // len(old.starts))
            if at_hit and text.hits:
                self._reveal_hit()
        self._entitle()
        self.redraw()

    def _show_message(self, conversation: Conversation) -> None:
        self._message = conversation.document
        self._place(self.text.line_of(self.text.sections[conversation.messages.index(self._message or 0)]))

    def _place(self, line: int) -> None:
        """Scrolls to a line. A conversation has room below it, so that its last message can stand at the top too."""
        last = self.text.line_of(self.text.sections[-1]) if self._conversation and self.text.sections else 0
        self._is_placing = True
        self.set_height(max(len(self.text.starts) + self.size.height - self._room, last + self.size.height))
        self.scroll_to(y=line, animate=False, force=True, immediate=True)
        self._is_placing = False

    def _reveal_hit(self) -> None:
        line = self.text.line_of(self.text.hits[self.hit][0])
        if not 0 <= line - self.scroll_y < self._room:
            self.scroll_to(y=line - self._room // 3, animate=False, force=True, immediate=True)
        self._entitle()
        self.redraw()

    def _blank_if_waiting(self) -> None:
        if not self._is_loaded:
            self.text, self.hit = TextLayout(), 0
            self._place(0)
            self.redraw()

    def _tell(self, notice: str) -> None:
        self._head.notice = notice
        self.redraw()

    def _entitle(self) -> None:
        view, text = self.view, self.text
        if view.document is None:
            return self.entitle("Preview")
        notes = [f"hit {self.hit + 1:,} of {len(text.hits):,}"] if text.hits and self._is_loaded else []
        if conversation := self._conversation:
            notes = [f"message {conversation.messages.index(view.document) + 1:,} of {len(conversation.messages):,}"]
        elif text.sections and self._is_loaded:
            name = text.section_names[text.section_of(self._line)]
            notes.insert(0, f"{name} of {len(text.sections):,}" if name[-1].isdigit() and "sheet" not in name else name)
        self.entitle(view.title(view.document), " · ".join(notes))
