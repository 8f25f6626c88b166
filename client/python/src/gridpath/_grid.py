"""A grid in this process's memory."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._convert import expecting, whole_pair
from ._errors import InvalidArgumentError
from ._frame import Frame

Cell: TypeAlias = tuple[int, int]
Layout: TypeAlias = Literal["square", "hex-odd-rows", "hex-even-rows", "hex-odd-cols", "hex-even-cols"]
Wrap: TypeAlias = Literal["rows", "cols", "both"] | None


class Link(NamedTuple):
    """A one-way stair or portal, priced as a move of its cost."""

    start: Cell
    end: Cell
    cost: float = 1


@dataclass(init=False, eq=False, repr=False)
class Grid:
    """Values with anything that an array cannot say: heights, hexes, wrapping, links or a place in the world.

    In `values`, booleans are open or wall. Whole numbers are weights, with 0 for a wall. Floats are
    weights, with 0 for free ground and inf or nan for a wall. A masked entry is a wall. Rows of text
    have "." for 1 and "#" for a wall, and `legend` gives other characters a value.

    An array is not copied, so each call sees it as it is then.
    """

    values: NDArray[Any]
    legend: Mapping[str, int] | None
    heights: NDArray[Any] | None
    layout: Layout
    wrap: Wrap
    links: list[Link]
    frame: Frame | None
    starts: Sequence[Cell]
    """The cells that a file marks S, and `goals` those that it marks G."""
    goals: Sequence[Cell]

    def __init__(
        self,
        values: ArrayLike,
        *,
        legend: Mapping[str, int] | None = None,
        heights: ArrayLike | None = None,
        layout: Layout = "square",
        wrap: Wrap = None,
        links: Iterable[Link | tuple[Cell, Cell] | tuple[Cell, Cell, float]] = (),
        frame: Frame | None = None,
        starts: Sequence[Cell] = (),
        goals: Sequence[Cell] = (),
    ) -> None:
        self.values = _as_values(values)
        self.heights = None if heights is None else _as_heights(heights, self.shape)
        if wrap not in (None, "rows", "cols", "both"):
            raise InvalidArgumentError("wrap", f"must be 'rows', 'cols', 'both' or None, not {wrap!r}")
        with expecting("links", "a list of (start, end) or (start, end, cost)", links):
            self.links = [_as_link(*link) for link in links]
        self.legend, self.layout, self.wrap, self.frame = legend, layout, wrap, frame
        self.starts, self.goals = starts, goals

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind == "U"

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), len(self.values[0]) if self.is_text else self.values.shape[1]

    def __repr__(self) -> str:
        return f"Grid(shape={self.shape}, dtype={self.values.dtype}, layout={self.layout!r}, frame={self.frame})"

    def _repr_png_(self) -> bytes:
        from ._pictures import draw_grid  # It needs this module.

        return draw_grid(self)


def _as_link(start: Any, end: Any, cost: float = 1) -> Link:
    return Link(whole_pair(start), whole_pair(end), cost)


def _as_values(values: Any) -> NDArray[Any]:
    if isinstance(values, str) and "\n" in values:
        values = values.strip("\r\n").splitlines()
    elif isinstance(values, str | os.PathLike):
        raise InvalidArgumentError("grid", f"is {values!r}; read a file with load(), or find a map with open_map()")
    with expecting("grid", "an array, or rows of one length", values):
        array: NDArray[Any] = values if np.ma.isMaskedArray(values) else np.asarray(values)
    if array.dtype.kind == "U" and array.ndim == 2:
        array = np.array(["".join(row) for row in array])
    if array.dtype.kind not in "biufU":
        raise InvalidArgumentError("grid", f"must hold booleans, whole numbers, floats or text, not {array.dtype}")
    if array.ndim != (1 if array.dtype.kind == "U" else 2) or array.size == 0:
        raise InvalidArgumentError("grid", f"must have two dimensions and a cell, but its shape is {array.shape}")
    return array


def _as_heights(heights: ArrayLike, shape: tuple[int, int]) -> NDArray[Any]:
    with expecting("heights", "an array of numbers", heights):
        array = np.asanyarray(heights)
        if array.dtype.kind not in "biuf":
            raise TypeError
    if array.shape != shape:
        raise InvalidArgumentError("heights", f"has the shape {array.shape}, but the grid's is {shape}")
    return array
