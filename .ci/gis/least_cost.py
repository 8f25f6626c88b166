"""Compares gridpath's field with MCP_Geometric's at every cell of each raster named."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from command import gridpath, middle_open_cell, read
from skimage.graph import MCP_Geometric

RULES = ["--moves", "octile", "--corners", "any", "--charge", "mean"]


def compare(path: Path, scratch: Path) -> None:
    costs, reading = read(path), ["--zero", "free"]
    if costs.min() < 0:  # scikit-image takes a negative for a wall, and gridpath has to be told
        costs[costs < 0] = np.inf
        path = scratch / f"{path.stem}.npy"
        np.save(path, costs)
    if set(np.unique(costs)) == {0, 1}:  # free ground would make nearly every cost 0
        costs[costs == 0], reading = 9, ["--legend", "0=9"]
    row, col = middle_open_cell(costs)
    want, _ = MCP_Geometric(costs).find_costs([(row, col)])
    gridpath("field", path, *reading, *RULES, "--from", f"{row},{col}", "--out", scratch / "field.npy")
    np.testing.assert_allclose(np.load(scratch / "field.npy"), want, rtol=1e-9, err_msg=path.name)
    print(f"{path.stem}: {np.isfinite(want).sum()} costs match, up to {want[np.isfinite(want)].max():g}")


with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:]:
        compare(Path(name), Path(folder))
