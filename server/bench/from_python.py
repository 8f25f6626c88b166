"""Times the Python package against other libraries, by the wall clock, and checks that the costs agree.

Each call is given a NumPy array, so gridpath's time includes sending it. "Stored" is by id, after put_grid.
"""

import argparse
import functools
import math
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import gridpath
import numpy as np
import pyastar2d  # type: ignore[import-untyped]
import tcod.path
from numpy.typing import NDArray
from skimage.filters import gaussian
from skimage.graph import MCP_Geometric

Cell = tuple[int, int]
Weights = NDArray[np.float32]
Ends = list[tuple[Cell, Cell]]

KING = gridpath.Rules(moves="king", corners="any")
GIS = gridpath.Rules(moves="octile", corners="any", charge="mean")
SMALL_SIDE = 64


def noise(side: int, random: np.random.Generator) -> Weights:
    return random.uniform(1, 10, (side, side)).astype(np.float32)


def hills(side: int, random: np.random.Generator) -> Weights:
    smooth = gaussian(random.random((side, side)), sigma=min(20, side / 16))  # type: ignore[no-untyped-call]
    return np.asarray(1 + 9 * (smooth - smooth.min()) / np.ptp(smooth), np.float32)


def classes(side: int, random: np.random.Generator) -> Weights:
    return np.round(hills(side, random))


def rubble(side: int, random: np.random.Generator) -> Weights:
    return np.where(random.random((side, side)) < 0.3, np.inf, 1).astype(np.float32)


def rooms(side: int, random: np.random.Generator) -> Weights:
    weights = np.ones((side, side), np.float32)
    walls = range(15, side - 1, 16)
    weights[walls, :] = weights[:, walls] = np.inf
    for wall in walls:
        for face in weights, weights.T:
            face[wall, np.minimum(np.arange(0, side, 16) + random.integers(15, size=-(-side // 16)), side - 1)] = 1
    return weights


def timed(call: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    """Gives the least seconds of some calls, and the answer."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        answer = call()
        seconds.append(time.perf_counter() - began)
    return min(seconds), answer


def cost_along(weights: Weights, path: NDArray[np.intp] | None) -> float:
    if path is None or len(path) == 0:
        return math.inf
    return float(weights[tuple(np.transpose(path[1:]))].sum(dtype=np.float64))


def by_gridpath(grid: Weights | gridpath.StoredGrid, ends: Ends) -> list[Any]:
    return [gridpath.solve(grid, start, goal, **KING).path for start, goal in ends]


def by_pyastar2d(weights: Weights, ends: Ends) -> list[Any]:
    return [pyastar2d.astar_path(weights, start, goal, allow_diagonal=True) for start, goal in ends]


def by_tcod(costs: NDArray[np.int32], ends: Ends) -> list[Any]:
    graph, paths = tcod.path.SimpleGraph(cost=costs, cardinal=1, diagonal=1), []
    for start, goal in ends:
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(start)
        paths.append(finder.path_to(goal))
    return paths


def time_routes(weights: Weights, ends: Ends, repeats: int) -> dict[str, float]:
    stored = gridpath.put_grid(weights)
    contenders = {
        "gridpath": functools.partial(by_gridpath, weights),
        "stored": functools.partial(by_gridpath, stored),
        "peer": functools.partial(by_pyastar2d, weights),
    }
    if np.array_equal(weights, np.round(weights)):  # python-tcod's costs are whole numbers
        contenders["tcod"] = functools.partial(by_tcod, np.nan_to_num(weights, posinf=0).astype(np.int32))
    seconds, costs = {}, {}
    for name, contender in contenders.items():
        total, paths = timed(functools.partial(contender, ends), repeats)
        seconds[name], costs[name] = total / len(ends), [cost_along(weights, path) for path in paths]
        np.testing.assert_allclose(costs[name], costs["gridpath"], rtol=1e-4, err_msg=name)  # pyastar2d sums float32s
    stored.delete()
    return seconds


def time_field(weights: NDArray[np.float64], origin: Cell, repeats: int) -> dict[str, float]:
    stored = gridpath.put_grid(weights)
    ours, costs = timed(lambda: gridpath.field(weights, origin, **GIS), repeats)
    by_id, _ = timed(lambda: stored.field(origin, **GIS), repeats)
    theirs, (expected, _) = timed(lambda: MCP_Geometric(weights).find_costs([origin]), repeats)
    stored.delete()
    np.testing.assert_allclose(costs, expected, rtol=1e-9)
    return {"gridpath": ours, "stored": by_id, "peer": theirs}


def measure(
    side: int, weights: Weights, random: np.random.Generator, repeats: int
) -> Iterator[tuple[str, dict[str, float]]]:
    middle = (side // 2, side // 2)
    around = weights[middle[0], middle[1] - 2 : middle[1] + 2]
    around[np.isinf(around)] = 1  # Or the origin could be walled in.
    yield "field", time_field(weights.astype(np.float64), middle, repeats)
    reachable = gridpath.reach(weights, middle, **KING).cells
    first, last = reachable[reachable.sum(axis=1).argmin()], reachable[reachable.sum(axis=1).argmax()]
    yield "route across", time_routes(weights, [(tuple(first), tuple(last))], repeats)
    pairs = random.choice(reachable, (4 if side > SMALL_SIDE else 50, 2))
    yield "random route", time_routes(weights, [(tuple(start), tuple(goal)) for start, goal in pairs], repeats)


def summarise(runs: list[dict[str, float]]) -> Iterator[str]:
    """Gives each contender's median over the seeds, and then the range of the ratio."""
    for who in "gridpath", "stored", "peer", "tcod":
        if who in runs[0]:
            milliseconds = 1e3 * statistics.median(run[who] for run in runs)
            yield f"{milliseconds:,.{0 if milliseconds >= 10 else 2}f}"
        else:
            yield ""
    ratios = [run["peer"] / run["gridpath"] for run in runs]
    yield f"{min(ratios):.2g} to {max(ratios):.2g}"


def main() -> None:
    kinds = {kind.__name__: kind for kind in (noise, hills, classes, rubble, rooms)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=2000)
    parser.add_argument("--maps", choices=kinds, nargs="+", default=list(kinds))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=2, help="take the least time of so many")
    args = parser.parse_args()
    gridpath.limits()  # starts the server
    print("| Question | Map | gridpath, ms | Stored | Peer | python-tcod | Peer ÷ gridpath |\n" + "|---" * 7 + "|")
    for side, name in [*((args.side, name) for name in args.maps), (SMALL_SIDE, "classes")]:
        rows: dict[str, list[dict[str, float]]] = {}
        for random in map(np.random.default_rng, range(args.seeds)):
            for question, seconds in measure(side, kinds[name](side, random), random, args.repeats):
                rows.setdefault(question, []).append(seconds)
        for question, runs in rows.items():
            print(f"| {question} | {name}, {side}² | {' | '.join(summarise(runs))} |", flush=True)


if __name__ == "__main__":
    main()
