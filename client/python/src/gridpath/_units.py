"""Reads places, lengths and headings as the caller gave them: in cells, or in metres."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _frame, _programs, _wire
from ._api import Message, pb
from ._bands import Outline
from ._convert import expecting, numbers, whole, whole_pair
from ._errors import InvalidArgumentError
from ._frame import Frame


class Units:
    """With `metres` None, a length is refused on a grid in metres, where it could mean either."""

    def __init__(self, outline: Callable[[], Outline], metres: bool | None) -> None:
        self.outline = outline
        self._is_stated = metres is not None
        self.frame: Frame | None = None
        if metres:
            if why := _why_not_metres(outline()):
                raise InvalidArgumentError("metres", why)
            self.frame = outline().frame

    def cell(self, place: Any, argument: str) -> tuple[int, int]:
        with expecting(argument, self._wanted(), place):
            if self.frame:
                (place,) = self._locate(self.frame, numbers(place).reshape(1, 2), argument)
            return whole_pair(place)

    def cells(self, places: Any, argument: str) -> NDArray[np.int32]:
        with expecting(argument, f"{self._wanted()}, a list of those, or a boolean mask", places):
            array = numbers(places)
            if array.dtype == bool:
                if array.shape != (shape := self.outline().shape):
                    raise InvalidArgumentError(argument, f"is a mask of shape {array.shape}, but the grid's is {shape}")
                return whole(np.argwhere(array))
            if array.size and (array.ndim > 2 or array.shape[-1:] != (2,)):
                raise ValueError
            array = array.reshape(-1, 2)
            return whole(self._locate(self.frame, array, argument) if self.frame else array)

    def _wanted(self) -> str:
        return "(x, y)" if self.frame else "(row, col) in whole numbers, or (x, y) with metres=True"

    def _locate(self, frame: Frame, points: NDArray[Any], argument: str) -> NDArray[np.float64]:
        height, width = self.outline().shape
        with np.errstate(invalid="ignore"):
            cells = _frame.cells_at(frame, height, points)
        for x, y in points[~((cells >= 0) & (cells < (height, width))).all(axis=1)]:
            extent = f"{width * frame.cell_size:g} m by {height * frame.cell_size:g} m"
            origin = f"({frame.x:.10g}, {frame.y:.10g})"
            raise InvalidArgumentError(
                argument, f"({x:.10g}, {y:.10g}) is off the map, which is {extent} from {origin}"
            )
        return cells

    def placer(self) -> Callable[[NDArray[np.float64]], NDArray[np.float64]]:
        """Returns what turns rows and columns into the caller's units."""
        return functools.partial(_frame.points_at, self.frame, self.outline().shape[0]) if self.frame else np.asarray

    def length(self, length: Any, argument: str) -> Any:
        if self.frame:
            with expecting(argument, "a number", length):
                cells = float(_frame.in_cells(self.frame, length))
                return math.ceil(cells) if argument == "size" else cells
        if not self._is_stated and length and self.outline().frame and not _why_not_metres(self.outline()):
            raise InvalidArgumentError(
                argument, "could be metres or cells on this map; give metres=True or metres=False"
            )
        return length

    def set_heading(self, offset: Message, heading: Any, argument: str) -> None:
        with expecting(argument, "(d_row, d_col), a name such as 'up-left', or degrees", heading):
            if isinstance(heading, str | int | float | np.number):
                text = heading if isinstance(heading, str) else f"{float(heading)!r}deg"
                heading = _read_heading(self.outline(), text, bool(self.frame), argument)
            elif self.frame:
                raise InvalidArgumentError(
                    argument, "in metres a pair could be x and y or rows and columns; give degrees"
                )
            offset.d_row, offset.d_col = whole_pair(heading)


@functools.lru_cache(maxsize=256)
def _why_not_metres(outline: Outline) -> str:
    try:
        _programs.pipe("metres", ["metres"], outline.encode())
    except InvalidArgumentError as refusal:
        return refusal.problem
    return ""


@functools.lru_cache(maxsize=4096)
def _read_heading(outline: Outline, text: str, in_metres: bool, argument: str) -> tuple[int, int]:
    reply = _programs.pipe(argument, ["heading", "--", "metres" if in_metres else "cells", text], outline.encode())
    offset = pb.Offset.FromString(bytes(next(_wire.split_delimited(reply))))
    return offset.d_row, offset.d_col
