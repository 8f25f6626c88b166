"""The operations on a server's store: grids by id, and maps by name."""

import dataclasses
import functools
import hashlib
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from typing_extensions import Unpack

from . import _edits, _stored, _upload, _values, _wire
from ._api import Message, pb
from ._arguments import Edits, Rules
from ._bands import Encoder
from ._convert import assign
from ._errors import InvalidArgumentError, UnavailableError
from ._grid import Grid
from ._problem import Problem
from ._results import Index
from ._session import Session
from ._stored import GridLike, Stored, StoredById, StoredByName

ById = TypeVar("ById", bound=StoredById)
ByName = TypeVar("ByName", bound=StoredByName)

_NONCE_CELLS = 16


def _local(session: Session, grid: GridLike) -> Grid:
    if isinstance(grid, Stored):
        connection, session.connection = session.connection, grid._connection
        grid = _stored.fetch(session, grid)
        session.connection = connection
    return grid if isinstance(grid, Grid) else Grid(grid)


def put_grid(kind: type[ById], session: Session, /, grid: GridLike, *, timeout: float | None = None) -> ById:
    """Stores a grid under the hash of its content. Questions about it then send only that id."""
    session.limit(timeout)
    stored = _upload.upload(session, Encoder(_local(session, grid)))
    return kind(session.connection, stored.id, (stored.height, stored.width))


def open_grid(kind: type[ById], session: Session, /, id: str, *, timeout: float | None = None) -> ById:
    """Finds a stored grid by its id."""
    session.limit(timeout)
    assign(pb.Grid(), "id", id, "id")
    stored = kind(session.connection, id, (0, 0))
    _stored.outline_of(session, stored)
    return stored


def list_grids(kind: type[ById], session: Session, /, *, timeout: float | None = None) -> list[ById]:
    """Lists the stored grids in order of id."""
    session.limit(timeout)
    pages = _pages(session, "ListGrids")
    return [kind(session.connection, g.id, (g.height, g.width)) for page in pages for g in page.grids]


def put_map(
    kind: type[ByName],
    session: Session,
    /,
    name: str,
    grid: GridLike,
    *,
    if_revision: int | None = None,
    request_id: str | None = None,
    timeout: float | None = None,
) -> ByName:
    """Creates a map that can be edited, or replaces all of it. With if_revision=0, it only creates."""
    session.limit(timeout)
    request = _write_request("PutMap", name, if_revision, request_id)
    if isinstance(grid, Stored) and grid._connection.settings().addresses == session.connection.settings().addresses:
        request.grid.CopyFrom(_stored.reference(grid))
        revision = session.call("PutMap", request.SerializeToString()).revision
        return kind(session.connection, name, revision, grid.shape)
    encoder = Encoder(_local(session, grid))
    if _upload.fits(session, encoder, request.ByteSize()):
        revision = session.call("PutMap", b"".join(_wire.with_grid(request, encoder.whole()))).revision
    else:
        revision = _put_large_map(session, request, encoder)
    stored = kind(session.connection, name, revision, encoder.outline.shape)
    stored._outline = encoder.outline
    return stored


def _put_large_map(session: Session, request: Message, encoder: Encoder) -> int:
    """Goes through a stored grid. Its first cells are drawn from the request's id, and an edit puts them back.

    So the grid is nobody else's, and the same request is the same when it is sent again.
    """
    grid, outline = encoder.grid, encoder.outline
    if grid.is_text:
        raise InvalidArgumentError("grid", "is too much text for one request; give an array, or put_grid() it first")
    values = np.array(
        (_values.as_weights if outline.has_weights else _values.as_cells)(grid.values),
        dtype=None if outline.has_weights else np.uint8,
    )
    corner = np.s_[0, :_NONCE_CELLS]
    _edits.add_edits(
        request.grid, [(corner, values[corner])], lambda: outline.shape, outline.has_weights, not outline.has_weights
    )
    values[corner] = list(hashlib.sha256(request.request_id.encode()).digest()[:_NONCE_CELLS])
    with _upload.uploaded_briefly(session, Encoder(dataclasses.replace(grid, values=values))) as request.grid.id:
        return int(session.call("PutMap", request.SerializeToString()).revision)


def open_map(
    kind: type[ByName], session: Session, /, name: str, *, revision: int = 0, timeout: float | None = None
) -> ByName:
    """Finds a map by its name, at `revision` or a later one."""
    session.limit(timeout)
    checked = pb.Grid()
    assign(checked, "name", name, "name")
    assign(checked, "revision", revision, "revision")
    stored = kind(session.connection, checked.name, checked.revision, (0, 0))
    _stored.outline_of(session, stored)
    return stored


def list_maps(kind: type[ByName], session: Session, /, *, timeout: float | None = None) -> list[ByName]:
    """Lists the maps in order of name."""
    session.limit(timeout)
    pages = _pages(session, "ListMaps")
    return [kind(session.connection, m.name, m.revision, (m.height, m.width)) for page in pages for m in page.maps]


def limits(session: Session, /, *, timeout: float | None = None) -> dict[str, float]:
    """Gives the limits that the server enforces, with durations in seconds."""
    session.limit(timeout)
    fields = session.call("GetLimits", b"").ListFields()
    return {field.name: value.seconds + value.nanos / 1e9 if field.message_type else value for field, value in fields}


def get(session: Session, stored: Stored, /, *, timeout: float | None = None) -> Grid:
    """Reads the whole grid back."""
    session.limit(timeout)
    return _stored.fetch(session, stored)


def prepare(
    session: Session, stored: Stored, /, *, progress: Callable[[float], object] | None = None, **rules: Unpack[Rules]
) -> Index:
    """Builds whatever index makes questions under these rules faster. It follows a map's edits.

    `progress` is told the share that is done, from 0 to 1, a few times a second.
    """
    problem, request = Problem(session, stored, rules, Rules), pb.PrepareGridRequest()
    with problem.sending(request) as encode:
        if progress:
            with suppress(UnavailableError), session.stream("WatchPrepare", encode(request)) as reports:
                for report in reports:
                    progress(1.0 if report.HasField("ready") else report.done)
        ready = session.call("PrepareGrid", encode(request))
    return Index(ready.index, ready.size_kib)


def edit(
    session: Session,
    stored: StoredByName,
    /,
    edits: Edits,
    *,
    if_revision: int | None = None,
    request_id: str | None = None,
    timeout: float | None = None,
) -> int:
    """Makes all the edits or none, and returns the new revision.

    With `if_revision`, it raises ConflictError if another write came first. Sending a
    failed write again with the same `request_id` never applies it twice.
    """
    session.limit(timeout)
    request = _write_request("EditMap", stored.name, if_revision, request_id)
    outline = functools.cache(lambda: _stored.outline_of(session, stored))
    has_weights = (stored._outline or outline()).has_weights
    try:
        _edits.add_edits(request, edits, lambda: outline().shape, has_weights, not has_weights)
        if not request.edits and if_revision is None:
            return stored.revision
        return _write(session, stored, "EditMap", request)
    except InvalidArgumentError:
        stored._outline = None  # The map may have been replaced by one of the other kind.
        raise


def delete_map(
    session: Session,
    stored: StoredByName,
    /,
    *,
    if_revision: int | None = None,
    request_id: str | None = None,
    timeout: float | None = None,
) -> None:
    """Removes the map."""
    session.limit(timeout)
    _write(session, stored, "DeleteMap", _write_request("DeleteMap", stored.name, if_revision, request_id))


def delete_grid(session: Session, stored: StoredById, /, *, timeout: float | None = None) -> None:
    """Removes the grid, for everyone who stored the same content. It is not retried."""
    session.limit(timeout)
    session.call("DeleteGrid", pb.DeleteGridRequest(id=stored.id).SerializeToString())


def _write_request(method: str, name: str, if_revision: int | None, request_id: str | None) -> Message:
    request = getattr(pb, method + "Request")()
    fields: dict[str, Any] = {
        "name": name,
        "if_revision": if_revision,
        "request_id": request_id or secrets.token_hex(16),
    }
    for field, value in fields.items():
        if value is not None:
            assign(request, field, value, field)
    return request


def _write(session: Session, stored: StoredByName, method: str, request: Message) -> int:
    revision: int = session.call(method, request.SerializeToString()).revision
    stored.revision = max(stored.revision, revision)
    return revision


def _pages(session: Session, method: str) -> Iterator[Message]:
    request = getattr(pb, method + "Request")(page_size=session.limits().max_page_size)
    while True:
        page = session.call(method, request.SerializeToString())
        yield page
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
