"""What the checks share: running gridpath, and GDAL's reading of a raster."""

import subprocess
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray

Cells = NDArray[np.float64]


def gridpath(*args: object, fails: bool = False) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(["gridpath", *map(str, args)], capture_output=True, text=True, check=False)
    assert done.returncode == (2 if fails else 0), (args, done.returncode, done.stderr)
    return done


def read(path: Path) -> Cells:
    """Returns a raster's numbers, with infinity for no-data."""
    with rasterio.Env(AAIGRID_DATATYPE="Float64"), rasterio.open(path) as file:
        cells: Cells = file.read(1, masked=True).astype(float).filled(np.inf)
    return cells


def middle_open_cell(cells: Cells) -> tuple[int, int]:
    open_cells = np.argwhere(np.isfinite(cells))
    row, col = open_cells[len(open_cells) // 2]
    return int(row), int(col)
