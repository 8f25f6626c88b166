"""The API's messages and retry policy, as the build took them from the Go module."""

import json
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

BUILT = Path(__file__).with_name("_built")

Message = Any


def _load_pool() -> Any:
    """Uses a pool of its own, so a program's generated copy of the API does not clash with this one."""
    pool: Any = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString((BUILT / "descriptors.binpb").read_bytes()).file:
        for message in file.message_type:
            for field in message.field:
                # Packed numbers are bytes on the wire, which NumPy reads and writes whole.
                if field.label == field.LABEL_REPEATED and field.type in (field.TYPE_DOUBLE, field.TYPE_SINT32):
                    field.type = field.TYPE_BYTES
        pool.Add(file)
    return pool


_pool = _load_pool()


def message_class(full_name: str) -> Any:
    return message_factory.GetMessageClass(_pool.FindMessageTypeByName(full_name))


class _Messages:
    """Gives the class of any message of the API, as in pb.Cell."""

    def __getattr__(self, name: str) -> Any:
        try:
            setattr(self, name, message_class("gridpath.v1." + name))
        except KeyError:
            raise AttributeError(name) from None
        return getattr(self, name)


pb = _Messages()
SERVICE = "gridpath.v1.GridPathService"

_config = json.loads((BUILT / "service_config.json").read_text())
_methods = _config.pop("methodConfig")[0]
BALANCING = json.dumps(_config)
REPEATABLE = frozenset(name["method"] for name in _methods["name"])


def _list_backoffs(policy: dict[str, Any]) -> list[float]:
    first, longest = (float(policy[key].removesuffix("s")) for key in ("initialBackoff", "maxBackoff"))
    return [min(first * policy["backoffMultiplier"] ** i, longest) for i in range(policy["maxAttempts"] - 1)]


BACKOFFS = _list_backoffs(_methods["retryPolicy"])


def choices(enum: Any) -> dict[str, int]:
    """Spells an enum's values as the command line does: MOVE_SET_ANY_ANGLE is "any-angle"."""
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    return {value.name.removeprefix(prefix).lower().replace("_", "-"): value.number for value in enum.values[1:]}


def spellings(enum_name: str) -> dict[int, Any]:
    return {number: word for word, number in choices(_pool.FindEnumTypeByName("gridpath.v1." + enum_name)).items()}
