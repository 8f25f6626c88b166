"""Runs the Go programs that the package carries."""

import os
import re
import subprocess
import sys
import warnings

from ._api import BUILT
from ._errors import Error, InvalidArgumentError
from ._wire import Parts, delimited

_EXIT_REFUSED = 2


def path_of(program: str) -> str:
    return str(BUILT / (program + ".exe" if sys.platform == "win32" else program))


def pipe(blamed: str, arguments: list[str], *messages: Parts) -> bytes:
    """Runs `gridpath pipe`. What it refuses is the fault of the argument `blamed`, and its notes become warnings."""
    sent = b"".join(part for message in messages for part in delimited(message))
    ran = subprocess.run([path_of("gridpath"), "pipe", *arguments], input=sent, capture_output=True, check=False)
    notes = [_as_python(note) for note in re.split(r"(?m)^gridpath: ", ran.stderr.decode(errors="replace")) if note]
    if ran.returncode == _EXIT_REFUSED and notes:
        raise InvalidArgumentError(blamed, notes[-1])
    if ran.returncode:
        raise Error(f"the gridpath program ended with status {ran.returncode}", *notes)
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return ran.stdout


def _as_python(note: str) -> str:
    """Rewrites advice such as "--zero free" as zero="free"."""

    def legend(match: re.Match[str]) -> str:
        pairs = (pair.rpartition("=") for pair in match[1].split(","))
        return "legend={" + ", ".join(f'"{symbol}": {value}' for symbol, _, value in pairs) + "}"

    def keyword(match: re.Match[str]) -> str:
        name, value = match[1].replace("-", "_"), match[2]
        return name if value is None else f'{name}="{value}"' if value.islower() else f"{name}={value}"

    note = re.sub(r"--legend '([^']*)'", legend, note.strip())
    note = re.sub(r"--(assume-metres|invert)\b", r"--\1=True", note)
    return re.sub(r"(?<!\S)--([a-z][a-z-]*)(?: (-?\d+|[A-Z]+|wall|free|header|ignore)\b)?", keyword, note)


def _become(program: str) -> None:
    command = [path_of(program), *sys.argv[1:]]
    if sys.platform == "win32":  # There, exec returns to the shell at once.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def run_gridpath() -> None:
    _become("gridpath")


def run_gridpathd() -> None:
    _become("gridpathd")
