"""What the questions return."""

import dataclasses
import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _wire
from ._api import Message, pb, spellings
from ._errors import Error
from ._grid import Cell

Outcome = Literal["found", "start-blocked", "goal-blocked", "none-within-max-cost", "unreachable"]
Placer = Callable[[NDArray[np.float64]], NDArray[np.float64]]

_OUTCOMES: dict[int, Outcome] = spellings("Outcome")


class _Pictured:
    _draw: Callable[[], bytes] | None = None

    def png(self) -> bytes:
        """Draws this on its grid, as that is now. A notebook shows it by itself."""
        if self._draw is None:
            raise Error("this was pickled or copied without its grid, so it cannot be drawn")
        return self._draw()

    def _repr_png_(self) -> bytes | None:
        return self._draw and self._draw()


class Stats(NamedTuple):
    """The work behind a result."""

    expanded: int
    engine: str
    seconds: float


class Result(_Pictured):
    """The answer to one query. It is true if the goal was reached."""

    def __init__(self, message: Message, place: Placer, draw: Callable[[], bytes] | None) -> None:
        self._message, self._place, self._draw = message, place, draw

    @property
    def outcome(self) -> Outcome:
        return _OUTCOMES[self._message.outcome]

    def __bool__(self) -> bool:
        return self.outcome == "found"

    @property
    def cost(self) -> float:
        """The cost of the path, partial or not, or inf if there is none."""
        return float(self._message.cost) if self._message.HasField("cost") else math.inf

    @cached_property
    def path(self) -> NDArray[np.intp]:
        """The rows and columns from start to end, in the shape (n, 2). It is empty for any-angle moves."""
        return _wire.read_cells(self._message, "path")

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """What to steer by: the any-angle or smoothed line, or else the path. With metres=True, as x and y."""
        line = [(point.row, point.col) for point in self._message.points]
        return self._place(np.array(line or self.path, np.float64))

    @property
    def steps(self) -> int:
        return int(self._message.steps)

    @property
    def turns(self) -> int:
        return int(self._message.turns)

    @property
    def partial(self) -> bool:
        """The path stops short of the goal, as closest=True allows."""
        return bool(self._message.partial)

    @property
    def no_room(self) -> bool:
        """The blocked start or goal is open ground where the agent's body does not fit."""
        return bool(self._message.no_room)

    @property
    def drawing(self) -> str:
        """The grid as text with the path on it, with draw=True."""
        return str(self._message.drawing)

    @property
    def revision(self) -> int | None:
        """The revision that answered, if the grid is a map."""
        return self._message.revision or None

    @property
    def stats(self) -> Stats:
        stats = self._message.stats
        return Stats(stats.expanded, stats.engine, stats.duration.seconds + stats.duration.nanos / 1e9)

    def __repr__(self) -> str:
        flags = "".join(f", {flag}=True" for flag in ("partial", "no_room") if getattr(self, flag))
        return f"Result(outcome={self.outcome!r}, cost={self.cost:.10g}, steps={self.steps}, turns={self.turns}{flags})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_result, (self._message.SerializeToString(), self._place)


def _unpickle_result(encoded: bytes, place: Placer) -> Result:
    return Result(pb.Result.FromString(encoded), place, None)


@dataclasses.dataclass(eq=False)
class Field(_Pictured):
    """The costs in a rectangle of the grid, with inf where no path counts."""

    costs: NDArray[np.float64]
    corner: Cell
    """The grid's cell at costs[0, 0]."""
    moves: NDArray[np.int32] | None
    """From flow(): each cell's index into `offsets`, or -1. Numbers past their end are the grid's links."""
    offsets: NDArray[np.intp]
    revision: int | None

    @property
    def cells(self) -> NDArray[np.intp]:
        """The grid's rows and columns that have a cost, in the shape (n, 2)."""
        return np.argwhere(np.isfinite(self.lowest)) + self.corner

    @property
    def lowest(self) -> NDArray[np.float64]:
        """The costs, and with several `facing`, the least at each cell."""
        return self.costs if self.costs.ndim == 2 else np.asarray(self.costs.min(axis=0))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_draw": None}


class Discovery(NamedTuple):
    """A state that joined the frontier, or got cheaper."""

    cell: Cell
    move: Cell | None
    link: int | None
    cost: float
    run: int
    corner: bool


class Expansion(NamedTuple):
    """One state leaving the frontier. It was reached by the offset `move`, or by the grid's link number `link`."""

    step: int
    cell: Cell
    move: Cell | None
    link: int | None
    cost: float
    estimate: float
    parent_step: int
    frontier_size: int
    discovered: list[Discovery]
    run: int
    corner: bool


def read_expansion(message: Message, offsets: list[Cell]) -> Expansion:
    def arrival(move: int) -> tuple[Cell | None, int | None]:
        if not offsets:  # An any-angle search has no moves.
            return None, None
        return (offsets[move], None) if move < len(offsets) else (None, move - len(offsets))

    return Expansion(
        message.step,
        (message.row, message.col),
        *(arrival(message.move) if message.HasField("move") else (None, None)),
        message.cost,
        message.estimate,
        message.parent_step,
        message.frontier_size,
        [Discovery((d.row, d.col), *arrival(d.move), d.cost, d.run, d.corner) for d in message.discovered],
        message.run,
        message.corner,
    )


def read_offsets(offsets: Message) -> list[Cell]:
    return [(offset.d_row, offset.d_col) for offset in offsets]


class Index(NamedTuple):
    """What prepare() built. `kind` is empty if no index helps."""

    kind: str
    size_kib: int
