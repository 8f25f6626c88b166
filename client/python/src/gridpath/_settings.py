"""Where a client's servers are, and how calls to them are secured."""

import ipaddress
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from ._errors import InvalidArgumentError

FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Settings:
    addresses: tuple[str, ...]
    token: str = field(default="", repr=False)
    tls: bool = False
    ca: str | None = None
    cert: str | None = None
    key: str | None = None
    folder: str = ""
    """Set for the private server alone, which reads large arrays from there."""

    def credentials(self) -> grpc.ChannelCredentials:
        """Reads the files afresh, so that they can be renewed in place."""
        return grpc.ssl_channel_credentials(_pem("ca", self.ca), _pem("key", self.key), _pem("cert", self.cert))


def settle(
    address: str | Sequence[str],
    token: str | None,
    tls: bool | None,
    ca: FilePath | None,
    cert: FilePath | None,
    key: FilePath | None,
) -> Settings:
    addresses = _split_replicas(address)
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise InvalidArgumentError("token", "must be printable ASCII characters, with no spaces or line ends")
    if (cert is None) != (key is None):
        raise InvalidArgumentError("key" if cert else "cert", "mutual TLS needs both a certificate and its key")
    has_files = ca is not None or cert is not None
    if tls is None:
        tls = has_files or not all(map(is_local, addresses))
    elif has_files and not tls:
        raise InvalidArgumentError("tls", "cannot be False with ca, cert or key")
    ca, cert, key = (None if path is None else os.path.abspath(path) for path in (ca, cert, key))
    settings = Settings(addresses, token or "", tls, ca, cert, key)
    settings.credentials()  # A bad file fails here, and not in the first call.
    return settings


def _split_replicas(address: str | Sequence[str]) -> tuple[str, ...]:
    replicas = tuple(part.strip() for part in (address.split(",") if isinstance(address, str) else address))
    for replica in replicas or ("",):
        if replica.startswith(("http://", "https://")):
            raise InvalidArgumentError("address", f"{replica!r} is a URL; give HOST:PORT alone")
        if not re.fullmatch(r".*:\d+|unix:.+", replica):
            raise InvalidArgumentError("address", f"{replica!r} is not HOST:PORT or unix:///PATH")
    return tuple("localhost" + replica if replica.startswith(":") else replica for replica in replicas)


def is_local(address: str) -> bool:
    host = address.removeprefix("dns:///").rpartition(":")[0].strip("[]")
    try:
        return address.startswith("unix:/") or host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _pem(argument: str, path: str | None) -> bytes | None:
    if path is None:
        return None
    content = Path(path).read_bytes()
    if b"-----BEGIN " not in content:
        raise InvalidArgumentError(argument, f"{path} is not a PEM file")
    return content
