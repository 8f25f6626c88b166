"""Stores a grid of any size, for good or for one operation."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from . import _wire
from ._api import Message, pb
from ._bands import Encoder
from ._errors import InvalidArgumentError, NotFoundError, UnavailableError
from ._session import Session

_CLEANUP_SECONDS = 10
_ENVELOPE_BYTES = 1 << 10


def fits(session: Session, encoder: Encoder, other_bytes: int) -> bool:
    """Reports whether a grid can go in a request beside so many bytes."""
    return bool(encoder.size() + other_bytes + _ENVELOPE_BYTES <= session.limits().max_request_bytes)


def upload(session: Session, encoder: Encoder) -> Message:
    def requests() -> Iterator[bytes]:
        return (b"".join(_wire.with_grid(pb.PutGridRequest(), band)) for band in encoder.bands())

    try:
        return session.call("PutGrid", requests)
    except InvalidArgumentError as error:
        raise _in_whole_grid(error, encoder.rows_per_band()) from None


def _in_whole_grid(error: InvalidArgumentError, rows_per_band: int) -> InvalidArgumentError:
    """The server counts rows from the top of the band at fault."""
    in_band = re.fullmatch(r"(.*in row )(\d+)(.*) \(in message (\d+) of the upload\)", error.problem)
    if not in_band:
        return error
    before, row, after, band = in_band.groups()
    return InvalidArgumentError(error.argument, f"{before}{int(row) + (int(band) - 1) * rows_per_band}{after}")


@contextmanager
def uploaded_briefly(session: Session, encoder: Encoder) -> Iterator[str]:
    """Yields a grid's id, and then deletes it. An id is a hash, so the caller must have made the content unique."""
    grid_id = upload(session, encoder).id
    try:
        yield grid_id
    finally:
        cleanup = Session(session.connection)  # The first may be cancelled, or out of time.
        cleanup.limit(_CLEANUP_SECONDS)
        with suppress(NotFoundError, UnavailableError):  # Neither should cost the caller an answer.
            cleanup.call("DeleteGrid", pb.DeleteGridRequest(id=grid_id).SerializeToString())
