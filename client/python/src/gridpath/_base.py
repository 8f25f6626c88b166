"""What the blocking client and the asyncio one share."""

import functools
import inspect
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

from ._connection import Connection
from ._errors import InvalidArgumentError
from ._results import Result
from ._session import Session, checked_timeout
from ._settings import FilePath, settle

P = ParamSpec("P")
Answer = TypeVar("Answer")
Item = TypeVar("Item")
Kind = TypeVar("Kind")
Method = TypeVar("Method", bound=Callable[..., Any])


class Caller(Protocol):
    _connection: Connection


class BaseClient:
    def __init__(
        self,
        address: str | Sequence[str] | None = None,
        *,
        token: str | None = None,
        tls: bool | None = None,
        ca: FilePath | None = None,
        cert: FilePath | None = None,
        key: FilePath | None = None,
        timeout: float | None = None,
    ) -> None:
        """Connects on the first call: to HOST:PORT, to several replicas, or with no address to the private server.

        Unless `tls` says otherwise, it speaks clear text to this machine and TLS to any other. `ca` is
        a PEM file of authorities to trust, and `cert` and `key` identify this client. `timeout` is the
        seconds that a call may take unless it gives its own.
        """
        if address is None and (token, tls, ca, cert, key) != (None,) * 5:
            raise InvalidArgumentError("address", "is required with token, tls, ca, cert or key")
        settings = None if address is None else settle(address, token, tls, ca, cert, key)
        self._connection = Connection(settings, checked_timeout(timeout))

    def close(self) -> None:
        """Ends the connections, and any calls on them. A later call connects again."""
        self._connection.close()


class BaseStream(Generic[Item]):
    result: Result | None = None
    """A trace's result, once the last expansion has been read."""

    def __init__(self, session: Session, chunks: Generator[list[Item], None, Result | None]) -> None:
        self._session, self._chunks = session, chunks
        self._items: deque[Item] = deque()
        self._has_ended = False
        self._reading = threading.Lock()

    def _refill(self) -> None:
        with self._reading:
            try:
                while not self._items and not self._has_ended:
                    self._items.extend(next(self._chunks))
            except StopIteration as end:
                self.result, self._has_ended = end.value, True

    def _close(self) -> None:
        self._session.cancel()
        with self._reading:
            self._chunks.close()
            self._items.clear()
            self._has_ended = True


def documented_as(operation: Callable[..., Any], method: Method, hidden: int = 1) -> Method:
    """Gives a method the name, the docstring and the arguments of an operation, less its first few."""
    functools.update_wrapper(method, operation, assigned=("__name__", "__qualname__", "__doc__"), updated=())
    shown = list(inspect.signature(operation).parameters.values())[hidden:]
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    vars(method)["__signature__"] = inspect.Signature([own, *shown])
    return method


def giving(kind: Kind, operation: Callable[Concatenate[Kind, P], Answer]) -> Callable[P, Answer]:
    """Chooses the class of the stored grids or maps that an operation returns."""

    def chosen(*args: P.args, **kwargs: P.kwargs) -> Answer:
        return operation(kind, *args, **kwargs)

    return documented_as(operation, chosen, hidden=2)


def about_itself(method: Callable[Concatenate[Caller, Any, P], Answer]) -> Callable[Concatenate[Caller, P], Answer]:
    """Makes a method whose first argument is a grid into a method of that grid."""

    def own(self: Caller, /, *args: P.args, **kwargs: P.kwargs) -> Answer:
        return method(self, self, *args, **kwargs)

    return documented_as(method, own, hidden=2)
