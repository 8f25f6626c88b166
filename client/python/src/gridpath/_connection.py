"""The channels to a client's servers, and whose turn it is."""

import functools
import itertools
import os
import time
from typing import Any

import grpc

from . import _private
from ._api import BALANCING, Message
from ._settings import Settings, is_local

_SHUN_SECONDS = 30

_CHANNEL_OPTIONS = [
    ("grpc.service_config", BALANCING),
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.enable_retries", 0),  # Session retries, since gRPC cannot move a call to another channel.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.max_receive_message_length", -1),
    ("grpc.use_local_subchannel_pool", 1),  # Or a forked child would be given its parent's sockets.
    ("SingleThreadedUnaryStream", 1),  # Spares each message a change of thread.
]


class Connection:
    """Reaches the servers in its settings or, with none, the private one."""

    def __init__(self, settings: Settings | None, timeout: float | None) -> None:
        self._settings = settings
        self.timeout = timeout
        self.limits: Message = None
        # By process and address. A forked child must neither use nor close its parent's.
        self._channels: dict[tuple[int, str], grpc.Channel] = {}
        self._shunned_until: dict[str, float] = {}
        self._turns = itertools.count()

    def settings(self) -> Settings:
        if self._settings:
            return self._settings
        server = _private.server()
        return Settings((server.address,), server.token, folder=server.folder)

    def in_turn(self, addresses: tuple[str, ...]) -> list[str]:
        """Orders the replicas for one attempt, with any that failed lately last."""
        first, now = next(self._turns) % len(addresses), time.monotonic()
        return sorted(addresses[first:] + addresses[:first], key=lambda a: self._shunned_until.get(a, now) > now)

    def channel(self, settings: Settings, address: str) -> grpc.Channel:
        key = os.getpid(), address
        return self._channels.get(key) or self._channels.setdefault(key, _dial(settings, address))

    def report_lost(self, address: str) -> None:
        """The next attempt connects afresh. The old channel closes when its last call lets go of it."""
        self._shunned_until[address] = time.monotonic() + _SHUN_SECONDS
        self._channels.pop((os.getpid(), address), None)

    def close(self) -> None:
        for key in list(self._channels):
            if key[0] == os.getpid() and (channel := self._channels.pop(key, None)):
                channel.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.settings(), self.timeout)


@functools.lru_cache(maxsize=64)
def _unpickled(settings: Settings, timeout: float | None) -> Connection:
    """A pool's worker connects once, and not for each task."""
    return Connection(settings, timeout)


def _dial(settings: Settings, address: str) -> grpc.Channel:
    # A proxy would carry a local call, and its token, off this machine in the clear.
    options = [*_CHANNEL_OPTIONS, ("grpc.enable_http_proxy", int(not is_local(address)))]
    if settings.tls:
        return grpc.secure_channel(address, settings.credentials(), options)
    return grpc.insecure_channel(address, options)
