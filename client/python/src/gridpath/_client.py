"""The blocking client."""

from collections.abc import Callable, Generator
from typing import Any, Concatenate

from numpy.typing import ArrayLike
from typing_extensions import Self

from . import _costs, _paths, _store
from ._base import Answer, BaseClient, BaseStream, Caller, Item, P, about_itself, documented_as, giving
from ._results import Result
from ._session import Session
from ._stored import StoredById, StoredByName


class Stream(BaseStream[Item]):
    """An iterator over a call's answers as they come. Closing it or dropping it cancels the call."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Item:
        if not self._items:
            self._refill()
            if not self._items:
                raise StopIteration
        return self._items.popleft()

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _blocking(operation: Callable[Concatenate[Session, P], Answer]) -> Callable[Concatenate[Caller, P], Answer]:
    def method(self: Caller, /, *args: P.args, **kwargs: P.kwargs) -> Answer:
        return operation(Session(self._connection), *args, **kwargs)

    return documented_as(operation, method)


def _streaming(
    operation: Callable[Concatenate[Session, P], Generator[list[Item], None, Result | None]],
) -> Callable[Concatenate[Caller, P], Stream[Item]]:
    def method(self: Caller, /, *args: P.args, **kwargs: P.kwargs) -> Stream[Item]:
        session = Session(self._connection)
        stream = Stream(session, operation(session, *args, **kwargs))
        stream._refill()  # So a bad argument fails here, and not in some later loop.
        return stream

    return documented_as(operation, method)


class _Questions:
    solve = about_itself(_blocking(_paths.solve))
    trace = about_itself(_streaming(_paths.trace))
    batch = about_itself(_streaming(_paths.batch))
    matrix = about_itself(_blocking(_costs.matrix))
    field = about_itself(_blocking(_costs.field))
    reach = about_itself(_blocking(_costs.reach))
    flow = about_itself(_blocking(_costs.flow))
    prepare = about_itself(_blocking(_store.prepare))
    get = about_itself(_blocking(_store.get))


class StoredGrid(StoredById, _Questions):
    """A grid that a server holds, and that never changes."""

    delete = about_itself(_blocking(_store.delete_grid))


class Map(StoredByName, _Questions):
    """A grid that a server holds by name, and that can be edited."""

    edit = about_itself(_blocking(_store.edit))
    delete = about_itself(_blocking(_store.delete_map))

    def __setitem__(self, index: Any, values: ArrayLike) -> None:
        self.edit([(index, values)])


class Client(BaseClient):
    """Calls a server, from any number of threads. Keep one for the whole program."""

    solve = _blocking(_paths.solve)
    trace = _streaming(_paths.trace)
    batch = _streaming(_paths.batch)
    matrix = _blocking(_costs.matrix)
    field = _blocking(_costs.field)
    reach = _blocking(_costs.reach)
    flow = _blocking(_costs.flow)
    put_grid = _blocking(giving(StoredGrid, _store.put_grid))
    open_grid = _blocking(giving(StoredGrid, _store.open_grid))
    list_grids = _blocking(giving(StoredGrid, _store.list_grids))
    put_map = _blocking(giving(Map, _store.put_map))
    open_map = _blocking(giving(Map, _store.open_map))
    list_maps = _blocking(giving(Map, _store.list_maps))
    limits = _blocking(_store.limits)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
