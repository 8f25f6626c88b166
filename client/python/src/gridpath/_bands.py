"""A grid as the API's messages, whole or in bands of rows, and back."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _values, _wire
from ._api import Message, pb, spellings
from ._convert import assign, expecting, set_cell
from ._frame import Frame
from ._grid import Grid, Link, Wrap
from ._wire import Parts

_BAND_BYTES = 1 << 20
_LAYOUTS = spellings("Layout")
_WRAPS: dict[tuple[bool, bool], Wrap] = {
    (False, False): None,
    (True, False): "rows",
    (False, True): "cols",
    (True, True): "both",
}


@dataclasses.dataclass(frozen=True)
class Outline:
    """What a request must know of a grid besides its values."""

    shape: tuple[int, int]
    has_weights: bool
    layout: int
    frame: Frame | None

    @staticmethod
    def of_band(band: Message) -> "Outline":
        grid = band.grid
        return Outline((band.total_height, grid.width), bool(grid.weights), grid.layout, _read_frame(grid))

    def encode(self) -> Parts:
        message = pb.Grid(height=self.shape[0], width=self.shape[1], layout=self.layout)
        _set_frame(message, self.frame)
        return [message.SerializeToString()]


class Encoder:
    """Cuts a grid's arrays only as they are sent, so no more than a band is converted at a time."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.traits = _encode_traits(grid)
        self.outline = Outline(grid.shape, _values.needs_weights(grid.values), self.traits.layout, grid.frame)
        self._values, self._sends_weights = grid.values, self.outline.has_weights

    def shrink(self) -> None:
        """Sends weights as bytes if that loses nothing. Terrain, exits and edits would tell the difference."""
        if self._sends_weights and (cells := _values.as_equal_cells(self._values)) is not None:
            self._values, self._sends_weights = cells, False

    def _row_bytes(self) -> int:
        return self.grid.shape[1] * ((8 if self._sends_weights else 1) + (0 if self.grid.heights is None else 8))

    def size(self) -> int:
        traits_bytes: int = self.traits.ByteSize()
        return self._row_bytes() * self.grid.shape[0] + traits_bytes

    def rows_per_band(self) -> int:
        return max(1, _BAND_BYTES // max(1, self._row_bytes()))

    def _row_slices(self) -> Iterator[slice]:
        rows = self.rows_per_band()
        return (slice(first, first + rows) for first in range(0, self.grid.shape[0], rows))

    def whole(self) -> Parts:
        return self._band(slice(0, None))

    def bands(self) -> Iterator[Parts]:
        return map(self._band, self._row_slices())

    def without_arrays(self) -> Parts:
        height, width = self.grid.shape
        return [self.traits.SerializeToString(), pb.Grid(height=height, width=width).SerializeToString()]

    def array_bands(self) -> Iterator[tuple[str, NDArray[Any]]]:
        """Yields the name of a field and some rows of it, from the top down."""
        for rows in self._row_slices():
            yield from self._arrays(rows)

    def _arrays(self, rows: slice) -> Iterator[tuple[str, NDArray[Any]]]:
        if self._sends_weights:
            yield "weights", _values.as_weights(self._values[rows])
        elif not self.grid.is_text:
            yield "cells", _values.as_cells(self._values[rows])
        if self.grid.heights is not None:
            yield "heights", np.ma.filled(self.grid.heights[rows].astype(np.float64, copy=False), np.nan)

    def _band(self, rows: slice) -> Parts:
        band = pb.Grid(legend=self.traits.legend)
        if rows.start == 0:
            band.CopyFrom(self.traits)
        if self.grid.is_text:
            band.rows.extend(self._values[rows].tolist())
        else:
            band.height, band.width = self._values[rows].shape
        parts: Parts = [band.SerializeToString()]
        for field, array in self._arrays(rows):
            parts += _wire.nested(band, field, [_wire.raw(array, "u1" if field == "cells" else "<f8")])
        return parts


def _encode_traits(grid: Grid) -> Message:
    traits = pb.Grid(wrap_rows=grid.wrap in ("rows", "both"), wrap_cols=grid.wrap in ("cols", "both"))
    if grid.layout != "square":
        assign(traits, "layout", grid.layout, "layout")
    if grid.legend:
        with expecting("legend", "a dict from characters to whole numbers", grid.legend):
            traits.legend.update(grid.legend)
    for start, end, cost in grid.links:
        link = traits.links.add()
        set_cell(getattr(link, "from"), start)
        set_cell(link.to, end)
        assign(link, "cost", cost, "links")
    _set_frame(traits, grid.frame)
    return traits


def _set_frame(grid: Message, frame: Frame | None) -> None:
    if frame is not None:
        with expecting("frame", "a Frame of numbers", frame):
            grid.frame.CopyFrom(pb.Frame(**dataclasses.asdict(frame)))


def _read_frame(grid: Message) -> Frame | None:
    if not grid.HasField("frame"):
        return None
    return Frame(*(getattr(grid.frame, field.name) for field in dataclasses.fields(Frame)))


def _read_link(link: Message) -> Link:
    start = getattr(link, "from")
    return Link((start.row, start.col), (link.to.row, link.to.col), link.cost if link.HasField("cost") else 1)


def assemble(bands: Iterable[Message]) -> Grid:
    """Joins the messages of GetGrid."""
    grid: Any = None
    for band in bands:
        part = band.grid
        if band.first_row == 0:
            outline = Outline.of_band(band)
            grid = Grid(
                np.empty(outline.shape, np.float64 if outline.has_weights else np.uint8),
                heights=np.empty(outline.shape) if part.heights else None,
                layout=_LAYOUTS.get(part.layout, "square"),
                wrap=_WRAPS[part.wrap_rows, part.wrap_cols],
                links=map(_read_link, part.links),
                frame=outline.frame,
            )
        rows = slice(band.first_row, band.first_row + part.height)
        values = _wire.read_doubles(part.weights) if part.weights else np.frombuffer(part.cells, np.uint8)
        grid.values[rows] = values.reshape(-1, part.width) if values.size else 1
        if part.heights:
            grid.heights[rows] = _wire.read_doubles(part.heights).reshape(-1, part.width)
    assert isinstance(grid, Grid), "a grid has at least one band"
    return grid
