"""Every call, rule and option reaches the server, and its answer comes back."""

import math
import pickle
from typing import Any

import numpy as np
import pytest

import gridpath
from gridpath import Grid, Move, Query

TRACK = ["..#.", "....", ".#.#", "#..."]
OPEN = np.ones((7, 7), bool)
ROW = [[1, 2, 3]]
HILL = Grid([[1, 1, 1]], heights=[[0, 5, 1]])


@pytest.mark.parametrize(
    ("grid", "start", "goal", "options", "cost"),
    [
        (TRACK, (0, 0), (3, 3), {"step_cost": 100, "turn_cost": 500}, 2100),
        ("..\n#.\n", (0, 0), (1, 1), {"moves": "king"}, 2),
        ("..\n#.\n", (0, 0), (1, 1), {"moves": "king", "corners": "one-open"}, 1),
        (OPEN, (6, 6), (0, 1), {"moves": "death-knight"}, 4),
        (OPEN, (0, 0), (3, 4), {"moves": "any-angle"}, 5),
        ([".#."], (0, 0), (0, 2), {"moves": [(0, 2, 1.5)]}, 1.5),
        ([".#."], (0, 0), (0, 2), {"moves": [Move(0, 2, clear=[(0, 1)])]}, math.inf),
        (ROW, (0, 0), (0, 2), {"charge": "mean"}, 4),
        (ROW, (0, 0), (0, 2), {"terrain": {2: 0.5}}, 3.5),
        (ROW, (0, 0), (0, 2), {"terrain": {2: math.inf}}, math.inf),
        (ROW, (0, 0), (0, 2), {"exits": {2: ["left"]}}, math.inf),
        (ROW, (0, 0), (0, 2), {"exits": {2: [(0, 1)]}, "terrain": {2: 7}}, 10),
        (OPEN, (0, 0), (1, 1), {"turn_cost_per_90": 3}, 5),
        (OPEN, (0, 0), (1, 1), {"max_angle": 0}, math.inf),
        (OPEN, (0, 0), (0, 1), {"min_run": 2}, 5),
        (ROW, (0, 0), (0, 2), {"max_run": 1}, math.inf),
        (HILL, (0, 0), (0, 2), {"cost_up": 10, "cost_down": 100}, 452),
        (HILL, (0, 0), (0, 2), {"max_up": 4}, math.inf),
        (HILL, (0, 0), (0, 2), {"max_down": 3}, math.inf),
        (OPEN, (0, 0), (3, 3), {"radius": 1.5}, math.inf),
        (OPEN, (0, 0), (3, 3), {"radius": 1.5, "snap": 2}, 4),
        (OPEN, (0, 0), (6, 6), {"size": 2}, math.inf),
        ([".."], (0, 0), (0, 1), {"margin": 1}, 1.5),
        ([".."], (0, 0), (0, 1), {"margin": 1, "margin_weight": 4}, 3),
        (OPEN, (0, 0), (0, 2), {"blocked": [(0, 1)]}, 4),
        (OPEN, (0, 0), {(0, 2), (6, 6)}, {"blocked": {(0, 1), (1, 1)}}, 6),
        (OPEN, (0, 0), (0, 2), {"occupied": np.eye(7, k=1, dtype=bool)}, math.inf),
        (OPEN, (0, 0), (0, 2), {"edits": {(0, 1): False}}, 4),
        (OPEN * 1.0, (0, 0), (0, 2), {"edits": [(np.s_[:, 1], 0)]}, 1),
        ([[1, 1000, 1]], (0, 0), (0, 2), {"edits": {(0, 1): 0}}, math.inf),
        (OPEN, (0, 0), (0, 2), {"turn_cost": 10, "start_heading": "down", "goal_heading": 90}, 22),
        (OPEN, (0, 0), (0, 2), {"max_cost": 1}, math.inf),
        (OPEN, (0, 0), (0, 2), {"max_cost": math.inf, "radius": None, "algorithm": "bfs"}, 2),
        (OPEN, np.array([0, 0]), [(6, 6), (0, 3)], {}, 3),
        (Grid(OPEN, wrap="cols"), (0, 0), (0, 6), {}, 1),
        (Grid(OPEN, layout="hex-odd-rows"), (0, 0), (2, 1), {}, 2),
        (Grid([".#."], links=[((0, 0), (0, 2), 9)]), (0, 0), (0, 2), {}, 9),
    ],
)
def test_rules(grid: Any, start: Any, goal: Any, options: Any, cost: float) -> None:
    assert gridpath.solve(grid, start, goal, **options).cost == cost


def test_a_result() -> None:
    result = gridpath.solve(["...", "##."], (0, 0), (1, 2), path_format="waypoints", draw=True)
    assert result
    assert (result.outcome, result.steps, result.turns, result.revision) == ("found", 3, 1, None)
    assert result.path.tolist() == result.points.tolist() == [[0, 0], [0, 2], [1, 2]]
    assert result.drawing.split() == ["S**", "##G"]
    assert result.stats.engine
    assert pickle.loads(pickle.dumps(result)).path.tolist() == result.path.tolist()


def test_no_path_is_a_result() -> None:
    missed = gridpath.solve(["..#."], (0, 0), (0, 3))
    assert (bool(missed), missed.outcome, missed.cost, missed.path.shape) == (False, "unreachable", math.inf, (0, 2))
    near = gridpath.solve(["..#."], (0, 0), (0, 3), closest=True)
    assert (bool(near), near.partial, near.cost) == (False, True, 1)
    assert gridpath.solve(OPEN, (0, 0), (3, 3), radius=1.5).no_room


def test_lines() -> None:
    assert gridpath.solve(OPEN, (0, 0), (2, 5), smooth=True).points.tolist() == [[0, 0], [2, 5]]
    bent = gridpath.solve([".#.", "..."], (0, 0), (0, 2), moves="any-angle")
    assert bent.points.tolist() == [[0, 0], [0.5, 0.5], [0.5, 1.5], [0, 2]]


def test_trace() -> None:
    trace = gridpath.trace(Grid(["..#."], links=[((0, 1), (0, 3))]), (0, 0), (0, 3), batch_size=1)
    steps = list(trace)
    assert [(e.step, e.cell, e.move, e.link) for e in steps] == [
        (1, (0, 0), None, None),
        (2, (0, 1), (0, 1), None),
        (3, (0, 3), None, 0),
    ]
    assert [found.cell for found in steps[0].discovered] == [(0, 1)]
    assert trace.result
    assert trace.result.cost == 2


def test_batch() -> None:
    queries: list[Any] = [((0, 0), (0, 5)), ((0, 0), [(6, 6), (0, 1)]), Query((0, 0), (0, 5), max_cost=9)]
    assert [result.cost for result in gridpath.batch(OPEN, iter(queries), max_cost=3)] == [math.inf, 1, 5]
    assert [result.cost for result in gridpath.batch(OPEN, queries[:1] * 2, max_cost=3, closest=True)] == [3, 3]
    assert list(gridpath.batch(OPEN, [])) == []


def test_matrix() -> None:
    assert gridpath.matrix(ROW, [(0, 0), (0, 2)], [(0, 0), (0, 1), (0, 2)], max_cost=4).tolist() == [
        [0, 2, math.inf],
        [3, 2, 0],
    ]


def test_fields() -> None:
    assert gridpath.field(ROW, (0, 0), direction="to").tolist() == [[0, 1, 3]]
    facing = gridpath.field(ROW, (0, 0), heading="up", facing=["right", (0, -1)], turn_cost=10)
    assert facing.tolist() == [[[math.inf, 12, 15], [23, 27, math.inf]][i : i + 1] for i in range(2)]


@pytest.mark.parametrize("facing", ["up", (0, 1), []])
def test_facing_is_a_list(facing: Any) -> None:
    with pytest.raises(ValueError, match=r"^facing: must be a list"):
        gridpath.field(ROW, (0, 0), facing=facing)


def test_reach() -> None:
    reach = gridpath.reach(OPEN, (3, 4), max_cost=1)
    assert (reach.corner, reach.costs.shape) == ((2, 3), (3, 3))
    assert reach.cells.tolist() == [[2, 4], [3, 3], [3, 4], [3, 5], [4, 4]]
    assert gridpath.reach(["#."], (0, 0)).cells.shape == (0, 2)


def test_following_a_flow_lowers_the_cost_by_a_step() -> None:
    flow = gridpath.flow(np.random.default_rng(0).random((150, 150)) < 0.8, [(0, 0), (75, 75)])
    assert flow.moves is not None
    moving = flow.moves >= 0
    assert moving.sum() > 10_000
    np.testing.assert_array_equal(moving, np.isfinite(flow.costs) & (flow.costs > 0))
    ahead = np.argwhere(moving) + flow.offsets[flow.moves[moving]]
    np.testing.assert_array_equal(flow.costs[tuple(ahead.T)], flow.costs[moving] - 1)


def test_pictures_show_what_was_asked() -> None:
    shown: list[Any] = [
        Grid(TRACK),
        gridpath.solve(TRACK, (0, 0), (3, 3)),
        gridpath.solve(TRACK, (0, 0), (3, 3), edits={(0, 3): 0}),
        gridpath.reach(TRACK, (0, 0)),
        gridpath.reach(TRACK, (0, 2)),
        *gridpath.batch(TRACK, [((0, 0), (1, 1)), ((0, 0), (1, 2))]),
    ]
    pictures = [each._repr_png_() for each in shown]
    assert all(picture.startswith(b"\x89PNG") for picture in pictures)
    assert len(set(pictures)) == len(shown)
    assert gridpath.put_grid(TRACK).solve((0, 0), (3, 3)).png() == pictures[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start": (9, 0)}, "start: row 9, col 0 is off the grid"),
        ({"start": (0.5, 0)}, "start: must be (row, col)"),
        ({"start": (2**32, 0)}, "start: must be (row, col)"),
        ({"start": None}, "start: is required"),
        ({"goal": [(0, 0), (0, -1)]}, "goal[1]: row 0, col -1"),
        ({"goal": []}, "goal: needs at least one"),
        ({"goal": (1, 2, 3)}, "goal: must be"),
        ({"grid": np.ones((2, 2, 3))}, "grid: must have two dimensions"),
        ({"grid": np.ones((0, 3))}, "grid: must have two dimensions"),
        ({"grid": np.ones((2, 2), complex)}, "grid: must hold"),
        ({"grid": np.broadcast_to(1.0, (60_000, 60_000))}, "grid: is 60000 wide"),
        ({"grid": [[1, 1], [1]]}, "grid: must be an array"),
        ({"grid": [[1, -1]]}, "grid: is -1, in row 0 and column 1"),
        ({"grid": ["..", ".x"]}, 'grid[1]: has "x" in column 1, which has no value; add it to legend'),
        ({"grid": "office.yaml"}, "grid: is 'office.yaml'; read a file with load()"),
        ({"grid": Grid(OPEN, links=[((0, 0), (8, 8))])}, "links[0].end: row 8"),
        ({"grid": Grid(["..", ".."], wrap="rows")}, "wrap: needs more than"),
        ({"grid": Grid(["..", ".."], heights=np.array([[0, 0], [0, np.nan]]))}, "heights: is NaN, in row 1"),
        ({"moves": "queen"}, "moves: must be one of 'orthogonal', 'octile'"),
        ({"moves": [(0, 1), (0, 0)]}, "moves[1]: goes nowhere"),
        ({"moves": []}, "moves: needs at least one"),
        ({"corners": "any"}, "corners: only applies"),
        ({"turn_cost": -1}, "turn_cost: is -1"),
        ({"turn_cost_per_90": "1"}, "turn_cost_per_90: must be a number"),
        ({"min_run": 1.5}, "min_run: must be a whole number"),
        ({"radius": 1, "size": 2}, "size: cannot be combined with radius"),
        ({"margin": -1}, "margin: is -1"),
        ({"margin_weight": 1}, "margin_weight: needs margin"),
        ({"cost_down": 1}, "cost_down: needs a grid with heights"),
        ({"exits": {1: [(5, 5)]}}, "exits: "),
        ({"terrain": {1: -2}}, "terrain: is -2"),
        ({"blocked": np.ones((2, 2), bool)}, "blocked: is a mask of shape (2, 2)"),
        ({"edits": {(7, 0): 0}}, "edits: row 7"),
        ({"edits": {(0, 0): 1.5}}, "edits: this grid has whole values"),
        ({"start_heading": "north"}, "start_heading: "),
        ({"metres": True}, "metres: the map has no frame"),
        ({"smooth": True, "moves": "knight"}, "smooth: cannot be combined with these moves or corners"),
        ({"timeout": 0}, "timeout: is 0"),
    ],
)
def test_an_error_names_the_argument(arguments: dict[str, Any], message: str) -> None:
    with pytest.raises(gridpath.InvalidArgumentError) as raised:
        gridpath.solve(**{"grid": OPEN, "start": (0, 0), "goal": (1, 1), **arguments})
    assert str(pickle.loads(pickle.dumps(raised.value))).startswith(message)
    assert message.startswith(raised.value.argument + ":")


def test_a_mistyped_keyword_gets_a_suggestion() -> None:
    with pytest.raises(TypeError, match="'agent_radius'; did you mean 'radius'"):
        gridpath.solve(OPEN, (0, 0), (1, 1), agent_radius=1)  # type: ignore[call-arg]
