"""The sphere: documents as dots in their groups' colours, on a globe that turns to face the selection."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from rich.cells import cell_len
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset
from textual.strip import Strip

from tui.app.canvas import Canvas
from tui.app.globe import Camera, Labels
from tui.app.lines import shortened
from tui.app.panes.pane import Pane
from tui.app.places import ALL, TreeNode, strongest
from tui.app.state import State
from tui.plain import line

_DENSITY = 1.6  # documents drawn for each squared column of radius: more would hide the globe, and zooming shows them
_STEP = 0.2


class Sphere(Pane):
    NAME = "Sphere"
    HINTS = "left", "plus", "greater_than_sign", "less_than_sign", "d"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", f"turn(-{_STEP}, 0)", "Turn", key_display="←↑↓→", tooltip="Turn west"),
        Binding("right,l", f"turn({_STEP}, 0)", "Turn east"),
        Binding("up,k", f"turn(0, {_STEP})", "Turn north"),
        Binding("down,j", f"turn(0, -{_STEP})", "Turn south"),
        Binding("plus,equals_sign", "zoom(1.3)", "Zoom", key_display="+ -", tooltip="Zoom in"),
        Binding("minus", "zoom(0.769)", "Zoom out"),
        Binding("enter", "screen.do('documents')", "Go to the documents"),
    ]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.camera = self._goal = Camera()
        self.labels: list[tuple[int, int, int, TreeNode]] = []
        """The column, row and length of each label on the screen."""
        self.dots: dict[tuple[int, int], int] = {}
        """The document that shows in each cell of the near side."""
        self._faced: tuple[object, ...] = ()
        self._layer: list[TreeNode] = []
        self._homes, self._lots = np.zeros(0, np.intp), np.zeros(0, np.float32)
        self._dragged = False

    def on_mount(self) -> None:
        self._turning = self.set_interval(1 / 30, self._turn_further, pause=True)

    def update(self) -> None:
        view = self.view
        if (layer := view.layer) != self._layer:
            if layer and self._layer and _parent_key(layer) != _parent_key(self._layer):
                self._goal, self._faced = replace(self._goal, zoom=self._zoom_for(layer[0].parent)), self._faced[:1]
            self._layer, self._homes = layer, strongest(layer, len(view.results))
            self._lots = np.random.default_rng(0).random(len(view.results), np.float32)
        faced = view, view.picked
        if layer and faced != self._faced:
            is_new = not self._faced or self._faced[0] is not view
            self._faced, self._goal = faced, (Camera() if is_new else self._goal).facing(self._selected_point())
            if is_new or self.app.animation_level == "none":
                self.camera = self._goal
            else:
                self._turning.resume()
        parent = layer[0].parent if layer else None
        depth = len(parent.group.lineage) + 1 if parent and parent.group else 1
        self.entitle(f"Sphere · layer {depth}: {parent.label}" if parent else "Sphere", self._zoom_note)
        self.redraw()

    def draw(self, width: int, height: int) -> Sequence[Strip]:
        canvas = Canvas(width, height)
        self.labels, self.dots = [], {}
        if self._layer:
            self._draw_documents(canvas, near=False)
        for x, y in self.camera.graticule(width, height):
            canvas.marks(x, y, self.palette.fainter, joined=True)
        canvas.marks(*self.camera.outline(width, height), self.palette.faint, joined=True)
        if self._layer:
            self._draw_documents(canvas, near=True)
            self._draw_labels(canvas)
        return canvas.strips()

    def _draw_documents(self, canvas: Canvas, near: bool) -> None:
        view, palette = self.view, self.palette
        chosen = np.zeros(len(view.results), bool)
        chosen[view.place.members] = view.place.key != ALL
        room = _DENSITY * self.camera.radius(canvas.width, canvas.height) ** 2 / (1 if near else 3)
        drawn = self._lots < np.where(chosen, room / max(1, len(view.place.members)), room / len(view.results))
        documents = np.flatnonzero(drawn)
        x, y, depth = self.camera.project(view.exploration.positions[documents], canvas.width, canvas.height)
        seen = np.flatnonzero(((depth >= 0) == near) & (x >= 0) & (x < canvas.width) & (y >= 0) & (y < canvas.height))
        seen = seen[np.argsort(~chosen[documents[seen]], kind="stable")]
        seen = seen[np.unique(y[seen].astype(int) * canvas.width + x[seen].astype(int), return_index=True)[1]]
        documents, x, y = documents[seen], x[seen], y[seen]
        kinds = 2 * self._homes[documents] + (chosen[documents] & near)
        for kind in np.unique(kinds).tolist():
            home, is_chosen = divmod(kind, 2)
            colour = view.colours[self._layer[home].key]
            if not near:
                glyph, style = "·", palette.fainter if home < 0 else palette.far(colour)
            elif home < 0:
                glyph, style = ("○", palette.strong) if is_chosen else ("·", palette.quiet)
            else:
                mark = palette.mark(colour)
                glyph, style = mark if is_chosen else mark.lower().replace("●", "•"), palette.group(colour)
            canvas.marks(x[kinds == kind], y[kinds == kind], style, glyph)
        if near:
            cells = zip(x.astype(int).tolist(), y.astype(int).tolist(), strict=True)
            self.dots = dict(zip(cells, documents.tolist(), strict=True))

    def _draw_labels(self, canvas: Canvas) -> None:
        view, palette, size = self.view, self.palette, (canvas.width, canvas.height)
        room = Labels(*size)
        if view.document is not None:
            [x], [y], [depth] = self.camera.project(view.exploration.positions[[view.document]], *size)
            if 0 <= x < canvas.width and 0 <= y < canvas.height:
                canvas.text(int(x), int(y), "◉", palette.strong if depth >= 0 else palette.quiet)
                room.reserve(int(x), int(y), 1)
        # The earlier layers stay as landmarks, and are named where there is room.
        lineage = self._layer[0].group.lineage if self._layer[0].group else ()
        outer = [place for place in view.cut.inside(None) if len(lineage) > 1 and place.group is not lineage[0]]
        places = [*self._layer, *outer]
        is_cramped = canvas.height < min(16, 2 * len(places))
        xs, ys, depths = self.camera.project(np.array([place.group.position for place in places if place.group]), *size)
        for at in sorted(range(len(places)), key=lambda at: (places[at] is not view.place, depths[at] < 0, at)):
            place, colour = places[at], view.colours[places[at].key]
            is_bright = depths[at] >= 0 and at < len(self._layer)
            if is_cramped and len(self.labels) > canvas.height // 2:
                break
            if not is_bright and (is_cramped or (depths[at] < 0 and at >= len(self._layer))):
                continue
            text = shortened(line(place.label), max(20, canvas.width // 3))
            text = text if palette.hues else f"{palette.mark(colour)} {text}"
            style = palette.group(colour) + palette.strong if is_bright else palette.far(colour)
            if place is view.place:
                text, style = f" {text} ", style + Style(reverse=True)
            if spot := room.place(xs[at], ys[at], cell_len(text)):
                canvas.text(*spot, text, style)
                self.labels.append((*spot, cell_len(text), place))

    def _selected_point(self) -> np.ndarray:
        view = self.view
        if isinstance(view.picked, int):
            return view.exploration.positions[view.picked]
        if view.place.group:
            return np.array(view.place.group.position)
        x, y, z = view.exploration.positions[view.place.members].sum(axis=0) + 1e-9
        return np.array([x, np.copysign(0.4 * np.hypot(x, z), y), z])  # a globe looks most like one at a slight tilt

    def _zoom_for(self, parent: TreeNode | None) -> float:
        """Close enough for most of an open group's documents to fill the pane."""
        if parent is None or parent.group is None:
            return 1
        cosine = np.median(self.view.exploration.positions[parent.members] @ parent.group.position)
        return float(np.clip(0.45 / np.sqrt(1.001 - max(cosine, 0) ** 2), 1, 4))

    @property
    def _zoom_note(self) -> str:
        return f"zoom {self._goal.zoom:.1f}×" if self._goal.zoom > 1.05 else ""

    def _turn_further(self) -> None:
        self.camera = self.camera.towards(self._goal, 0.45)
        if self.camera == self._goal:
            self._turning.pause()
        self.redraw()

    def _look(self, camera: Camera) -> None:
        self.camera = self._goal = camera
        self.update()

    def action_turn(self, east: float, north: float) -> None:
        self._look(self._goal.turned(east, north))

    def action_zoom(self, factor: float) -> None:
        self._look(self._goal.zoomed(factor))

    def on_mouse_scroll_up(self) -> None:
        self.action_zoom(1.15)

    def on_mouse_scroll_down(self) -> None:
        self.action_zoom(1 / 1.15)

    def on_mouse_down(self) -> None:
        self._dragged = False
        self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self and (event.delta_x or event.delta_y):
            self._dragged = True
            radius = Camera().radius(*self.size)
            self.action_turn(-event.delta_x / radius, 2 * event.delta_y / radius)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2:  # the first click has selected, and the sphere has turned since
            self.state.open(self.view.place)
        elif not self._dragged and (at := event.get_content_offset(self)) is not None:
            self._select_at(at)
            self.state.changed()

    def _select_at(self, at: Offset) -> None:
        for column, row, length, place in self.labels:
            if row == at.y and column <= at.x < column + length:
                return self.view.select(place)
        around = ((at.x + across, at.y + down) for down in (0, -1, 1) for across in (0, -1, 1))
        if (document := next((self.dots[cell] for cell in around if cell in self.dots), None)) is not None:
            self.view.select(self.view.home(document))
            self.view.select_document(document)


def _parent_key(layer: list[TreeNode]) -> str | None:
    return layer[0].parent.key if layer[0].parent else None
