"""Moves arrays in and out of protobuf's wire format without a Python loop over them."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from ._api import Message, pb

Parts = list[bytes | memoryview]
"""Encoded fields that have yet to be joined, so that a large array is copied only then."""

_LENGTH_DELIMITED = 2


def _varint(number: int) -> bytes:
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def _tag(message: Message, field: str, wire_type: int = _LENGTH_DELIMITED) -> int:
    number: int = message.DESCRIPTOR.fields_by_name[field].number
    return number << 3 | wire_type


def delimited(parts: Parts) -> Parts:
    return [_varint(sum(map(len, parts))), *parts]


def nested(message: Message, field: str, parts: Parts) -> Parts:
    """Encodes parts as one field of a message."""
    return [_varint(_tag(message, field)), *delimited(parts)]


def with_grid(request: Message, grid: Parts) -> Parts:
    return [request.SerializeToString(), *nested(request, "grid", grid)]


def split_delimited(data: bytes) -> Iterator[memoryview]:
    rest = memoryview(data)
    while rest:
        start = next(i for i, byte in enumerate(rest) if byte < 0x80) + 1
        end = start + int(_read_varints(rest[:start])[0])
        yield rest[start:end]
        rest = rest[end:]


def raw(array: NDArray[np.generic], dtype: str) -> memoryview:
    return np.ascontiguousarray(array, dtype).data.cast("B") if array.size else memoryview(b"")


def read_doubles(pieces: Iterable[bytes]) -> NDArray[np.float64]:
    return np.frombuffer(b"".join(pieces), "<f8")


def _read_varints(data: bytes | memoryview) -> NDArray[np.int64]:
    octets = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(octets < 0x80)
    numbers = octets[ends].astype(np.int64)
    lengths = np.diff(ends, prepend=-1)
    for back in range(1, lengths.max(initial=0)):
        longer = lengths > back
        numbers[longer] = numbers[longer] << 7 | octets[ends[longer] - back] & 0x7F
    return numbers


def read_sint32s(pieces: Iterable[bytes]) -> NDArray[np.int64]:
    zigzag = _read_varints(b"".join(pieces))
    return zigzag >> 1 ^ -(zigzag & 1)


def read_cells(message: Message, field: str) -> NDArray[np.intp]:
    """Reads a list of cells, whose encoding is nothing but pairs of varints: a tag, and a length or a value."""
    alone = type(message)()
    alone.CopyFrom(message)
    alone.DiscardUnknownFields()
    for other, _ in alone.ListFields():
        if other.name != field:
            alone.ClearField(other.name)
    tags, values = _read_varints(alone.SerializeToString()).reshape(-1, 2).T
    owners = np.cumsum(tags == _tag(message, field)) - 1
    cells = np.zeros((len(getattr(message, field)), 2), np.intp)
    for axis, name in enumerate(("row", "col")):
        given = tags == _tag(pb.Cell, name, wire_type=0)
        cells[owners[given], axis] = values[given]
    return cells


def _records(message: Message, field: str, *columns: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Encodes each row of the columns as one value of a field."""
    opening = _varint(_tag(message, field)) + _varint(sum(column.shape[1] for column in columns))
    return np.hstack([np.tile(np.frombuffer(opening, np.uint8), (len(columns[0]), 1)), *columns])


def _cell_records(message: Message, field: str, cells: NDArray[np.int32]) -> NDArray[np.uint8]:
    # A varint may be padded, so with five bytes for each number all records are of one length.
    octets = np.empty((len(cells), 2, 6), np.uint8)
    octets[:, :, 0] = [_tag(pb.Cell, name, wire_type=0) for name in ("row", "col")]
    octets[:, :, 1:] = cells.astype(np.uint32)[:, :, None] >> np.arange(0, 35, 7) & 0x7F
    octets[:, :, 1:5] |= 0x80
    return _records(message, field, octets.reshape(-1, 12))


def add_cells(message: Message, field: str, cells: NDArray[np.int32]) -> None:
    message.MergeFromString(_cell_records(message, field, cells).tobytes())


def add_queries(request: Message, starts: NDArray[np.int32], goals: NDArray[np.int32], shared: Message) -> None:
    """Adds a query for each start and goal, with the fields of the shared one."""
    rest = np.tile(np.frombuffer(shared.SerializeToString(), np.uint8), (len(starts), 1))
    ends = _cell_records(shared, "start", starts), _cell_records(shared, "goal", goals)
    request.MergeFromString(_records(request, "queries", *ends, rest).tobytes())
