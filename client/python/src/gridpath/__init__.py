"""Exact cheapest paths on grids.

>>> gridpath.solve(np.ones((4, 4), bool), (0, 0), (3, 3), moves="king").cost
3.0

The functions here call a private server, which starts on first use. Client has the same ones for a shared server.
"""

from importlib.metadata import version as _version
from pkgutil import extend_path as _extend_path

from ._arguments import FieldOptions, Move, Query, QueryOptions, Rules, SolveOptions
from ._async_client import AsyncClient, AsyncMap, AsyncStoredGrid, AsyncStream
from ._client import Client, Map, StoredGrid, Stream
from ._errors import (
    AccessError,
    ConflictError,
    DeadlineError,
    Error,
    InvalidArgumentError,
    NotFoundError,
    UnavailableError,
)
from ._frame import Frame
from ._grid import Grid, Link
from ._load import load
from ._results import Discovery, Expansion, Field, Index, Result, Stats

__all__ = [
    "AccessError",
    "AsyncClient",
    "AsyncMap",
    "AsyncStoredGrid",
    "AsyncStream",
    "Client",
    "ConflictError",
    "DeadlineError",
    "Discovery",
    "Error",
    "Expansion",
    "Field",
    "FieldOptions",
    "Frame",
    "Grid",
    "Index",
    "InvalidArgumentError",
    "Link",
    "Map",
    "Move",
    "NotFoundError",
    "Query",
    "QueryOptions",
    "Result",
    "Rules",
    "SolveOptions",
    "Stats",
    "StoredGrid",
    "Stream",
    "UnavailableError",
    "batch",
    "field",
    "flow",
    "limits",
    "list_grids",
    "list_maps",
    "load",
    "matrix",
    "open_grid",
    "open_map",
    "put_grid",
    "put_map",
    "reach",
    "solve",
    "trace",
]
__version__ = _version(__name__)
__path__ = _extend_path(__path__, __name__)  # Finds a gridpath/v1 that a program has generated from proto/.

_default = Client()
solve = _default.solve
trace = _default.trace
batch = _default.batch
matrix = _default.matrix
field = _default.field
reach = _default.reach
flow = _default.flow
put_grid = _default.put_grid
open_grid = _default.open_grid
list_grids = _default.list_grids
put_map = _default.put_map
open_map = _default.open_map
list_maps = _default.list_maps
limits = _default.limits

# Tracebacks should give the names that callers know.
for _name in __all__:
    if isinstance(_exported := globals()[_name], type) and issubclass(_exported, Error):
        _exported.__module__ = __name__
