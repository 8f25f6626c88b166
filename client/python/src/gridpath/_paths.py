"""The questions whose answers are paths: solve, trace and batch."""

from collections.abc import Generator, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from . import _requests, _wire
from ._api import Message, pb
from ._arguments import Place, Places, Query, SolveOptions
from ._convert import assign, expecting
from ._errors import InvalidArgumentError, renumbered
from ._grid import Grid
from ._pictures import Scene
from ._problem import Problem
from ._results import Expansion, Result, read_expansion, read_offsets
from ._session import Session
from ._stored import GridLike


def solve(
    session: Session,
    /,
    grid: GridLike,
    start: Place | None = None,
    goal: Places | None = None,
    **options: Unpack[SolveOptions],
) -> Result:
    """Finds a cheapest path from `start` to `goal`, or to the cheapest of several goals.

    An end that is left out is the one that a loaded file marks. If there is no path, the
    result is false and its cost is inf. SolveOptions lists the options.
    """
    problem = Problem(session, grid, options, SolveOptions)
    request = _fill(pb.SolveRequest(), problem, start, goal)
    with problem.sending(request) as encode:
        return _result(session.call("Solve", encode(request)).result, problem, request.query)


def trace(
    session: Session,
    /,
    grid: GridLike,
    start: Place | None = None,
    goal: Places | None = None,
    *,
    batch_size: int = 0,
    **options: Unpack[SolveOptions],
) -> Generator[list[Expansion], None, Result | None]:
    """Iterates over every expansion of a search as it runs, in cells. After the last, `result` is solve's.

    A slow loop slows the search, and closing or dropping the iterator stops it.
    """
    problem = Problem(session, grid, options, SolveOptions)
    request = _fill(pb.TraceRequest(), problem, start, goal)
    assign(request, "batch_size", batch_size, "batch_size")
    with problem.sending(request) as encode, session.stream("Trace", encode(request)) as events:
        offsets, result = read_offsets(next(events).started.moves), None
        for event in events:
            if event.HasField("result"):
                result = _result(event.result, problem, request.query)
            else:
                yield [read_expansion(expansion, offsets) for expansion in event.batch.expansions]
    return result


def batch(
    session: Session,
    /,
    grid: GridLike,
    queries: Iterable[Query | tuple[Place, Places]] | NDArray[Any],
    **options: Unpack[SolveOptions],
) -> Generator[list[Result], None, None]:
    """Answers any number of queries on all cores, and iterates over the results in their order.

    A query is (start, goal) or a Query. An array of them has the shape (n, 2, 2) or (n, 4).
    """
    problem = Problem(session, grid, options, SolveOptions)
    with expecting("queries", "a list of (start, goal)", queries):
        listed = queries if isinstance(queries, np.ndarray) else list(queries)
    size = session.limits().max_batch_queries
    requests = {
        first: _batch_request(problem, listed[first : first + size], first) for first in range(0, len(listed), size)
    }
    if not requests:
        return
    place, scene = problem.units.placer(), problem.scene()
    with problem.sending(*requests.values()) as encode:
        for first, request in requests.items():
            try:
                with session.stream("SolveBatch", encode(request)) as responses:
                    for response in responses:
                        yield [
                            Result(result, place, partial(_draw_answer, scene, request, i, result))
                            for i, result in enumerate(response.results, response.first_index)
                        ]
            except InvalidArgumentError as error:
                raise renumbered(error, queries=first) from None


def _draw_answer(scene: Scene, request: Message, index: int, result: Message) -> bytes:
    return scene.draw_path(request.queries[index], result)


def _result(message: Message, problem: Problem, query: Message) -> Result:
    return Result(message, problem.units.placer(), partial(problem.scene().draw_path, query, message))


def _fill(request: Message, problem: Problem, start: Any, goal: Any) -> Message:
    _requests.set_output(request, problem.options)
    _requests.set_query_options(request.query, problem.options, problem.units)
    if start is None:
        start, *others = _marked(problem, "start")
        if others:
            raise InvalidArgumentError("start", "is required, as the grid marks several")
    _requests.set_ends(request.query, start, _marked(problem, "goal") if goal is None else goal, problem.units)
    return request


def _marked(problem: Problem, end: str) -> NDArray[np.float64]:
    if not (isinstance(problem.grid, Grid) and len(cells := getattr(problem.grid, end + "s"))):
        raise InvalidArgumentError(end, "is required, as the grid marks none")
    return problem.units.placer()(np.array(cells, np.float64))


def _batch_request(problem: Problem, queries: Any, first: int) -> Message:
    request, shared = pb.SolveBatchRequest(), pb.Query()
    _requests.set_output(request, problem.options)
    _requests.set_query_options(shared, problem.options, problem.units)
    if (pairs := _as_pairs(queries)) is not None:
        ends = problem.units.cells(pairs.reshape(-1, 2), "queries")
        _wire.add_queries(request, ends[0::2], ends[1::2], shared)
        return request
    for i, given in enumerate(queries, first):
        with expecting(f"queries[{i}]", "(start, goal) or a Query", given):
            query = given if isinstance(given, Query) else Query(*given)
        added = request.queries.add()
        try:
            _requests.set_query_options(added, problem.options | query.options, problem.units)
            _requests.set_ends(added, query.start, query.goal, problem.units)
        except InvalidArgumentError as error:
            raise InvalidArgumentError(f"queries[{i}].{error.argument}", error.problem) from None
    return request


def _as_pairs(queries: Any) -> NDArray[Any] | None:
    """Plain pairs are encoded all at once."""
    try:
        array = np.asarray(queries)
    except ValueError:  # Some have several goals.
        return None
    return array if array.dtype.kind in "iuf" and array.shape[1:] in ((2, 2), (4,)) else None
