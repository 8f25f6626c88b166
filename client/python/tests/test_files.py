"""Map files, and metres."""

import dataclasses
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import gridpath
from gridpath._programs import path_of

ASC = "ncols 2\nnrows 1\nxllcorner {}\nyllcorner {}\ncellsize {}\n{}\n"


def write(folder: Path, name: str, content: str) -> Path:
    (folder / name).write_text(content)
    return folder / name


@pytest.fixture
def office(tmp_path: Path) -> Path:
    """Is 4 m by 3 m and turned, with a door of 0.5 m in a wall down its middle."""
    pixels = np.full((30, 40), 254, np.uint8)
    pixels[:5, 20] = pixels[10:, 20] = 0
    (tmp_path / "office.pgm").write_bytes(b"P5 40 30 255\n" + pixels.tobytes())
    keys = "image: office.pgm\nresolution: 0.1\norigin: [-1, -2, 0.3]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    return write(tmp_path, "office.yaml", keys)


def test_marks_are_the_default_ends(tmp_path: Path) -> None:
    grid = gridpath.load(write(tmp_path, "4x4", "S~G\n"), legend={"~": 3})
    assert (grid.values.tolist(), grid.starts, grid.goals) == ([[1, 3, 1]], [(0, 0)], [(0, 2)])
    assert gridpath.solve(grid).cost == 4


def test_a_raster_of_many_bands(tmp_path: Path) -> None:
    weights = np.random.default_rng(0).uniform(1, 2, (700, 500))
    np.save(tmp_path / "weights.npy", weights)
    grid = gridpath.load(tmp_path / "weights.npy", heights=tmp_path / "weights.npy")
    np.testing.assert_array_equal([grid.values, np.asarray(grid.heights)], [weights, weights])


def test_advice_is_in_python(tmp_path: Path) -> None:
    mask = write(tmp_path, "mask.csv", "0,1\n0,0\n")
    with pytest.raises(ValueError, match="Give wall=0 or wall=1"):
        gridpath.load(mask)
    assert gridpath.load(mask, wall=1).values.tolist() == [[1, 0], [1, 1]]
    with pytest.raises(ValueError, match=r'legend=\{"~": 3, "T": 0\}'):
        gridpath.load(write(tmp_path, "odd.txt", "..?\n...\n"))
    with pytest.raises(FileNotFoundError):
        gridpath.load(tmp_path / "missing")


def test_metres_agree_with_the_command(office: Path) -> None:
    flags = ["--metres", "--from=-0.8,-1", "--to=2,0", "--radius=0.2", "--margin=0.3", "--start-heading=100deg"]
    command = [path_of("gridpath"), "solve", str(office), *flags, "--turn-cost=0.05", "--algorithm=a-star", "--json"]
    expected = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    grid = gridpath.load(office)
    forms: list[gridpath.Grid | gridpath.Map] = [grid, gridpath.put_map("office", grid)]
    for form in forms:
        result = gridpath.solve(
            form,
            (-0.8, -1),
            (2, 0),
            metres=True,
            radius=0.2,
            margin=0.3,
            start_heading=100,
            turn_cost=0.05,
            algorithm="a-star",
        )
        assert result.cost == pytest.approx(expected["cost"])
        np.testing.assert_allclose(result.points, [(point["x"], point["y"]) for point in expected["points"]])


def test_a_radius_on_a_map_in_metres_needs_its_unit(office: Path) -> None:
    grid = gridpath.load(office)
    forms: list[gridpath.Grid | gridpath.StoredGrid] = [grid, gridpath.put_grid(grid)]
    for form in forms:
        with pytest.raises(ValueError, match=r"^radius: could be metres or cells"):
            gridpath.solve(form, (15, 10), (15, 30), radius=0.3)
        assert gridpath.solve(form, (15, 10), (15, 30), radius=0.3, metres=False)
        assert gridpath.solve(form, (-0.8, -1), (2, 0), radius=0.3, metres=True).outcome == "unreachable"
    with pytest.raises(ValueError, match=r"^goal: \(9, 9\) is off the map"):
        gridpath.solve(grid, (-0.8, -1), (9, 9), metres=True)


def test_degrees_are_not_metres(tmp_path: Path) -> None:
    path = write(tmp_path, "cost.asc", ASC.format(10, 50, 0.01, "1.5 2.5"))
    with pytest.warns(UserWarning, match="look like degrees"):
        grid = gridpath.load(path)
    with pytest.raises(ValueError, match=r"^metres: .* look like degrees"):
        gridpath.field(grid, (10.005, 50.005), metres=True)
    costs = gridpath.field(gridpath.load(path, assume_metres=True), (10.005, 50.005), metres=True)
    assert costs.tolist() == [[0, pytest.approx(0.025)]]


def test_a_loaded_grid_can_be_changed(tmp_path: Path) -> None:
    grid = gridpath.load(write(tmp_path, "ring.txt", "S..G\n"))
    grid.values[0, 1] = 0
    assert not gridpath.solve(grid)
    assert gridpath.solve(dataclasses.replace(grid, links=[gridpath.Link((0, 0), (0, 3))]))
