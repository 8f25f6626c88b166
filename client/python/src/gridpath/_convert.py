"""Turns Python's values into fields. It checks only that they fit: the server judges the rest."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._api import Message, choices
from ._errors import Error, InvalidArgumentError


@contextmanager
def expecting(argument: str, wanted: str, value: Any) -> Iterator[None]:
    """Blames an argument for what Python, NumPy or protobuf cannot convert."""
    try:
        yield
    except Error:
        raise
    except (TypeError, ValueError, AttributeError, OverflowError):
        raise InvalidArgumentError(argument, f"must be {wanted}, not {reprlib.repr(value)}") from None


def assign(message: Message, field: str, value: Any, argument: str) -> None:
    """Sets a number, a flag, a string or an enum."""
    described = message.DESCRIPTOR.fields_by_name[field]
    if described.enum_type:
        numbers = choices(described.enum_type)
        with expecting(argument, "one of " + ", ".join(map(repr, numbers)), value):
            setattr(message, field, numbers.get(value.replace("_", "-"), ()))
    elif described.type == described.TYPE_BOOL:
        setattr(message, field, bool(value))
    else:
        kinds = {described.TYPE_DOUBLE: "a number", described.TYPE_STRING: "a string"}
        with expecting(argument, kinds.get(described.type, "a whole number within range"), value):
            is_whole = described.type not in kinds and isinstance(value, float | np.floating) and value % 1 == 0
            setattr(message, field, int(value) if is_whole else value)


def numbers(value: Any) -> NDArray[Any]:
    array = np.asarray(value if hasattr(value, "__getitem__") else list(value))
    if array.dtype.kind not in "biuf":
        raise TypeError
    return array


def whole(array: NDArray[Any]) -> NDArray[np.int32]:
    with np.errstate(invalid="ignore"):
        converted = array.astype(np.int32)
    if (converted != array).any():
        raise ValueError
    return converted


def whole_pair(value: Any) -> tuple[int, int]:
    first, second = value
    if int(first) != first or int(second) != second or max(abs(int(first)), abs(int(second))) >= 2**31:
        raise ValueError
    return int(first), int(second)


def set_cell(message: Message, cell: tuple[int, int]) -> None:
    message.row, message.col = cell
