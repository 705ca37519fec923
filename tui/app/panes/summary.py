"""The groups of an overview, each with its key terms and a telling sentence, in place of a list that has no ranking."""

from textual.strip import Strip

from tui.app.drawing.lines import fitted, wrapped
from tui.app.messages import SelectNode
from tui.app.panes.rows import Rows
from tui.app.panes.sentences import Sentences
from tui.app.state.nodes import TreeNode
from tui.plain import line

_MIN_ROOMY_HEIGHT = 14


class GroupSummary(Rows, can_focus=False):
    NAME = "Summary"
    SLOT = "groups"
    _tops: tuple[TreeNode, ...] = ()

    def on_mount(self) -> None:
        self._sentences = Sentences(self.state.jobs, "summary", self.redraw)

    def update(self) -> None:
        self._tops = tuple(self.view.cut.children(None))
        self.row_height = 4 if self.size.height >= _MIN_ROOMY_HEIGHT else 2
        self.entitle(f"What the {len(self.view.results):,} documents are about", "↓ goes through the groups")
        self.set_rows(len(self._tops), -1)

    def draw(self, width: int, height: int) -> list[Strip]:
        if self.row_height > 2:
            self._sentences.fetch(
                [node.group for node in self._tops[self.showing.start : self.showing.stop] if node.group]
            )
        return super().draw(width, height)

    def draw_row(self, index: int, width: int) -> list[Strip]:
        node, palette = self._tops[index], self.palette
        mark, colour = self.chip(node.key)
        name = fitted(
            [(f" {mark} {line(node.label)}", palette.strong + colour)], width, [(f" {len(node.members):,} ", None)]
        )
        sentence = wrapped(self._sentences.of(node.group), width - 4, self.row_height - 3)
        terms = fitted([(f"   {line(node.about)}", palette.quiet)], width)
        return [name, terms, *(fitted([(f"   {text}", None)], width) for text in sentence)]

    def pick(self, index: int) -> None:
        self.post(SelectNode(self._tops[index]))
