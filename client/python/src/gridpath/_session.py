"""Makes the calls of one operation, with its deadline, retries and cancellation."""

import random
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from numbers import Real
from typing import Any

import grpc

from . import _errors
from ._api import BACKOFFS, REPEATABLE, SERVICE, Message, pb
from ._connection import Connection
from ._errors import DeadlineError, Error, InvalidArgumentError
from ._settings import Settings

Request = bytes | Callable[[], Iterator[bytes]]
"""An encoded message, or a function that gives the messages of an upload anew for each attempt."""


class Session:
    """One thread makes the calls, and any may cancel them."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.metadata: list[tuple[str, str]] = []
        self._began = time.monotonic()
        self._timeout: float | None = None
        self._cancelled = threading.Event()
        self._call: Any = None
        self._last_address = ""

    def limit(self, timeout: float | None) -> None:
        """Replaces the client's timeout, unless given None."""
        self._timeout = checked_timeout(timeout)

    def cancel(self) -> None:
        self._cancelled.set()
        if call := self._call:
            call.cancel()

    def limits(self) -> Message:
        self.connection.limits = self.connection.limits or self.call("GetLimits", b"")
        return self.connection.limits

    def call(self, method: str, request: Request) -> Message:
        if method in REPEATABLE:
            (response,) = self._retried(method, request, is_stream=False)
            return response
        self.call("GetLimits", b"")  # Finds a replica that is up, for the only attempt.
        (response,) = self._attempt(self.connection.settings(), self._last_address, method, request)
        return response

    def stream(self, method: str, request: Request) -> "closing[Generator[Message, None, None]]":
        """Leaving the context cancels the call."""
        return closing(self._retried(method, request, is_stream=True))

    def _retried(self, method: str, request: Request, is_stream: bool) -> Generator[Message, None, None]:
        settings, backoffs = self.connection.settings(), iter(BACKOFFS)
        while True:
            failures = []
            for address in self.connection.in_turn(settings.addresses):
                delivered = False
                try:
                    with closing(self._attempt(settings, address, method, request)) as responses:
                        for response in responses if is_stream else list(responses):
                            delivered = True
                            yield response
                    return
                except Error as error:
                    if delivered or not _is_transient(error):
                        raise
                    failures.append(error)
            failure = max(failures, key=lambda error: error.retry_after or 0)
            # A private server is busy only with this program's own calls, which will end.
            if not (settings.folder and failure.retry_after) and (backoff := next(backoffs, None)) is None:
                raise failure
            pause = failure.retry_after or random.uniform(0.8, 1.2) * (backoff or 0)
            self._cancelled.wait(min(pause, self._time_left() or pause))

    def _attempt(
        self, settings: Settings, address: str, method: str, request: Request
    ) -> Generator[Message, None, None]:
        self._last_address = address
        channel: Any = self.connection.channel(settings, address)
        path = f"/{SERVICE}/{method}"
        metadata = [*self.metadata, ("authorization", "Bearer " + settings.token)] if settings.token else self.metadata
        # One reply is a stream of one on the wire, and only a stream can be cancelled from another thread.
        if isinstance(request, bytes):
            call = channel.unary_stream(path)(request, self._time_left(), metadata)
        else:
            call = channel.stream_stream(path)(request(), self._time_left(), metadata)
        self._call = call
        try:
            if self._cancelled.is_set():
                call.cancel()
            yield from map(getattr(pb, method + "Response").FromString, call)
        except grpc.RpcError as failed:
            error = _errors.from_call(failed)
            if _is_transient(error) and error.retry_after is None:
                self.connection.report_lost(address)
                error.args = (f"no answer from {address}: {error}",)
            raise error from None
        finally:
            self._call = None
            call.cancel()

    def _time_left(self) -> float | None:
        if self._cancelled.is_set():
            cancelled = Error("the call was cancelled")
            cancelled.code = "CANCELLED"
            raise cancelled
        timeout = self._timeout or self.connection.timeout
        if timeout is None or timeout == float("inf"):
            return None
        if (left := self._began + timeout - time.monotonic()) <= 0:
            raise DeadlineError(f"the call ran past its timeout of {timeout:g} s")
        return left


def checked_timeout(timeout: float | None) -> float | None:
    if timeout is not None and not (isinstance(timeout, Real) and timeout > 0):
        raise InvalidArgumentError("timeout", f"is {timeout!r}, but must be a number of seconds above 0")
    return timeout


def _is_transient(error: Error) -> bool:
    """A proxy reports a lost connection as a reset stream."""
    return error.code == "UNAVAILABLE" or (error.code == "INTERNAL" and "RST_STREAM" in str(error))
