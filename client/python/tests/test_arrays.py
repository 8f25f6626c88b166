"""Arrays of any type, size, order and stride go in and come out."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from conftest import Serve
from numpy.typing import NDArray

import gridpath
from gridpath import _private

VALUES = np.array([[1, 2, 0, 4], [5, 1, 1, 1], [1, 0, 7, 1]])
COSTS = [[0, 2, np.inf, 9], [5, 3, 4, 5], [6, np.inf, 11, 6]]
WEIGHTS = np.where(VALUES == 0, np.inf, VALUES)


def large(seed: int = 0) -> NDArray[np.float64]:
    """Is over the limit of one message."""
    return np.random.default_rng(seed).uniform(1, 2, (1500, 1800))


@pytest.mark.parametrize(
    "grid",
    [
        *(VALUES.astype(dtype) for dtype in ("u1", "i1", ">i2", "u8", "i8")),
        *(WEIGHTS.astype(dtype) for dtype in ("f2", "f4", ">f8", "longdouble")),
        np.where(VALUES == 0, np.nan, VALUES),
        np.ma.masked_array(np.where(VALUES == 0, -9999, VALUES), VALUES == 0),
        np.ma.masked_array(VALUES * 1.0, VALUES == 0),
        np.asfortranarray(WEIGHTS),
        np.repeat(WEIGHTS[::-1], 2, axis=1)[::-1, ::2],
        VALUES.tolist(),
        gridpath.Grid([".2#4", "5...", ".#7."], legend={digit: int(digit) for digit in "2457"}),
    ],
)
def test_every_form_gives_the_same_field(grid: Any) -> None:
    np.testing.assert_array_equal(gridpath.field(grid, (0, 0)), COSTS)


def test_zero_is_a_wall_unless_it_is_a_float() -> None:
    rows: list[list[Any]] = [[True, False, True], [1, 0, 1], [1, 0, 1000], [1.0, 0.0, 1.0]]
    assert [gridpath.solve([row], (0, 0), (0, 2)).cost for row in rows] == [np.inf, np.inf, np.inf, 1]


def test_whole_numbers_past_a_byte_are_weights() -> None:
    assert gridpath.solve([[1, 256, 1000]], (0, 0), (0, 2)).cost == 1256


@pytest.mark.parametrize("odd", [0, 1.5, 255, 256, 257, np.nan, np.inf])
def test_whole_floats_mean_the_same_however_they_are_sent(odd: float) -> None:
    weights = np.ones((300, 300))
    weights[-1, -1] = odd
    assert gridpath.solve(weights, (299, 298), (299, 299)).cost == (np.inf if np.isnan(odd) else odd)


@pytest.mark.parametrize("dtype", ["?", "i4", "f2", "f4", ">f8"])
def test_the_private_server_gets_what_a_shared_one_does(serve: Serve, dtype: str) -> None:
    values = (large()[:900, :500] * 200 - 190).astype(dtype)
    grid = gridpath.Grid(np.ma.masked_array(values, large(1)[:900, :500] > 1.9).T, heights=values.T, wrap="rows")
    with gridpath.Client(serve().address) as shared:
        expected = shared.field(grid, [(0, 0), (9, 9)], cost_up=1)
    assert np.isfinite(expected).mean() > 0.5
    np.testing.assert_allclose(gridpath.field(grid, [(0, 0), (9, 9)], cost_up=1), expected, rtol=1e-9)
    assert set(os.listdir(_private.server().folder)) <= {"socket", "token"}


def test_a_long_path_has_every_cell() -> None:
    path = gridpath.solve(np.ones((2, 40_000), bool), (0, 39_999), (0, 0)).path
    np.testing.assert_array_equal(path, [(0, col) for col in reversed(range(40_000))])


def test_a_large_array_is_answered_as_it_is_now_and_not_kept(serve: Serve) -> None:
    weights = large()
    for client in gridpath.Client(), gridpath.Client(serve().address):
        with client:
            before = [stored.id for stored in client.list_grids()]
            for weight in 0.25, 0.5:
                weights[-1, -1] = weight
                assert client.solve(weights, (1499, 1798), (1499, 1799)).cost == weight
            assert [stored.id for stored in client.list_grids()] == before


def test_a_large_array_leaves_a_stored_copy_alone(serve: Serve) -> None:
    weights = large()
    with gridpath.Client(serve().address) as client:
        stored = client.put_grid(weights)
        np.testing.assert_array_equal(client.field(weights, (0, 0)), stored.field((0, 0)))
        np.testing.assert_array_equal(client.put_map("large", weights).get().values, weights)
        assert [each.id for each in client.list_grids()] == [stored.id]


def test_a_large_map_of_bytes_and_heights_is_stored_exactly(serve: Serve) -> None:
    grid = gridpath.Grid(large() < 1.9, heights=large(1))
    with gridpath.Client(serve().address) as client:
        first, again = (client.put_map("large", grid, request_id="once") for _ in range(2))
        copy = again.get()
        assert (first.revision, client.list_grids()) == (again.revision, [])
    np.testing.assert_array_equal(copy.values, grid.values)
    np.testing.assert_array_equal(copy.heights, grid.heights)


@pytest.mark.parametrize("ask", [lambda c, grid: c.field(grid, (0, 0)), lambda c, grid: c.put_grid(grid)])
def test_a_fault_in_a_large_array_has_its_row(serve: Serve, ask: Callable[..., object]) -> None:
    weights = large()
    weights[1400, 7] = -1
    for client in gridpath.Client(), gridpath.Client(serve().address):
        with client, pytest.raises(ValueError, match=r"^grid: is -1, in row 1400 and column 7"):
            ask(client, weights)


def test_a_failed_question_leaves_no_grid(serve: Serve) -> None:
    with gridpath.Client(serve().address) as client:
        with pytest.raises(ValueError, match=r"^goal"):
            client.solve(large(), (0, 0), (9000, 0))
        assert client.list_grids() == []


def test_a_batch_and_a_matrix_may_pass_the_limits_of_a_call() -> None:
    line = np.ones((1, 600), bool)
    cells = np.argwhere(line)
    np.testing.assert_array_equal(gridpath.matrix(line, cells), abs(cells[:, 1, None] - cells[:, 1]))

    queries = np.zeros((100_003, 4), int)
    queries[:, 3] = np.arange(len(queries)) % 7
    assert [result.cost for result in gridpath.batch(line, queries, path_format="none")] == queries[:, 3].tolist()
    queries[-1, 0] = -5
    with pytest.raises(ValueError, match=r"^queries\[100002\]\.start: row -5"):
        list(gridpath.batch(line, queries, path_format="none"))
