"""What an array's type means: booleans are open or wall, whole numbers are cell values, and floats are weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_CACHED_CELLS = 1 << 16


def needs_weights(values: NDArray[Any]) -> bool:
    if values.dtype.kind in "iu" and values.dtype != np.uint8:
        return bool(np.ma.filled(values, 0).min() < 0 or np.ma.filled(values, 0).max() > 255)
    return values.dtype.kind == "f"


def as_weights(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind == "f":
        return np.asarray(np.ma.filled(values, np.inf))
    cells = np.ma.filled(values, 0)
    return np.where(cells == 0, np.inf, cells)


def as_cells(values: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.ma.filled(values, 0))


def as_equal_cells(weights: NDArray[Any]) -> NDArray[np.uint8] | None:
    """Gives the cell values that mean the same as some weights, if there are any. They are an eighth of the size."""
    cells, weights = np.empty(weights.shape, np.uint8), as_weights(weights)
    rows = max(1, _CACHED_CELLS // weights.shape[1])
    for first in range(0, len(weights), rows):
        band, out = weights[first : first + rows], cells[first : first + rows]
        is_open = band < np.inf
        with np.errstate(invalid="ignore"):
            np.copyto(out, band, casting="unsafe")
        out *= is_open
        if not np.count_nonzero(is_open) == np.count_nonzero(out == band) == np.count_nonzero(out):
            return None
    return cells
