"""Has the Go program draw a grid, a path or a field."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _programs, _stored, _wire
from ._api import Message, pb
from ._bands import Encoder
from ._grid import Grid
from ._session import Session
from ._stored import Stored


@dataclass(frozen=True)
class Scene:
    """It refers to the grid, so a result costs no memory for a picture that nobody asks for."""

    grid: Grid | Stored
    edits: Message
    rules: Message

    def draw_path(self, query: Message, result: Message) -> bytes:
        return self._draw("path", pb.SolveRequest(rules=self.rules, query=query), [result.SerializeToString()])

    def draw_field(self, origins: Message, costs: NDArray[np.float64], corner: tuple[int, int]) -> bytes:
        band = pb.SolveFieldResponse(first_row=corner[0], first_col=corner[1], width=costs.shape[1])
        parts = [band.SerializeToString(), *_wire.nested(band, "costs", [_wire.raw(costs, "<f8")])]
        return self._draw("field", pb.SolveFieldRequest(rules=self.rules, origins=origins), parts)

    def _draw(self, kind: str, request: Message, answer: _wire.Parts) -> bytes:
        grid = self.grid if isinstance(self.grid, Grid) else _stored.fetch(Session(self.grid._connection), self.grid)
        edited = [*Encoder(grid).whole(), self.edits.SerializeToString()]
        return _programs.pipe("grid", [kind], _wire.with_grid(request, edited), answer)


def draw_grid(grid: Grid) -> bytes:
    return Scene(grid, pb.Grid(), pb.Rules()).draw_path(pb.Query(), pb.Result())
