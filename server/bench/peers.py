"""Times one Python library on a workload given as JSON on standard input.

Prints the costs and the CPU time of the queries alone, or {} if the library
cannot express the rules.
"""

import base64
import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import tcod.path
from numpy.typing import NDArray
from skimage.graph import MCP

Cell = tuple[int, int]
Solve = Callable[[Cell, Cell], float]

# python-tcod's costs are whole numbers, and the ratio of these is √2 to 8 digits.
STRAIGHT, DIAGONAL = 5741, 8119


@dataclass
class Workload:
    kind: str
    cells: NDArray[np.uint8]
    moves: list[Cell]
    step_cost: int
    turn_cost: int


def tcod_on_cells(work: Workload) -> Solve:
    graph = tcod.path.CustomGraph(work.cells.shape)
    framed = np.pad(work.cells != 0, 1)
    height, width = work.cells.shape
    for d_row, d_col in work.moves:
        if work.kind == "octile" and d_row and d_col:
            rows, cols = slice(1 + d_row, 1 + d_row + height), slice(1 + d_col, 1 + d_col + width)
            sides_open = framed[rows, 1:-1] & framed[1:-1, cols]
            graph.add_edge((d_row, d_col), DIAGONAL, cost=work.cells, condition=sides_open)
        else:
            graph.add_edge((d_row, d_col), STRAIGHT, cost=work.cells)
    # The heuristic is a price for each straight and each diagonal cell.
    straight, diagonal = {
        "octile": (STRAIGHT, DIAGONAL),
        "orthogonal": (STRAIGHT, 2 * STRAIGHT),
        "death-knight": (STRAIGHT // 2, STRAIGHT // 2),
    }[work.kind]
    graph.set_heuristic(cardinal=straight, diagonal=diagonal)

    def solve(start: Cell, goal: Cell) -> float:
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(start)
        finder.resolve(goal)
        return int(finder.distance[goal]) / STRAIGHT

    return solve


def tcod_on_axes(work: Workload) -> Solve:
    """Layer 0 moves along rows, 1 along columns, and 2 is where paths end."""
    cost = np.stack([work.cells] * 3)
    graph = tcod.path.CustomGraph(cost.shape)
    layer = np.indices(cost.shape)[0]
    for d_row, d_col in work.moves:
        graph.add_edge((0, d_row, d_col), work.step_cost, cost=cost, condition=layer == abs(d_row))
    graph.add_edge((1, 0, 0), work.turn_cost, cost=cost, condition=layer == 0)
    graph.add_edge((-1, 0, 0), work.turn_cost, cost=cost, condition=layer == 1)
    for axis in (0, 1):  # an edge cannot be free, so ending costs 1
        graph.add_edge((2 - axis, 0, 0), 1, cost=cost, condition=layer == axis)
    graph.set_heuristic(cardinal=work.step_cost, diagonal=2 * work.step_cost)

    def solve(start: Cell, goal: Cell) -> float:
        finder = tcod.path.Pathfinder(graph)
        for axis in (0, 1):
            finder.add_root((axis, *start))
        finder.resolve((2, *goal))
        return int(finder.distance[(2, *goal)]) - 1

    return solve


def python_tcod(work: Workload) -> Solve | None:
    if work.kind == "robot":
        return None  # its turns would need a layer for each heading, which is not written here
    return tcod_on_axes(work) if work.turn_cost else tcod_on_cells(work)


def scikit_image(work: Workload) -> Solve | None:
    if work.kind not in ("orthogonal", "death-knight"):
        return None  # it has no turns, and its diagonals always cut corners
    weights = np.where(work.cells == 0, np.inf, work.cells)
    search = MCP(weights, offsets=work.moves)

    def solve(start: Cell, goal: Cell) -> float:
        costs, _ = search.find_costs([start], [goal])
        return float(costs[goal] - weights[start])

    return solve


def main() -> None:
    asked = json.load(sys.stdin)
    cells = np.frombuffer(base64.b64decode(asked["cells"]), np.uint8).reshape(asked["height"], asked["width"])
    moves = [(d_row, d_col) for d_row, d_col in asked["moves"]]
    work = Workload(asked["kind"], cells, moves, asked["stepCost"], asked["turnCost"])
    solve = {"python-tcod": python_tcod, "scikit-image": scikit_image}[sys.argv[1]](work)
    if solve is None:
        print("{}")
        return
    ends = [[(q[end]["Row"], q[end]["Col"]) for end in ("Start", "Goal")] for q in asked["queries"]]
    began = time.process_time()
    costs = [solve(start, goal) for start, goal in ends]
    json.dump({"costs": costs, "seconds": time.process_time() - began}, sys.stdout)


if __name__ == "__main__":
    main()
