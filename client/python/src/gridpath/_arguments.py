"""The arguments that calls share. The comments in proto/ define what each means to a search."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import TypedDict, Unpack

Place: TypeAlias = Sequence[float] | NDArray[Any]
"""(row, col), or with metres=True, (x, y)."""
Places: TypeAlias = Place | Iterable[Place]
"""One place, any number of them, or a boolean array of the grid's shape."""
Heading: TypeAlias = Sequence[int] | NDArray[np.integer[Any]] | str | float
"""(d_row, d_col), a name such as "up-left", or degrees anticlockwise from the right or, in metres, the x axis."""
Edits: TypeAlias = Mapping[Any, ArrayLike] | Iterable[tuple[Any, ArrayLike]]
"""Pairs of a NumPy index, such as (3, 4), np.s_[0:2, 5:9] or a mask, and the values to put there."""
MoveSet: TypeAlias = Literal["orthogonal", "octile", "king", "knight", "death-knight", "any-angle"]


class Move(NamedTuple):
    """A move of your own. It leaps over walls, other than those at the offsets in `clear`."""

    d_row: int
    d_col: int
    cost: float = 1
    clear: Sequence[Sequence[int]] = ()


class Rules(TypedDict, total=False):
    """What may move where, and at what price. Every question takes these, and None means not given."""

    moves: MoveSet | Iterable[Move | Place] | None
    corners: Literal["both-open", "one-open", "any"] | None
    step_cost: float | None
    charge: Literal["entered", "mean"] | None
    terrain: Mapping[int, float] | None
    exits: Mapping[int, Iterable[Heading]] | None
    turn_cost: float | None
    turn_cost_per_90: float | None
    max_angle: float | None
    min_run: int | None
    max_run: int | None
    max_up: float | None
    max_down: float | None
    cost_up: float | None
    cost_down: float | None
    radius: float | None
    size: float | None
    margin: float | None
    margin_weight: float | None
    blocked: Places | None
    occupied: Places | None
    edits: Edits | None
    metres: bool | None
    timeout: float | None


class QueryOptions(TypedDict, total=False):
    start_heading: Heading | None
    goal_heading: Heading | None
    max_cost: float | None
    closest: bool | None
    snap: float | None


class SolveOptions(Rules, QueryOptions, total=False):
    algorithm: Literal["a-star", "dijkstra", "bfs"] | None
    path_format: Literal["cells", "waypoints", "none"] | None
    smooth: bool | None
    draw: bool | None


class FieldOptions(Rules, total=False):
    direction: Literal["from", "to"] | None
    max_cost: float | None
    heading: Heading | None


class Query:
    """One question of a batch, with options of its own that override the batch's."""

    def __init__(self, start: Place, goal: Places, **options: Unpack[QueryOptions]) -> None:
        self.start, self.goal, self.options = start, goal, given(options, QueryOptions)


def given(options: Mapping[str, Any], known: Any) -> dict[str, Any]:
    """Drops the options that are None, and refuses any that the TypedDict `known` lacks."""
    for name in options.keys() - known.__optional_keys__:
        close = difflib.get_close_matches(name, known.__optional_keys__, 1, cutoff=0.5)
        raise TypeError(f"unexpected keyword argument {name!r}" + (f"; did you mean {close[0]!r}?" if close else ""))
    return {name: value for name, value in options.items() if value is not None}
