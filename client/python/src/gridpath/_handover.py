"""Gives a large array to the private server as a file, which is several times as fast as a message."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from . import _wire
from ._bands import Encoder

WORTHWHILE_BYTES = 1 << 17


@contextmanager
def handed_over(folder: str, encoder: Encoder) -> Iterator[list[tuple[str, str]]]:
    """Yields the metadata that names the files, and then removes them."""
    files: dict[str, BinaryIO] = {}
    try:
        with ExitStack() as closing:
            for field, rows in encoder.array_bands():
                if field not in files:
                    files[field] = closing.enter_context(Path(folder, secrets.token_hex(16)).open("xb"))
                dtype = "u1" if field == "cells" else "<f4" if np.can_cast(rows.dtype, np.float32) else "<f8"
                files[field].write(_wire.raw(rows, dtype))
        yield [("gridpath-" + field, os.path.basename(file.name)) for field, file in files.items()]
    finally:
        for file in files.values():
            Path(file.name).unlink(missing_ok=True)
