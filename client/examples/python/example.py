"""Calls gridpath from Python. Usage: python example.py [HOST:PORT]"""

import sys
from itertools import islice

import grpc
import numpy as np
from google.rpc.error_details_pb2 import BadRequest
from grpc_status import rpc_status
from numpy.typing import NDArray

from gridpath.v1.grid_pb2 import Cell, Grid
from gridpath.v1.query_pb2 import ALGORITHM_DIJKSTRA, Options, Outcome, Query
from gridpath.v1.rules_pb2 import MOVE_SET_DEATH_KNIGHT, Rules, Turns
from gridpath.v1.service_pb2 import PutGridRequest, SolveFieldRequest, SolveRequest, TraceRequest
from gridpath.v1.service_pb2_grpc import GridPathServiceStub

TIMEOUT = 30  # seconds
BAND_CELLS = 1 << 20

# 0 is a wall, and any other value is a cell's weight.
TRACK = np.array([[1, 1, 0, 1], [1, 1, 1, 1], [1, 0, 1, 0], [0, 1, 1, 1]], dtype=np.uint8)


def put_grid(stub: GridPathServiceStub, values: NDArray[np.uint8]) -> Grid:
    """Stores an array in bands of rows, so that a grid of any size fits."""
    height, width = values.shape
    rows = BAND_CELLS // width
    requests = (
        PutGridRequest(grid=Grid(width=width, height=len(band), cells=band.tobytes()))
        for band in np.split(values, range(rows, height, rows))
    )
    return Grid(id=stub.PutGrid(requests, timeout=TIMEOUT).id)


def between(start: tuple[int, int], goal: tuple[int, int]) -> Query:
    return Query(start=Cell(row=start[0], col=start[1]), goal=Cell(row=goal[0], col=goal[1]))


def solve(stub: GridPathServiceStub, grid: Grid, rules: Rules, query: Query) -> str:
    result = stub.Solve(SolveRequest(grid=grid, rules=rules, query=query), timeout=TIMEOUT).result
    # An absent cost reads as 0, so ask whether it is there.
    if result.HasField("cost"):
        return f"cost {result.cost:g} in {result.steps} steps"
    return f"no path ({Outcome.Name(result.outcome)})"


def trace_briefly(stub: GridPathServiceStub) -> None:
    """Reads three expansions of a search that would take millions."""
    request = TraceRequest(
        grid=Grid(width=2000, height=2000),
        query=between((0, 0), (1999, 1999)),
        options=Options(algorithm=ALGORITHM_DIJKSTRA),
    )
    call = stub.Trace(request, timeout=TIMEOUT)
    for expansion in islice((e for message in call for e in message.batch.expansions), 3):
        print(f"trace: step {expansion.step} at cost {expansion.cost:g}")
    call.cancel()
    print(f"trace: {call.code().name}")


def fields_at_fault(error: grpc.RpcError) -> list[str]:
    status = rpc_status.from_call(error) if isinstance(error, grpc.Call) else None
    bad_request = BadRequest()
    if status and any(detail.Unpack(bad_request) for detail in status.details):
        return [violation.field for violation in bad_request.field_violations]
    raise error


def cost_field(stub: GridPathServiceStub, grid: Grid, origin: Cell) -> NDArray[np.float64]:
    """Gives the cost from an origin to every cell, which is inf where there is no path."""
    bands = stub.SolveField(SolveFieldRequest(grid=grid, origins=[origin]), timeout=TIMEOUT)
    return np.vstack([np.array(band.costs).reshape(-1, band.width) for band in bands])


def main(address: str = "127.0.0.1:50051") -> None:
    with grpc.insecure_channel(address) as channel:
        stub = GridPathServiceStub(channel)

        track = put_grid(stub, TRACK)
        print("stored:", track.id)
        racing = Rules(step_cost=100, turns=Turns(cost=500))
        print("race track:", solve(stub, track, racing, between((0, 0), (3, 3))))

        board, leaping = Grid(width=7, height=7), Rules(move_set=MOVE_SET_DEATH_KNIGHT)
        print("death knight:", solve(stub, board, leaping, between((6, 6), (0, 1))))
        print("same square:", solve(stub, board, leaping, between((6, 6), (6, 6))))
        print("next square:", solve(stub, board, leaping, between((6, 6), (6, 5))))

        trace_briefly(stub)

        try:
            solve(stub, board, leaping, between((9, 9), (0, 0)))
        except grpc.RpcError as error:
            print("bad request:", *fields_at_fault(error))

        for row in cost_field(stub, track, Cell(row=0, col=0)):
            print("field:", *(f"{cost:3g}" for cost in row))


if __name__ == "__main__":
    main(*sys.argv[1:])
