"""The dialog that switches the method, the similarity, the weighting and the relation."""

from dataclasses import replace
from enum import StrEnum
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from repository.errors import UsageError
from search.options import Method, Options
from tui.app.dialogs import Dialog

_OF_TEXT = "method", "similarity", "weighting", "relation", "fuzziness"
_OF_NUMBERS = "method", "scale", "relation", "fuzziness"
_ABOUT = {
    "method alpha": "α-cuts of a fuzzy equivalence relation. Fuzzy c-means splits a group.",
    "method fcm": "Fuzzy c-means at every level.",
    "method hsc": "Documents are mapped to the sphere, then parted crisply on it.",
    "method som": "A self-organising map, drawn as a grid.",
    "method hsom": "A self-organising map whose cells open into maps of their own.",
    "similarity auto": "Words, and meanings too once `alphacut embed` has run.",
    "similarity lexical": "Texts are alike when they share words.",
    "similarity lsa": "Latent semantic analysis of these documents.",
    "similarity wordnet": "English words with close meanings count as shared.",
    "similarity embedding": "A sentence model compares the meanings. It needs an extra.",
    "weighting tfidf": "Rare words count for more.",
    "weighting tf": "Words count by their frequency alone.",
    "relation neighbours": "Documents are related when their neighbourhoods overlap.",
    "relation minkowski": "Documents are related by 1 − δ × their distance.",
    "fuzziness standard": "The usual fuzzy c-means.",
    "fuzziness entropy": "Entropy-based fuzzy c-means.",
    "scale standard": "Every column counts alike.",
    "scale none": "Columns count in their own units.",
}


class MethodDialog(Dialog[Options]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k,shift+tab", "row(-1)"),
        Binding("down,j,tab", "row(1)"),
        Binding("left,h", "shift(-1)"),
        Binding("right,l,space", "shift(1)"),
        Binding("enter", "accept"),
    ]

    def __init__(self, options: Options, is_table: bool) -> None:
        super().__init__()
        self._options, self._fields, self._row = options, _OF_NUMBERS if is_table else _OF_TEXT, 0

    def compose(self) -> ComposeResult:
        with self.frame("How to group", "arrows choose · enter regroups · esc cancels"):
            yield Static(self._form())

    def action_row(self, by: int) -> None:
        self._row = (self._row + by) % len(self._fields)
        self.query_one(Static).update(self._form())

    def action_shift(self, by: int) -> None:
        values = self._values(self._row)
        self.action_set(self._row, (values.index(getattr(self._options, self._fields[self._row])) + by) % len(values))

    def action_set(self, row: int, index: int) -> None:
        self._row, self._options = row, self._with(row, self._values(row)[index]) or self._options
        self.action_row(0)

    def action_accept(self) -> None:
        self.dismiss(self._options)

    def _values(self, row: int) -> list[StrEnum]:
        kind: type[StrEnum] = type(getattr(self._options, self._fields[row]))
        return list(kind)

    def _with(self, row: int, value: StrEnum) -> Options | None:
        """None where the method cannot use the value."""
        if isinstance(value, Method):
            return self._options.with_method(value)
        changes: dict[str, Any] = {self._fields[row]: value}
        if "relation" in changes:
            changes |= {"minkowski": None, "delta": None}
        try:
            return replace(self._options, **changes)
        except UsageError:
            return None

    def _form(self) -> Content:
        lines = []
        for row, field in enumerate(self._fields):
            text = f"[b]▸ {field.title():<11}[/]" if row == self._row else f"  {field.title():<11}"
            values = self._values(row)
            if not all(self._with(row, value) for value in values):
                lines.append(f"{text}[dim] not used by {self._options.method}[/]")
                continue
            for index, value in enumerate(values):
                style = "b reverse $primary" if value == getattr(self._options, field) else "none"
                text += f"[@click=screen.set({row},{index})][{style}] {value} [/][/]"
            lines.append(text)
        field = self._fields[self._row]
        about = _ABOUT.get(f"{field} {getattr(self._options, field)}", "")
        return Content.from_markup(
            "\n".join([*lines, "", f"[dim]{about}[/]", "", "[@click=screen.accept][b $primary]Regroup[/][/]"])
        )
