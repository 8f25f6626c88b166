"""Reads map files through the Go program."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Literal

from . import _programs, _wire
from ._api import pb
from ._bands import assemble
from ._convert import expecting
from ._grid import Grid
from ._settings import FilePath

Labels = Literal["none", "header", "index", "both"]


def load(
    path: FilePath,
    *,
    format: Literal["text", "table", "json", "movingai", "image", "ros", "tiled", "asc", "geotiff", "npy"]
    | None = None,
    legend: Mapping[str, int] | Mapping[int, int] | None = None,
    wall: int | None = None,
    zero: Literal["wall", "free"] | None = None,
    labels: Labels | None = None,
    empty: Literal["wall", "ignore"] | int | None = None,
    invert: bool = False,
    unknown: Literal["wall", "free"] | int | None = None,
    wall_layer: str | Sequence[str] = (),
    floor_layer: str | Sequence[str] = (),
    heights: FilePath | None = None,
    heights_labels: Labels | None = None,
    assume_metres: bool = False,
) -> Grid:
    """Reads a map in any format of docs/maps.md, with its frame and its marks.

    The options are the command's flags of the same names. They say what a file leaves
    unsaid, and an error names the one that is needed.
    """
    with expecting("legend", "a dict from symbols to whole numbers", legend):
        symbols = json.dumps({str(symbol): int(value) for symbol, value in legend.items()}) if legend else None
    values = {
        "format": format,
        "legend": symbols,
        "wall": wall,
        "zero": zero,
        "labels": labels,
        "empty": empty,
        "invert": True if invert else None,
        "unknown": unknown,
        "heights": None if heights is None else _existing(heights),
        "heights-labels": heights_labels,
        "assume-metres": True if assume_metres else None,
    }
    flags = [f"--{flag}={value}" for flag, value in values.items() if value is not None]
    for flag, layers in ("wall-layer", wall_layer), ("floor-layer", floor_layer):
        flags += [f"--{flag}={layer}" for layer in ([layers] if isinstance(layers, str) else layers)]
    messages = map(bytes, _wire.split_delimited(_programs.pipe("path", ["read", *flags, _existing(path)])))
    marks = pb.SolveMatrixRequest.FromString(next(messages))
    grid = assemble(map(pb.GetGridResponse.FromString, messages))
    grid.starts, grid.goals = ([(cell.row, cell.col) for cell in cells] for cells in (marks.sources, marks.targets))
    return grid


def _existing(path: FilePath) -> str:
    """An absolute path cannot be taken for a flag, an id or a name."""
    os.stat(path)
    return os.path.join(os.getcwd(), path)
