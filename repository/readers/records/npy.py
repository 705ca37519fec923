"""Reads a table of numbers from a NumPy .npy file."""

import math
from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.lib import format as npy

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.raw import RawDocument
from repository.readers.records.table import Table, check_size

MAX_ARRAY_CELLS = 50_000_000


def read(raw: RawDocument) -> Iterator[Document]:
    raise UnreadableError("a table of numbers has no text: group it with `alphacut cluster`")


def read_array(stream: IO[bytes]) -> Table:
    """A row for each index of the first axis. Further axes, such as an image's, are laid end to end."""
    try:
        header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = header(stream)
        check_size(math.prod(shape), MAX_ARRAY_CELLS)
        if dtype.kind not in "biuf":
            raise UnreadableError(f"its values are {dtype}, not real numbers: save an array of floats")
        if not shape or not math.prod(shape):
            raise UnreadableError("no rows")
        stream.seek(0)
        rows = npy.read_array(stream, allow_pickle=False).reshape(shape[0], -1)
    except ValueError as error:
        raise UnreadableError(f"damaged: {error}") from error
    values = np.where(np.isfinite(rows), rows, np.nan).astype(float, copy=False)
    columns = range(rows.shape[1])
    return Table(tuple(f"column {index + 1}" for index in columns), rows, tuple(columns), values)
