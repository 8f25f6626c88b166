"""The private server's life, seen from interpreters of their own."""

import os
import signal
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

import pytest
from conftest import wait_until

PRELUDE = """
import multiprocessing, os, signal, sys
import gridpath
from gridpath import _private

def step(weight=7):
    return gridpath.solve([[1, weight]], (0, 0), (0, 1)).cost
"""


class Interpreter(subprocess.Popen[str]):
    def __init__(self, temporary: Path, code: str, **environment: str) -> None:
        super().__init__(
            [sys.executable, "-W", "error::ResourceWarning", "-c", PRELUDE + textwrap.dedent(code)],
            env={**os.environ, "TMPDIR": str(temporary), **environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def line(self) -> str:
        assert self.stdout
        return self.stdout.readline().strip()

    def printed(self) -> list[str]:
        """Returns once every server has ended too, since each holds standard error."""
        out, errors = self.communicate(timeout=60)
        assert "Traceback" not in errors
        assert "ResourceWarning" not in errors
        return out.split()


@pytest.fixture
def temporary() -> Iterator[Path]:
    """Checks that no server leaves its folder."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)
        assert not list(Path(folder).rglob("gridpath-*"))


def test_it_starts_on_first_use_whatever_the_environment(temporary: Path) -> None:
    code = "print(len(os.listdir(os.environ['TMPDIR'])), step(), len(gridpath.solve(['.'], (0, 0), (0, 0)).png()) > 0)"
    interpreter = Interpreter(temporary, code, GRIDPATHD_STORE="nowhere://", GRIDPATH_ADDR="")
    assert interpreter.printed() == ["0", "7.0", "True"]


def test_with_no_socket_it_uses_a_token(temporary: Path) -> None:
    (deep := temporary / ("x" * 110)).mkdir()
    assert Interpreter(deep, "print(step(), bool(_private.server().token))").printed() == ["7.0", "True"]


def test_it_ends_after_kill_9_though_a_child_lives_on(temporary: Path) -> None:
    code = """
        step()
        if os.fork() == 0:
            print(step(), flush=True)
            sys.stdin.readline()
            print(step(8))
        else:
            signal.pause()
    """
    interpreter = Interpreter(temporary, code)
    assert interpreter.line() == "7.0"
    (folder,) = temporary.iterdir()
    interpreter.kill()
    wait_until(lambda: not folder.exists())
    assert interpreter.printed() == ["8.0"]


def test_a_child_shares_it_and_does_not_end_it(temporary: Path) -> None:
    code = """
        keep = gridpath.put_map("keep", [[1, 1]])
        for value in 2, 3, 4:
            if os.fork() == 0:
                keep[0, 1] = value
                sys.exit()
            print(os.wait()[1], keep.solve((0, 0), (0, 1)).cost, flush=True)
    """
    assert Interpreter(temporary, code).printed() == ["0", "2.0", "0", "3.0", "0", "4.0"]


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_pools(temporary: Path, method: str) -> None:
    code = f"""
        keep = gridpath.put_map("keep", [[1, 5]])
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            tasks = [(grid, (0, 0), (0, 1)) for grid in (keep, [[1, 6]])]
            print(*(result.cost for result in pool.starmap(gridpath.solve, tasks)), step())
    """
    assert Interpreter(temporary, code).printed() == ["5.0", "6.0", "7.0"]


def test_workers_that_start_their_own_leave_nothing(temporary: Path) -> None:
    code = """
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*pool.map(step, [2, 3]))
    """
    assert Interpreter(temporary, code).printed() == ["2.0", "3.0"]


def test_the_terminal_s_ctrl_c_spares_it(temporary: Path) -> None:
    code = """
        keep = gridpath.put_map("keep", [[1, 5]])
        try:
            print("ready", flush=True)
            while True:
                step()
        except KeyboardInterrupt:
            print(keep.solve((0, 0), (0, 1)).cost)
    """
    interpreter = Interpreter(temporary, code)
    assert interpreter.line() == "ready"
    os.killpg(interpreter.pid, signal.SIGINT)
    assert interpreter.printed() == ["5.0"]


def test_it_is_replaced_if_it_dies(temporary: Path) -> None:
    code = """
        step()
        process = _private.server().process
        process.kill()
        process.wait()
        print(step())
    """
    assert Interpreter(temporary, code).printed() == ["7.0"]


def test_a_program_s_own_generated_code_imports_beside_the_package(temporary: Path) -> None:
    (generated := temporary / "gridpath" / "v1").mkdir(parents=True)
    (generated / "own_pb2.py").write_text(
        "from google.protobuf import descriptor_pb2, descriptor_pool\n"
        "file = descriptor_pb2.FileDescriptorProto(name='gridpath/v1/grid.proto', package='gridpath.v1')\n"
        "file.message_type.add(name='Grid')\n"
        "descriptor_pool.Default().Add(file)\n"
    )
    code = "import gridpath.v1.own_pb2; print(step())"
    assert Interpreter(temporary, code, PYTHONPATH=str(temporary)).printed() == ["7.0"]
