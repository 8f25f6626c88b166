"""Turns NumPy's indexes and values into the API's edits."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _values, _wire
from ._api import Message
from ._arguments import Edits
from ._convert import expecting, set_cell
from ._errors import InvalidArgumentError

_WANTED = "pairs of an index and values, such as ((3, 4), 0) or (np.s_[0:2, 5:9], 0)"


def add_edits(
    message: Message, edits: Edits, get_shape: Callable[[], tuple[int, int]], has_weights: bool, zero_is_wall: bool
) -> None:
    """Asks for the shape only if an index depends on it."""
    with expecting("edits", _WANTED, edits):
        for index, given in edits.items() if isinstance(edits, Mapping) else edits:
            values = _convert(np.asanyarray(given), has_weights, zero_is_wall)
            try:
                _add_edit(message, index, values, get_shape)
            except (IndexError, ValueError) as error:
                raise InvalidArgumentError("edits", str(error)) from None


def _convert(values: NDArray[Any], has_weights: bool, zero_is_wall: bool) -> NDArray[Any]:
    if values.dtype.kind not in "biuf":
        raise TypeError
    if zero_is_wall or values.dtype == bool:
        values = _values.as_weights(np.ma.masked_equal(values, 0).astype(np.float64))
    weights = _values.as_weights(values.astype(np.float64))
    if has_weights:
        return weights
    cells = _values.as_equal_cells(weights.reshape(-1, 1))
    if cells is None:
        raise InvalidArgumentError(
            "edits", "this grid has whole values from 0 to 255; make it of floats to give others"
        )
    return cells.reshape(values.shape)


def _add_edit(message: Message, index: Any, values: NDArray[Any], get_shape: Callable[[], tuple[int, int]]) -> None:
    axes = index if isinstance(index, tuple) else (index,)
    if len(axes) <= 2 and all(map(_is_span, axes)):
        axes += (slice(None),) * (2 - len(axes))
        rows, cols = (_span(axis, number, get_shape) for number, axis in enumerate(axes))
        selected = [len(span) for span, axis in zip((rows, cols), axes, strict=True) if isinstance(axis, slice)]
        spread = np.broadcast_to(values, selected)
        if spread.size:
            _add_rectangle(message, (rows.start, cols.start), len(rows), len(cols), spread if values.ndim else values)
        return
    shape = get_shape()
    at_rows, at_cols = (np.broadcast_to(axis, shape)[index] for axis in np.indices(shape, sparse=True))
    for row, col, value in zip(at_rows.flat, at_cols.flat, np.broadcast_to(values, at_rows.shape).flat, strict=True):
        _add_rectangle(message, (row, col), 1, 1, np.asarray(value))


def _is_span(axis: Any) -> bool:
    return isinstance(axis, int | np.integer) or (isinstance(axis, slice) and axis.step in (None, 1))


def _span(axis: Any, number: int, get_shape: Callable[[], tuple[int, int]]) -> range:
    if isinstance(axis, slice):
        return range(get_shape()[number])[axis]
    first = int(axis) if axis >= 0 else int(axis) + get_shape()[number]
    return range(first, first + 1)


def _add_rectangle(message: Message, at: tuple[int, int], height: int, width: int, values: NDArray[Any]) -> None:
    edit = message.edits.add(height=height, width=width)
    set_cell(edit.at, at)
    if values.ndim == 0:
        setattr(edit, "value" if values.dtype == np.uint8 else "weight", values.item())
    elif values.dtype == np.uint8:
        edit.cells = bytes(_wire.raw(values, "u1"))
    else:
        edit.weights.append(bytes(_wire.raw(values, "<f8")))
