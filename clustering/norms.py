"""Scales dense vectors to length 1. It needs no SciPy, so a ranked list by meaning starts without that."""

import numpy as np


def unit(rows: np.ndarray) -> np.ndarray:
    """The rows scaled to length 1. Rows of zeros stay."""
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows))[..., None]
    return rows / np.maximum(lengths, np.float32(1e-20))
