"""Stored grids, and maps that change."""

from typing import Any

import numpy as np
import pytest
from conftest import Serve

import gridpath


def test_a_stored_grid_comes_back_whole() -> None:
    traits: dict[str, Any] = {
        "layout": "hex-even-cols",
        "wrap": "rows",
        "links": [((0, 0), (3, 1), 2.5)],
        "frame": gridpath.Frame(0.5, 1, 2, 3, "EPSG:32633"),
    }
    values = np.arange(8.0).reshape(4, 2)
    stored = gridpath.put_grid(gridpath.Grid(values, heights=-values, **traits))
    copy = gridpath.open_grid(stored.id).get()
    np.testing.assert_array_equal([copy.values, np.asarray(copy.heights)], [values, -values])
    assert {name: getattr(copy, name) for name in traits} == traits
    assert (stored.id, (4, 2)) in [(each.id, each.shape) for each in gridpath.list_grids()]
    stored.delete()
    with pytest.raises(gridpath.NotFoundError):
        stored.field((0, 0))


@pytest.mark.parametrize("dtype", [np.uint8, np.float64])
@pytest.mark.parametrize(
    ("index", "values"),
    [
        ((1, 2), 0),
        ((-1, -2), 255),
        (2, [1, 2, 3, 4, 5]),
        (np.s_[1:3, 3:], [[2, 3], [4, 5]]),
        (np.s_[:, 1], [6, 7, 8, 9]),
        (np.s_[-2:99, :-3], 7),
        (np.s_[::2, ::-3], 7),
        (np.s_[2:2], 7),
        (..., 3),
        (([0, 3], [4, 1]), [8, 9]),
        (np.eye(4, 5, dtype=bool), 0),
    ],
)
def test_a_map_is_indexed_as_an_array_is(dtype: Any, index: Any, values: Any) -> None:
    array = np.ones((4, 5), dtype)
    keep = gridpath.put_map("indexed", array)
    keep[index] = array[index] = values
    np.testing.assert_array_equal(keep.get().values, array)


@pytest.mark.parametrize("dtype", [bool, float])
@pytest.mark.parametrize("wall", [False, np.inf, np.nan])
def test_walls_are_the_same_on_any_map(dtype: Any, wall: float) -> None:
    keep = gridpath.put_map("walled", np.ones((1, 3), dtype))
    keep[0, 1] = wall
    assert keep.solve((0, 0), (0, 2)).outcome == "unreachable"


def test_revisions() -> None:
    keep = gridpath.put_map("keep", np.ones((4, 4), bool), if_revision=0)
    seen = keep.solve((0, 0), (0, 3)).revision
    edited = keep.edit({(0, 1): 0}, if_revision=seen, request_id="tower")
    assert keep.edit({(0, 1): 0}, if_revision=seen, request_id="tower") == edited == gridpath.open_map("keep").revision
    with pytest.raises(gridpath.ConflictError):
        keep.edit({(0, 2): 0}, if_revision=seen)
    assert gridpath.put_map("copy", keep).solve((0, 0), (0, 3)).cost == 5
    keep.delete()
    assert "keep" not in [each.name for each in gridpath.list_maps()]
    with pytest.raises(LookupError):
        gridpath.open_map("keep")


def test_a_prepared_map_follows_its_edits() -> None:
    values = np.random.default_rng(0).integers(1, 9, (64, 64))
    hills = gridpath.put_map("hills", values)
    shares: list[float] = []
    assert hills.prepare(moves="octile", progress=shares.append).kind
    assert shares[-1] == 1
    hills[30, 1:] = values[30, 1:] = 0
    expected = gridpath.solve(values, (0, 63), (63, 63), moves="octile").cost
    assert hills.solve((0, 63), (63, 63), moves="octile").cost == pytest.approx(expected)


def test_a_map_is_asked_about_on_its_own_server(serve: Serve) -> None:
    gridpath.put_map("twin", [[1, 2]])
    with gridpath.Client(serve().address) as client:
        remote = client.put_map("twin", [[1, 9]])
        assert gridpath.solve(remote, (0, 0), (0, 1)).cost == 9
        assert gridpath.put_map("fetched", remote).solve((0, 0), (0, 1)).cost == 9


def test_limits() -> None:
    limits = gridpath.limits()
    assert (limits["max_grid_side"], limits["delete_lag"]) == (65_536, 10)
