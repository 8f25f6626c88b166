"""The questions whose answers are arrays of costs: matrices and fields."""

import itertools
from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from . import _requests, _wire
from ._api import Message, pb
from ._arguments import FieldOptions, Heading, Places, Rules
from ._convert import assign, expecting
from ._errors import InvalidArgumentError, renumbered
from ._problem import Problem
from ._results import Field, read_offsets
from ._session import Session
from ._stored import GridLike
from ._units import Units


def matrix(
    session: Session,
    /,
    grid: GridLike,
    sources: Places,
    targets: Places | None = None,
    *,
    max_cost: float | None = None,
    **options: Unpack[Rules],
) -> NDArray[np.float64]:
    """Gives costs[source, target], with inf where no path counts. With no targets, they are the sources."""
    problem = Problem(session, grid, options, Rules)
    starts = problem.units.cells(sources, "sources")
    ends = starts if targets is None else problem.units.cells(targets, "targets")
    costs = np.empty((len(starts), len(ends)))
    if not costs.size:
        return costs
    most = session.limits().max_matrix_entries
    width = min(len(ends), most)
    height = most // width
    requests = {}
    for row, col in itertools.product(range(0, len(starts), height), range(0, len(ends), width)):
        request = requests[row, col] = pb.SolveMatrixRequest()
        _wire.add_cells(request, "sources", starts[row : row + height])
        _wire.add_cells(request, "targets", ends[col : col + width])
        _requests.set_max_cost(request, max_cost)
    with problem.sending(*requests.values()) as encode:
        for (row, col), request in requests.items():
            try:
                response = session.call("SolveMatrix", encode(request))
            except InvalidArgumentError as error:
                raise renumbered(error, sources=row, targets=col) from None
            block = costs[row : row + height, col : col + width]
            block[:] = _wire.read_doubles(response.costs).reshape(block.shape)
    return costs


def field(
    session: Session,
    /,
    grid: GridLike,
    origins: Places,
    *,
    facing: Iterable[Heading] | None = None,
    **options: Unpack[FieldOptions],
) -> NDArray[np.float64]:
    """Gives the cost at every cell from the cheapest origin, or with direction="to", to it.

    It is inf at walls and where no path counts. `heading` is faced at the origins. With a list
    of headings in `facing`, a first axis has the field of an agent that faces each.
    """
    problem = Problem(session, grid, options, FieldOptions)
    return _solve_field(problem, pb.SolveFieldRequest(), origins, facing, "from").costs


def reach(
    session: Session,
    /,
    grid: GridLike,
    origins: Places,
    *,
    facing: Iterable[Heading] | None = None,
    **options: Unpack[FieldOptions],
) -> Field:
    """Is field(), cut to the rectangle that holds every cost. With max_cost, that is a unit's range."""
    problem = Problem(session, grid, options, FieldOptions)
    return _solve_field(problem, pb.SolveFieldRequest(crop=True), origins, facing, "from")


def flow(
    session: Session, /, grid: GridLike, origins: Places, *, crop: bool = False, **options: Unpack[FieldOptions]
) -> Field:
    """Gives every cell its cost and its first move to the cheapest origin.

    With direction="from", it gives the last move from one. `crop` cuts it as reach() does.
    """
    problem = Problem(session, grid, options, FieldOptions)
    return _solve_field(problem, pb.SolveFieldRequest(include_moves=True, crop=bool(crop)), origins, None, "to")


def _solve_field(problem: Problem, request: Message, origins: Places, facing: Any, usual_direction: str) -> Field:
    options, units = problem.options, problem.units
    if (direction := options.get("direction", usual_direction)) not in ("from", "to"):
        raise InvalidArgumentError("direction", f"must be 'from' or 'to', not {direction!r}")
    assign(request, "direction", direction + "-origins", "direction")
    _wire.add_cells(request, "origins", units.cells(origins, "origins"))
    _requests.set_max_cost(request, options.get("max_cost"))
    if "heading" in options:
        units.set_heading(request.origin_heading, options["heading"], "heading")
    if facing is not None:
        _add_facing(request, facing, units)
    with problem.sending(request) as encode, problem.session.stream("SolveField", encode(request)) as bands:
        found = _gather(bands, request)
    scene, lowest, corner = problem.scene(), found.lowest, found.corner
    found._draw = lambda: scene.draw_field(request.origins, lowest, corner)
    return found


def _add_facing(request: Message, facing: Any, units: Units) -> None:
    with expecting("facing", "a list of headings, such as [(0, 1)] or ['up', 'left']", facing):
        is_one_offset = isinstance(facing, tuple) and len(facing) == 2 and all(isinstance(n, Integral) for n in facing)
        if is_one_offset or isinstance(facing, str) or not (headings := list(facing)):
            raise ValueError
    for heading in headings:
        units.set_heading(request.headings.add(), heading, "facing")


def _gather(bands: Iterator[Message], request: Message) -> Field:
    first = next(bands, pb.SolveFieldResponse())  # A cropped field with no cost has no band.
    layers = (len(request.headings),) if request.headings else ()
    costs = np.empty((*layers, first.total_height, first.width))
    moves = np.empty(costs.shape, np.int32) if request.include_moves else None
    flat, done = costs.reshape(-1), 0
    for band in itertools.chain([first], bands):
        part = _wire.read_doubles(band.costs)
        flat[done : done + len(part)] = part
        if moves is not None:
            moves.reshape(-1)[done : done + len(part)] = _wire.read_sint32s(band.moves)
        done += len(part)
    offsets = np.array(read_offsets(first.move_list), np.intp).reshape(-1, 2)
    return Field(costs, (first.first_row, first.first_col), moves, offsets, first.revision or None)
