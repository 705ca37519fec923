"""The user's choices about the screen: what has the focus, and how the panes show their contents."""

from dataclasses import dataclass
from typing import Literal

PaneName = Literal["groups", "documents", "preview", "similar", "map", "alpha"]
MapView = Literal["sphere", "dendrogram", "facets", "timeline"]
READING: tuple[PaneName, ...] = "documents", "preview", "similar"


@dataclass(frozen=True)
class Display:
    pane: PaneName = "groups"
    """The pane that has the focus, or had it before the query box."""
    in_query: bool = False
    is_full: bool = False
    map_view: MapView = "sphere"
    details: bool = False
    """Whether the method's own terms show: its options, the α of each branch, and the exact classes."""
    by_thread: bool = False
    """Whether the list has one row for each conversation."""
    quotes: bool = False
    """Whether a conversation shows its quotes and signatures."""
    facet: str = ""
    """The field that the facets count. Empty for the first that the documents have."""
    colour_by: str = ""
    """The field that colours the sphere. Empty for the groups."""
