"""A reference to a grid that a server holds."""

import itertools
from typing import TypeAlias

from numpy.typing import ArrayLike

from ._api import Message, pb
from ._bands import Outline, assemble
from ._connection import Connection
from ._grid import Grid
from ._session import Session


class Stored:
    """Calls about it go to the server that it came from."""

    def __init__(self, connection: Connection, shape: tuple[int, int]) -> None:
        self._connection = connection
        self.shape = shape
        self._outline: Outline | None = None

    def _reference(self) -> dict[str, str | int]:
        raise NotImplementedError


class StoredById(Stored):
    def __init__(self, connection: Connection, grid_id: str, shape: tuple[int, int]) -> None:
        super().__init__(connection, shape)
        self.id = grid_id

    def _reference(self) -> dict[str, str | int]:
        return {"id": self.id}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.id!r}, shape={self.shape})"


class StoredByName(Stored):
    def __init__(self, connection: Connection, name: str, revision: int, shape: tuple[int, int]) -> None:
        super().__init__(connection, shape)
        self.name = name
        self.revision = revision
        """The latest that this object has written or read. Every replica answers it from this or a later one."""

    def _reference(self) -> dict[str, str | int]:
        return {"name": self.name, "revision": self.revision}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, shape={self.shape}, revision={self.revision})"


GridLike: TypeAlias = Grid | Stored | ArrayLike


def reference(stored: Stored) -> Message:
    return pb.Grid(**stored._reference())


def _get_request(stored: Stored) -> bytes:
    return bytes(pb.GetGridRequest(**stored._reference()).SerializeToString())


def _note(stored: Stored, first_band: Message) -> Outline:
    stored._outline = Outline.of_band(first_band)
    stored.shape = stored._outline.shape
    if isinstance(stored, StoredByName):
        stored.revision = max(stored.revision, first_band.revision)
    return stored._outline


def outline_of(session: Session, stored: Stored) -> Outline:
    """Asks again each time about a map, which anyone may have replaced."""
    if stored._outline and isinstance(stored, StoredById):
        return stored._outline
    with session.stream("GetGrid", _get_request(stored)) as bands:
        return _note(stored, next(bands))


def fetch(session: Session, stored: Stored) -> Grid:
    with session.stream("GetGrid", _get_request(stored)) as bands:
        first = next(bands)
        _note(stored, first)
        return assemble(itertools.chain([first], bands))
