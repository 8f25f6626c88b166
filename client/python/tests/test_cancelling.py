"""The asyncio client, and every way to stop a call."""

import asyncio
import os
import signal
import threading
from collections.abc import Iterator

import numpy as np
import pytest
from conftest import Daemon, Serve

import gridpath

BOARD = np.ones((1000, 1000), bool)
SLOW = gridpath.SolveOptions(algorithm="bfs", moves="octile", turn_cost_per_90=1, max_run=8)


@pytest.fixture
def daemon(serve: Serve) -> Iterator[Daemon]:
    """Checks that the server saw a search cancelled."""
    started = serve()
    yield started
    assert started.await_entry(code="Canceled")["grpc.method"] in ("Solve", "Trace")


def test_ctrl_c(daemon: Daemon) -> None:
    with gridpath.Client(daemon.address) as client:
        board = client.put_grid(BOARD)
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            board.solve((0, 0), (999, 999), **SLOW)
        assert board.solve((0, 0), (0, 1)).cost == 1


def test_leaving_a_trace(daemon: Daemon) -> None:
    for expansion in gridpath.Client(daemon.address).trace(BOARD, (0, 0), (999, 999), **SLOW):
        assert expansion.step == 1
        break


def test_cancelling_a_task(daemon: Daemon) -> None:
    async def main() -> None:
        board = await gridpath.AsyncClient(daemon.address).put_grid(BOARD)
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(board.solve((0, 0), (999, 999), **SLOW), 0.5)

    asyncio.run(main())


def test_closing_an_async_trace(daemon: Daemon) -> None:
    async def main() -> None:
        async with gridpath.AsyncClient(daemon.address).trace(BOARD, (0, 0), (999, 999), **SLOW) as trace:
            assert (await anext(trace)).step == 1
        assert [expansion async for expansion in trace] == []

    asyncio.run(main())


def test_the_asyncio_client() -> None:
    async def main() -> None:
        async with gridpath.AsyncClient() as client:
            keep = await client.put_map("awaited", np.ones((1, 50), bool))
            await keep.edit({(0, 0): 0})
            results = await asyncio.gather(*(keep.solve((0, 1), (0, col)) for col in range(50)))
            assert [result.cost for result in results] == [np.inf, *range(49)]
            assert [result.cost async for result in keep.batch([((0, 1), (0, 5))])] == [4]
            with pytest.raises(ValueError, match=r"^origins\[0\]: "):
                await client.field(BOARD, (-1, 0))

    asyncio.run(main())


@pytest.mark.parametrize("name", ["Client", "StoredGrid", "Map"])
def test_both_clients_have_the_same_methods(name: str) -> None:
    blocking, awaitable = ({m for m in dir(getattr(gridpath, each)) if m[0] != "_"} for each in (name, "Async" + name))
    assert blocking == awaitable
