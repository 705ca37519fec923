"""Numbers the documents of all the segments end to end, as Whoosh does, so that one array covers the whole index."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from repository.index.whoosh.segment_data import SegmentData


class DocIds:
    def __init__(self, segments: Sequence[SegmentData], live: np.ndarray) -> None:
        self.live = live
        """Whether a search may see each document."""
        bounds = pairwise(np.cumsum([0, *map(len, segments)]).tolist())
        self.segments = [(data, slice(*own)) for data, own in zip(segments, bounds, strict=True)]
        """Each with the span of its documents."""

    def marking(self, docs: np.ndarray) -> np.ndarray:
        """Whether each document is one of these."""
        marks = np.zeros(len(self.live), bool)
        marks[docs] = True
        return marks

    def of_numbers(self, numbers: np.ndarray) -> np.ndarray:
        """The live documents that have these numbers in the store, ascending."""
        numbers, found = np.sort(numbers), [np.zeros(0, np.intp)]
        for data, span in self.segments:
            inside = numbers[numbers.searchsorted(data.numbers[0]) : numbers.searchsorted(data.numbers[-1], "right")]
            if len(inside):
                docs = data.numbers.searchsorted(inside)
                found.append(docs[data.numbers[docs] == inside] + span.start)
        docs = np.concatenate(found)
        return docs[self.live[docs]]

    def by_segment(self, docs: np.ndarray) -> Iterator[tuple[SegmentData, np.ndarray]]:
        """Divides ascending documents among their segments, as these number them."""
        stops = docs.searchsorted([span.stop for _, span in self.segments]).tolist()
        for (data, span), start, stop in zip(self.segments, [0, *stops], stops, strict=False):
            if start < stop:
                yield data, docs[start:stop] - span.start
