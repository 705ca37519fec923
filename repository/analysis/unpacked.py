"""Keeps the data of language libraries unpacked in the user's cache folder, from which it loads at once.

Each worker of each command would otherwise spend half a second on unpacking it, and hold a copy of its own.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from platformdirs import user_cache_path

from repository.replacing import replacing


def unpacked(names: Sequence[str], unpack: Callable[[], Sequence[np.ndarray]]) -> list[np.ndarray]:
    """The arrays that `unpack` gives, one for each name. The names must change with the data's version."""
    folder = user_cache_path("alphacut", appauthor=False)
    paths = [folder / f"{name}.npy" for name in names]
    with suppress(OSError, ValueError, EOFError):
        return [np.asarray(np.load(path, mmap_mode="r")) for path in paths]
    arrays = list(unpack())
    with suppress(OSError):  # a full disk only costs time
        folder.mkdir(parents=True, exist_ok=True)
        for path, array in zip(paths, arrays, strict=True):
            with replacing(path) as file:
                np.save(file, array)
    return arrays
