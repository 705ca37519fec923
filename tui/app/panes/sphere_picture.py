"""Draws one frame of the sphere: its far side, its graticule, its near side and the labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from rich.cells import cell_len
from rich.style import Style
from textual.strip import Strip

from search.facets import Facet, facet_names
from search.query.result_reader import ResultReader
from tui.app.drawing.canvas import Canvas
from tui.app.drawing.globe import Camera, Labels
from tui.app.drawing.lines import short_name, shortened
from tui.app.drawing.palette import Palette
from tui.app.panes.facets import shown_value
from tui.app.state.nodes import ALL, TreeNode
from tui.app.state.view import View
from tui.plain import line

_DENSITY = 1.6  # documents drawn for each squared column of radius: more would hide the globe, and zooming shows them
_MAX_COLOURED_VALUES = 8


@dataclass(frozen=True)
class Colouring:
    kinds: np.ndarray
    """Each document's index in `colours`, or -1 for none."""
    colours: Sequence[int]
    legend: Sequence[str] = ()
    """The value that each colour stands for, where they do not stand for groups."""


def colouring_by_field(reader: ResultReader, name: str) -> Colouring | None:
    """The commonest values get a colour each. None where these documents do not have the field."""
    if name not in facet_names(reader):
        return None
    facet, entries = Facet(reader, name), reader.results.entries
    ranks = {value: rank for rank, (value, _) in enumerate(facet.counts(range(len(entries)))[:_MAX_COLOURED_VALUES])}
    kinds = [min((ranks[value] for value in facet.values(entry) if value in ranks), default=-1) for entry in entries]
    return Colouring(np.array(kinds, np.intp), range(len(ranks)), [shown_value(name, value) for value in ranks])


def in_view(points: np.ndarray, camera: Camera, width: int, height: int, *, near: bool) -> np.ndarray:
    """The indices of the points on one side of the sphere that fall inside the pane."""
    x, y, depth = camera.project(points, width, height)
    return np.flatnonzero(((depth >= 0) == near) & (x >= 0) & (x < width) & (y >= 0) & (y < height))


@dataclass
class SpherePicture:
    view: View
    layer: list[TreeNode]
    colouring: Colouring
    lots: np.ndarray
    """A random number from 0 to 1 for each document. Where not all can be drawn, the lowest are."""
    camera: Camera
    palette: Palette
    labels: list[tuple[int, int, int, TreeNode]] = field(default_factory=list)
    """The column, row and length of each label that was drawn."""
    dots: dict[tuple[int, int], int] = field(default_factory=dict)
    """The document that was drawn in each cell of the near side."""

    def draw(self, width: int, height: int) -> Sequence[Strip]:
        canvas = Canvas(width, height)
        if self.layer:
            self._draw_documents(canvas, near=False)
        for x, y in self.camera.graticule(width, height):
            canvas.marks(x, y, self.palette.fainter, joined=True)
        canvas.marks(*self.camera.outline(width, height), self.palette.faint, joined=True)
        if self.layer:
            self._draw_documents(canvas, near=True)
            self._draw_labels(canvas)
        return canvas.strips()

    def _draw_documents(self, canvas: Canvas, near: bool) -> None:
        view, size = self.view, (canvas.width, canvas.height)
        chosen = np.zeros(len(view.results), bool)
        chosen[view.node.members] = view.node.key != ALL
        room = _DENSITY * self.camera.radius(*size) ** 2 / (1 if near else 3)
        drawn = self.lots < np.where(chosen, room / max(1, len(view.node.members)), room / len(view.results))
        documents = np.flatnonzero(drawn)
        documents = documents[in_view(view.exploration.positions[documents], self.camera, *size, near=near)]
        documents = documents[np.argsort(~chosen[documents], kind="stable")]
        x, y, _ = self.camera.project(view.exploration.positions[documents], *size)
        one_a_cell = np.unique(y.astype(int) * canvas.width + x.astype(int), return_index=True)[1]
        documents, x, y = documents[one_a_cell], x[one_a_cell], y[one_a_cell]
        looks = 2 * self.colouring.kinds[documents] + (chosen[documents] & near)
        for look in np.unique(looks).tolist():
            canvas.dots(x[looks == look], y[looks == look], *self._dot(look // 2, near, bool(look % 2)), on_top=near)
        if near:
            cells = zip(x.astype(int).tolist(), y.astype(int).tolist(), strict=True)
            self.dots = dict(zip(cells, documents.tolist(), strict=True))

    def _dot(self, kind: int, near: bool, is_chosen: bool) -> tuple[Style, str]:
        palette = self.palette
        if kind < 0:
            return (palette.strong, "○") if is_chosen else (palette.quiet if near else palette.fainter, "·")
        colour = self.colouring.colours[kind]
        if not near:
            return palette.far(colour), "·"
        return palette.group(colour), palette.mark(colour) if is_chosen else palette.mark(colour).lower().replace(
            "●", "•"
        )

    def _draw_labels(self, canvas: Canvas) -> None:
        view, palette, size = self.view, self.palette, (canvas.width, canvas.height)
        room = Labels(*size)
        for row, name in enumerate(self.colouring.legend[: canvas.height - 1]):
            text = shortened(f"{palette.mark(row)} {name}", canvas.width // 3)
            canvas.text(0, row, text, palette.group(row))
            room.reserve(0, row, cell_len(text))
        if view.document is not None:
            [x], [y], [depth] = self.camera.project(view.exploration.positions[[view.document]], *size)
            if 0 <= x < canvas.width and 0 <= y < canvas.height:
                canvas.text(int(x), int(y), "◉", palette.strong if depth >= 0 else palette.quiet)
                room.reserve(int(x), int(y), 1)
        # The earlier layers stay as landmarks, and are named where there is room.
        lineage = self.layer[0].group.lineage if self.layer[0].group else ()
        outer = [node for node in view.cut.children(None) if len(lineage) > 1 and node.group is not lineage[0]]
        nodes = [*self.layer, *outer]
        is_cramped = canvas.height < min(16, 2 * len(nodes))
        xs, ys, depths = self.camera.project(np.array([node.group.position for node in nodes if node.group]), *size)
        for at in sorted(range(len(nodes)), key=lambda at: (nodes[at] is not view.node, depths[at] < 0, at)):
            node, colour = nodes[at], view.colours[nodes[at].key]
            is_bright = depths[at] >= 0 and at < len(self.layer)
            if is_cramped and len(self.labels) > canvas.height // 3:
                break
            if not is_bright and (is_cramped or (depths[at] < 0 and at >= len(self.layer))):
                continue
            text = short_name(line(node.label), max(20, canvas.width // (2 if node is view.node else 3)))
            text = text if palette.hues else f"{palette.mark(colour)} {text}"
            style = palette.group(colour) + palette.strong if is_bright else palette.far(colour)
            if self.colouring.legend:  # the colours stand for something else
                style = palette.strong if is_bright else palette.faint
            if node is view.node:
                text, style = f" {text} ", style + Style(reverse=True)
            if spot := room.place(xs[at], ys[at], cell_len(text)):
                canvas.text(*spot, text, style)
                self.labels.append((*spot, cell_len(text), node))
