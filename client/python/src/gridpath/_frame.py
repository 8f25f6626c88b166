"""Where a grid lies in the world."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Frame:
    """The side of a cell, the grid's lower left corner, and its rotation about that, anticlockwise in radians."""

    cell_size: float
    x: float = 0
    y: float = 0
    yaw: float = 0
    projection: str = ""


def in_cells(frame: Frame, metres: ArrayLike) -> NDArray[np.float64]:
    """Rounds away the error of division, so that 0.15 m at 0.05 m a cell is 3 and not just under."""
    return np.asarray(np.round(np.divide(metres, frame.cell_size), 9))


def cells_at(frame: Frame, height: int, points: NDArray[np.float64]) -> NDArray[np.float64]:
    right, up = np.floor(in_cells(frame, (points - (frame.x, frame.y)) @ _rotation(frame))).T
    return np.column_stack([height - 1 - up, right])


def points_at(frame: Frame, height: int, cells: NDArray[np.float64]) -> NDArray[np.float64]:
    along = np.column_stack([cells[:, 1] + 0.5, height - cells[:, 0] - 0.5]) * frame.cell_size
    return np.round(along @ _rotation(frame).T + (frame.x, frame.y), 9)


def _rotation(frame: Frame) -> NDArray[np.float64]:
    sin, cos = math.sin(frame.yaw), math.cos(frame.yaw)
    return np.array([[cos, -sin], [sin, cos]])
