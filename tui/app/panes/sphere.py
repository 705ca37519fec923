"""The sphere: documents as dots in their groups' colours, on a globe that turns to face the selection."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset
from textual.strip import Strip

from tui.app.drawing.globe import Camera
from tui.app.messages import Narrow, OpenNode, Post, SelectDocument, SelectNode
from tui.app.panes.pane import Pane
from tui.app.panes.sphere_picture import Colouring, SpherePicture, colouring_by_field, in_view
from tui.app.state.nodes import TreeNode, strongest
from tui.app.state.state import State

_STEP = 0.2


class Sphere(Pane):
    NAME = "Sphere"
    HINTS = "left", "plus", "V", "p", "greater_than_sign", "less_than_sign", "d"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", f"turn(-{_STEP}, 0)", "Turn", key_display="←↑↓→", tooltip="Turn west"),
        Binding("right,l", f"turn({_STEP}, 0)", "Turn east"),
        Binding("up,k", f"turn(0, {_STEP})", "Turn north"),
        Binding("down,j", f"turn(0, -{_STEP})", "Turn south"),
        Binding("plus,equals_sign", "zoom(1.3)", "Zoom", key_display="+ -", tooltip="Zoom in"),
        Binding("minus", "zoom(0.769)", "Zoom out"),
        Binding("V", "narrow", "In view", tooltip="Narrow to the documents in view"),
        Binding("enter", "screen.do('documents')", "Go to the documents"),
    ]

    def __init__(self, state: State, post: Post) -> None:
        super().__init__(state, post)
        self.camera = self._goal = Camera()
        self.picture: SpherePicture | None = None
        self._by_field: Colouring | None = None
        self._coloured: tuple[object, ...] = ()
        self._faced: tuple[object, ...] = ()
        self._layer: list[TreeNode] = []
        self._group_of, self._lots = np.zeros(0, np.intp), np.zeros(0, np.float32)
        self._dragged = False
        self._shown = state.view
        """The view as of the last update. It stays while the groups of a new query are being made."""

    def on_mount(self) -> None:
        self._turning = self.set_interval(1 / 30, self._turn_further, pause=True)

    def update(self) -> None:
        view = self._shown = self.view
        if (layer := view.layer) != self._layer:
            if layer and self._layer and _parent_key(layer) != _parent_key(self._layer):
                self._goal, self._faced = replace(self._goal, zoom=self._zoom_for(layer[0].parent)), self._faced[:1]
            self._layer, self._group_of = layer, strongest(layer, len(view.results))
            self._lots = np.random.default_rng(0).random(len(view.results), np.float32)
        self._colour_by_field()
        faced = view, view.picked
        if layer and faced != self._faced:
            is_new = not self._faced or self._faced[0] is not view
            self._faced, self._goal = faced, (Camera() if is_new else self._goal).facing(self._selected_point())
            if is_new or self.app.animation_level == "none":
                self.camera = self._goal
            else:
                self._turning.reset()
        parent = layer[0].parent if layer else None
        depth = len(parent.group.lineage) + 1 if parent and parent.group else 1
        self.entitle(
            f"Sphere · layer {depth}: {parent.label}" if parent else "Sphere",
            self._zoom_note or "f who · w when" * bool(layer),
        )
        if self.camera == self._goal:  # else the next frame of the turn draws it, after the other panes have answered
            self.redraw_for(view.cut, view.node, view.document, self.camera, self._coloured)

    def draw(self, width: int, height: int) -> Sequence[Strip]:
        colouring = self._by_field or Colouring(self._group_of, [self._shown.colours[node.key] for node in self._layer])
        self.picture = SpherePicture(self._shown, self._layer, colouring, self._lots, self.camera, self.palette)
        return self.picture.draw(width, height)

    def _colour_by_field(self) -> None:
        reader, name = self.view.exploration.reader, self.state.display.colour_by

        def done(colouring: Colouring | None) -> None:
            self._by_field = colouring
            self.redraw()

        if (wanted := (self.view.identity, name, self.state.marks_version)) != self._coloured:
            self._coloured, self._by_field = wanted, None
            self.state.jobs.cancel("colouring")
            if name:
                self.state.jobs.start("colouring", lambda _: colouring_by_field(reader, name), done, title="Colouring")

    def _selected_point(self) -> np.ndarray:
        view = self.view
        if isinstance(view.picked, int):
            return view.exploration.positions[view.picked]
        if view.node.group:
            return np.array(view.node.group.position)
        x, y, z = view.exploration.positions[view.node.members].sum(axis=0) + 1e-9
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
        self.update()
        self.redraw()

    def _look(self, camera: Camera) -> None:
        self.camera = self._goal = camera
        self.update()

    def action_turn(self, east: float, north: float) -> None:
        self._look(self._goal.turned(east, north))

    def action_zoom(self, factor: float) -> None:
        self._look(self._goal.zoomed(factor))

    def action_narrow(self) -> None:
        if self.view.layer and len(
            seen := in_view(self.view.exploration.positions, self._goal, self.width, self.size.height, near=True)
        ):
            self.post(Narrow(seen, "the part in view"))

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
            self.post(OpenNode(self.view.node))
        elif not self._dragged and (at := event.get_content_offset(self)) is not None:
            self._select_at(at)

    def _select_at(self, at: Offset) -> None:
        if self.picture is None or self.picture.view is not self.view:
            return
        dots = self.picture.dots
        for column, row, length, node in self.picture.labels:
            if row == at.y and column <= at.x < column + length:
                return self.post(SelectNode(node))
        around = ((at.x + across, at.y + down) for down in (0, -1, 1) for across in (0, -1, 1))
        if (document := next((dots[cell] for cell in around if cell in dots), None)) is not None:
            self.post(SelectDocument(document, in_results=True))


def _parent_key(layer: list[TreeNode]) -> str | None:
    return layer[0].parent.key if layer[0].parent else None
