"""The server that this interpreter starts for itself, and shares with its forked children."""

import atexit
import json
import os
import select
import shutil
import subprocess
import sys
import threading
from typing import IO, cast

from ._errors import UnavailableError
from ._programs import path_of


class Server:
    """A `gridpathd private`, which ends when its input is closed, as the system does however this process ends."""

    def __init__(self) -> None:
        self._owner = os.getpid()
        self.process = subprocess.Popen(
            [path_of("gridpathd"), "private"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Either keeps the terminal's Ctrl-C from it.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._input, self._output = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self.folder = ""
        try:
            if not (line := self._output.readline()):
                raise UnavailableError("the private server did not start; it wrote the cause to standard error")
        except BaseException:
            self.stop()
            raise
        invitation = json.loads(line)
        self.address: str = invitation["address"]
        self.token: str = invitation["token"]
        self.folder = invitation["folder"]

    def is_running(self) -> bool:
        if self._owner == os.getpid():
            return self.process.poll() is None
        # It is not this process's child, but its output closes when it ends.
        output = select.poll()
        output.register(self._output)
        return not output.poll(0)

    def disown(self) -> None:
        """Keeps a forked child from holding the server open."""
        self._input.close()
        self.process.poll()  # Popen learns that it has nothing to wait for.

    def stop(self) -> None:
        self._input.close()
        self._output.close()
        if self._owner == os.getpid():
            self.process.terminate()  # A child forked by C code may still hold its input.
            self.process.wait()
            if self.folder:
                shutil.rmtree(self.folder, ignore_errors=True)  # It is there only if the server was killed.


_lock = threading.Lock()
_server: Server | None = None


def server() -> Server:
    """Returns the server, and starts one if there is none or it has ended."""
    global _server
    with _lock:
        if _server and not _server.is_running():
            _stop()
        _server = _server or Server()
        return _server


@atexit.register
def _stop() -> None:
    global _server
    ended, _server = _server, None
    if ended:
        ended.stop()


def _after_fork_in_child() -> None:
    if _server:
        _server.disown()
    _lock.release()


if sys.platform != "win32":
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_after_fork_in_child)
