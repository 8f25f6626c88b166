"""The asyncio client. It runs the same operations on threads, so that copying arrays never holds up the loop."""

import asyncio
import functools
import os
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate

from typing_extensions import Self

from . import _costs, _paths, _store
from ._base import Answer, BaseClient, BaseStream, Caller, Item, P, about_itself, documented_as, giving
from ._results import Result
from ._session import Session
from ._stored import StoredById, StoredByName

_MAX_CALLS = 256


@functools.cache
def _threads(process: int) -> ThreadPoolExecutor:
    """A forked child has none of its parent's threads."""
    return ThreadPoolExecutor(_MAX_CALLS, "gridpath")


async def _in_thread(session: Session, work: Callable[[], Answer]) -> Answer:
    try:
        return await asyncio.get_running_loop().run_in_executor(_threads(os.getpid()), work)
    except asyncio.CancelledError:
        session.cancel()
        raise


class AsyncStream(BaseStream[Item]):
    """For `async for`, which starts the call. Closing it or dropping it cancels the call."""

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Item:
        if not self._items:
            await _in_thread(self._session, self._refill)
            if not self._items:
                raise StopAsyncIteration
        return self._items.popleft()

    async def aclose(self) -> None:
        await _in_thread(self._session, self._close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _awaitable(
    operation: Callable[Concatenate[Session, P], Answer],
) -> Callable[Concatenate[Caller, P], Coroutine[Any, Any, Answer]]:
    async def method(self: Caller, /, *args: P.args, **kwargs: P.kwargs) -> Answer:
        session = Session(self._connection)
        return await _in_thread(session, lambda: operation(session, *args, **kwargs))

    return documented_as(operation, method)


def _streaming(
    operation: Callable[Concatenate[Session, P], Generator[list[Item], None, Result | None]],
) -> Callable[Concatenate[Caller, P], AsyncStream[Item]]:
    def method(self: Caller, /, *args: P.args, **kwargs: P.kwargs) -> AsyncStream[Item]:
        session = Session(self._connection)
        return AsyncStream(session, operation(session, *args, **kwargs))

    return documented_as(operation, method)


class _Questions:
    solve = about_itself(_awaitable(_paths.solve))
    trace = about_itself(_streaming(_paths.trace))
    batch = about_itself(_streaming(_paths.batch))
    matrix = about_itself(_awaitable(_costs.matrix))
    field = about_itself(_awaitable(_costs.field))
    reach = about_itself(_awaitable(_costs.reach))
    flow = about_itself(_awaitable(_costs.flow))
    prepare = about_itself(_awaitable(_store.prepare))
    get = about_itself(_awaitable(_store.get))


class AsyncStoredGrid(StoredById, _Questions):
    """A grid that a server holds, and that never changes."""

    delete = about_itself(_awaitable(_store.delete_grid))


class AsyncMap(StoredByName, _Questions):
    """A grid that a server holds by name, and that can be edited."""

    edit = about_itself(_awaitable(_store.edit))
    delete = about_itself(_awaitable(_store.delete_map))


class AsyncClient(BaseClient):
    """Has the methods of Client, to await on any event loop. Cancelling a task cancels its call."""

    solve = _awaitable(_paths.solve)
    trace = _streaming(_paths.trace)
    batch = _streaming(_paths.batch)
    matrix = _awaitable(_costs.matrix)
    field = _awaitable(_costs.field)
    reach = _awaitable(_costs.reach)
    flow = _awaitable(_costs.flow)
    put_grid = _awaitable(giving(AsyncStoredGrid, _store.put_grid))
    open_grid = _awaitable(giving(AsyncStoredGrid, _store.open_grid))
    list_grids = _awaitable(giving(AsyncStoredGrid, _store.list_grids))
    put_map = _awaitable(giving(AsyncMap, _store.put_map))
    open_map = _awaitable(giving(AsyncMap, _store.open_map))
    list_maps = _awaitable(giving(AsyncMap, _store.list_maps))
    limits = _awaitable(_store.limits)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()
