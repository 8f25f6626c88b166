import json
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator

import pytest

from gridpath._programs import path_of

# A shell's background job starts with Ctrl-C ignored, as would the interpreters that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Daemon:
    """A real gridpathd on loopback, which logs every call."""

    def __init__(self, *flags: str) -> None:
        usual = ["--listen=127.0.0.1:0", "--store=mem://", "--drain-delay=0", "--log-format=json", "--log-level=debug"]
        self.process = subprocess.Popen([path_of("gridpathd"), *usual, *flags], stderr=subprocess.PIPE)
        self.address: str = self.await_entry(msg="listening")["address"]

    def await_entry(self, **wanted: str) -> dict[str, str]:
        assert self.process.stderr
        # The suite's own timeout ends when a test fails, and so does not cover its teardown.
        deadline = threading.Timer(60, self.process.kill)
        deadline.start()
        try:
            for line in self.process.stderr:
                entry: dict[str, str] = json.loads(line)
                if all(value in entry.get("grpc." + key, entry.get(key, "")) for key, value in wanted.items()):
                    return entry
        finally:
            deadline.cancel()
            deadline.join()
        raise AssertionError(f"the server ended without logging {wanted}")

    def kill(self) -> None:
        with self.process:
            self.process.kill()


Serve = Callable[..., Daemon]


@pytest.fixture
def serve() -> Iterator[Serve]:
    daemons: list[Daemon] = []

    def start(*flags: str) -> Daemon:
        daemons.append(Daemon(*flags))
        return daemons[-1]

    yield start
    for daemon in daemons:
        daemon.kill()


def wait_until(condition: Callable[[], object]) -> None:
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")
