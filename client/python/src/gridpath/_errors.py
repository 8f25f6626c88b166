"""The exceptions, and the server's faults reworded in terms of Python's arguments."""

import re
from typing import Any

from ._api import message_class


class Error(Exception):
    """A call failed. "No path" is a result, and never one of these."""

    code: str = "UNKNOWN"
    """The name of the gRPC status code."""
    retry_after: float | None = None
    """How many seconds a busy server asked to be left alone."""


class InvalidArgumentError(Error, ValueError):
    """An argument is wrong, or past a limit."""

    code = "INVALID_ARGUMENT"

    def __init__(self, argument: str, problem: str) -> None:
        super().__init__(argument, problem)
        self.argument = argument
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.argument}: {self.problem}" if self.argument else self.problem


class NotFoundError(Error, LookupError):
    """No stored grid has that id, or no map that name."""


class ConflictError(Error):
    """if_revision is not the map's revision. Nothing changed."""


class UnavailableError(Error, ConnectionError):
    """The server is busy or out of reach, and retries did not help."""

    code = "UNAVAILABLE"


class DeadlineError(Error, TimeoutError):
    """The call ran past its timeout, or the server's default one."""

    code = "DEADLINE_EXCEEDED"


class AccessError(Error, PermissionError):
    """The server wants a token, or one that may write."""


_CLASSES: dict[str, type[Error]] = {
    "NOT_FOUND": NotFoundError,
    "ABORTED": ConflictError,
    "UNAVAILABLE": UnavailableError,
    "DEADLINE_EXCEEDED": DeadlineError,
    "UNAUTHENTICATED": AccessError,
    "PERMISSION_DENIED": AccessError,
}

# Both tables apply in order. The first is for the API's names wherever they occur.
_WORDS = {
    r"\bthis move_set, moves\b": "these moves",
    r"\bmove_set\b": "moves",
    r"\bagent_(radius|size)\b": r"\1",
    r"\bgrid\.(?=legend|heights|layout|links|frame|wrap|edits)": "",
    r"\bwrap_(rows|cols)\b": "wrap",
    r"\borigin_heading\b": "heading",
    r"\binclude_moves\b": "flow()",
    r"\bturns\.cost_per90\b": "turn_cost_per_90",
    r"\bturns\.cost\b": "turn_cost",
    r"\bmargin\.distance\b": "margin",
    r"\bmargin\.weight\b": "margin_weight",
    r"\b(rules|query|options|turns|climb)\.(?=\w)": "",
    r"\bPutGrid\b": "put_grid",
    r"\bPutMap\b": "put_map",
}
_PATHS = {
    r"\bgoals\b": "goal",
    r"^headings": "facing",
    r"^terrain.*exits.*": "exits",
    r"^(terrain|edits|heights)\b.*": r"\1",
    r"^grid\.(name|id|revision)$": r"\1",
    r"^grid\.rows\[": "grid[",
    r"^grid\..*": "grid",
    r"^(links\[\d+\])\.from": r"\1.start",
    r"^(links\[\d+\])\.to": r"\1.end",
}


def _reword(text: str, table: dict[str, str]) -> str:
    for pattern, replacement in table.items():
        text = re.sub(pattern, replacement, text)
    return text


def _detail(call: Any, name: str) -> Any:
    encoded = dict(call.trailing_metadata() or ()).get("grpc-status-details-bin", b"")
    for detail in message_class("google.rpc.Status").FromString(encoded).details:
        if detail.type_url.endswith("/" + name):
            return message_class(name).FromString(detail.value)
    return None


def from_call(call: Any) -> Error:
    """Converts a failed gRPC call."""
    if (bad := _detail(call, "google.rpc.BadRequest")) and bad.field_violations:
        fault = bad.field_violations[0]
        return InvalidArgumentError(_reword(_reword(fault.field, _WORDS), _PATHS), _reword(fault.description, _WORDS))
    code = call.code().name
    error = _CLASSES.get(code, Error)(_reword(call.details() or code, _WORDS))
    error.code = code
    if busy := _detail(call, "google.rpc.RetryInfo"):
        error.retry_after = busy.retry_delay.seconds + busy.retry_delay.nanos / 1e9
    return error


def renumbered(error: InvalidArgumentError, **firsts: int) -> InvalidArgumentError:
    """Counts an index from the start of the caller's list, of which a request held the part from `first` on."""
    argument = re.sub(r"^(\w+)\[(\d+)\]", lambda m: f"{m[1]}[{int(m[2]) + firsts.get(m[1], 0)}]", error.argument)
    return InvalidArgumentError(argument, error.problem)
