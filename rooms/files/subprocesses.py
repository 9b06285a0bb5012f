"""Reads uploaded files in a short-lived child process, one at a time per worker.

A parser holds the GIL, and a hostile file can make it take all memory, loop or crash. In a child
with limits, none of that reaches the rooms.
"""

import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple, cast

from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile

from rooms.files import subprocess_main
from rooms.transport.request_queue import FairQueue, outside_slot

MAX_SECONDS = 30
MAX_WAITING = 20

logger = logging.getLogger(__name__)
queue = FairQueue(1, MAX_WAITING)

Args = TypeVarTuple("Args")
Result = TypeVar("Result")


class ChildFailedError(Exception):
    """The child ran out of memory or time, or crashed."""


class FileContent:
    """Unpickles as the file's bytes."""

    def __init__(self, path: str) -> None:
        self._path = Path(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Path.read_bytes, (self._path,)


def content_for_child(file: UploadedFile) -> bytes:
    """An argument for `run_limited`. A large upload stays on disk while its request waits."""
    if isinstance(file, TemporaryUploadedFile):
        return cast(bytes, FileContent(file.temporary_file_path()))
    return cast(bytes, file.read())


def run_limited(function: Callable[[*Args], Result], *args: *Args) -> Result:
    """Returns what `function(*args)` returns in a child process, or raises what it raises.

    The function, its arguments and its outcome are pickled, and its module must not need Django's
    settings. Call it outside a transaction. Raises RefusalError if too many are waiting.
    """
    with outside_slot(queue):
        try:
            child = subprocess.run(
                [sys.executable, "-P", "-m", subprocess_main.__name__],
                input=pickle.dumps((function, args)),
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                capture_output=True,
                timeout=MAX_SECONDS,
                check=True,
            )
        except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as failure:
            logger.info("%s failed: %s %r", function, failure, (failure.stderr or b"")[-500:])
            raise ChildFailedError from failure
    result, error = pickle.loads(child.stdout)
    if error:
        raise error
    return cast(Result, result)
