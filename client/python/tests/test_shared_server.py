"""TLS, tokens, retries and replicas."""

import signal
import socket
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import trustme
from conftest import Serve

import gridpath
from gridpath import Client


def step(client: Client, **options: Any) -> float:
    return client.solve([[1, 7]], (0, 0), (0, 1), **options).cost


def test_tokens(serve: Serve, tmp_path: Path) -> None:
    (tmp_path / "tokens").write_text("looker read\n")
    address = serve(f"--token-file={tmp_path}/tokens").address
    with Client(address) as stranger, pytest.raises(gridpath.AccessError) as refused:
        step(stranger)
    assert refused.value.code == "UNAUTHENTICATED"
    with Client(address, token="looker") as reader:
        assert step(reader) == 7
        with pytest.raises(PermissionError):
            reader.put_grid([[1]])


def test_mutual_tls_with_a_certificate_renewed_in_place(serve: Serve, tmp_path: Path) -> None:
    authority = trustme.CA()
    ca, own, theirs = tmp_path / "ca.pem", tmp_path / "client.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(theirs)
    trustme.CA().issue_cert("stranger").private_key_and_cert_chain_pem.write_to_path(own)
    address = serve(f"--tls-cert={theirs}", f"--tls-key={theirs}", f"--tls-client-ca={ca}").address
    with Client(address, ca=ca, cert=own, key=own) as client:
        with pytest.raises(gridpath.UnavailableError):
            step(client)
        authority.issue_cert("friend").private_key_and_cert_chain_pem.write_to_path(own)
        assert step(client) == 7


@pytest.mark.parametrize(
    ("address", "tls"),
    [
        ("localhost:1", False),
        (":1", False),
        ("[::1]:1,127.0.0.2:1", False),
        ("unix:///run/socket", False),
        ("maps.invalid:1", True),
        ("localhost.invalid:1", True),
        ("localhost:1,192.0.2.1:1", True),
    ],
)
def test_only_this_machine_gets_clear_text_by_default(address: str, tls: bool) -> None:
    assert Client(address, token="secret")._connection.settings().tls is tls  # It connects only on a call.


def test_a_local_call_ignores_a_proxy(serve: Serve, monkeypatch: pytest.MonkeyPatch) -> None:
    with socket.create_server(("127.0.0.1", 0)) as proxy, Client(serve().address, timeout=20) as client:
        monkeypatch.setenv("grpc_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_grpc_proxy", "")
        assert step(client) == 7


@pytest.mark.parametrize(
    ("arguments", "blamed"),
    [
        ({"address": ""}, "address"),
        ({"address": "localhost"}, "address"),
        ({"address": "https://localhost:1"}, "address"),
        ({"token": "secret"}, "address"),
        ({"address": ":1", "token": "secret\n"}, "token"),
        ({"address": ":1", "cert": __file__}, "key"),
        ({"address": ":1", "ca": Path(__file__).with_name("conftest.py")}, "ca"),
        ({"address": ":1", "ca": __file__, "tls": False}, "tls"),
    ],
)
def test_bad_settings(arguments: dict[str, Any], blamed: str) -> None:
    with pytest.raises(ValueError, match=f"^{blamed}: "):
        Client(**arguments)


def test_replicas_take_turns_and_outlive_each_other(serve: Serve, tmp_path: Path) -> None:
    replicas = [serve(f"--store={tmp_path.as_uri()}") for _ in range(2)]
    addresses = [replica.address for replica in replicas]
    with Client(addresses) as client:
        keep, stored = client.put_map("keep", [[1, 1]]), client.put_grid([[1]])
        for value in range(2, 6):
            keep[0, 1] = value
            assert [keep.solve((0, 0), (0, 1)).cost for _ in range(2)] == [value] * 2
        for replica in replicas:
            replica.await_entry(method="Solve")
        replicas[0].kill()
        assert [step(client) for _ in range(4)] == [7] * 4
        stored.delete()
        assert client.list_grids() == []
        replicas[1].kill()
        with pytest.raises(ConnectionError, match=r"no answer from 127\.0\.0\.1"):
            step(client)


def test_a_busy_server_is_tried_again(serve: Serve) -> None:
    daemon = serve("--max-calls=1")
    with Client(daemon.address) as client:
        client.solve([[1]], (0, 0), (0, 0))
        hog = client.trace(np.ones((1000, 1000), bool), (0, 0), (999, 999), algorithm="dijkstra")
        with pytest.raises(gridpath.UnavailableError) as busy:
            step(client)
        assert busy.value.retry_after
        for _ in range(5):
            daemon.await_entry(method="Solve", code="Unavailable")

        def release() -> None:
            daemon.await_entry(method="Solve", code="Unavailable")
            hog.close()

        threading.Thread(target=release).start()
        assert step(client) == 7


def test_a_broken_stream_is_not_repeated(serve: Serve) -> None:
    daemon = serve()
    with Client(daemon.address) as client:
        trace = client.trace(np.ones((1000, 1000), bool), (0, 0), (999, 999), algorithm="dijkstra")
        daemon.kill()
        serve(f"--listen={daemon.address}")
        with pytest.raises(gridpath.UnavailableError):
            list(trace)
        assert step(client) == 7


def test_timeout(serve: Serve) -> None:
    daemon = serve()
    daemon.process.send_signal(signal.SIGSTOP)
    with Client(daemon.address, timeout=0.05) as client, pytest.raises(TimeoutError):
        step(client)
