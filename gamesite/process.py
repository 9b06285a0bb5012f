"""Sets up a serving process, whether `gamesite serve`, `runserver` or `daphne` started it."""

import faulthandler
import logging
import os
import sys
import threading
from contextlib import suppress

from django.db import Error, connection

from gamesite.locks import acquire_worker_lock
from rooms.runtime.reader import run_query
from rooms.runtime.worker import worker
from rooms.tasks import spawn
from rooms.transport.daphne_patch import patch_daphne

logger = logging.getLogger(__name__)

MAX_OPEN_FILES = 65_536
EXIT_SECONDS = 3
# After each system call, a thread may wait this long for a busy one. Python's default is 5 ms.
SWITCH_SECONDS = 0.001


def prepare_process() -> None:
    faulthandler.enable()  # A crash in C would otherwise leave nothing in the log.
    acquire_worker_lock()
    patch_daphne(on_shutdown=lambda: spawn(shut_down()))
    raise_open_file_limit()
    sys.setswitchinterval(SWITCH_SECONDS)


async def shut_down() -> None:
    await worker.stop()
    # Python waits for all threads at exit, and a request's thread may be blocked forever.
    deadline = threading.Timer(EXIT_SECONDS, exit_now)
    deadline.daemon = True
    deadline.start()
    await run_query(checkpoint)


def checkpoint() -> None:
    """So that a copy of a stopped site's SQLite file is whole without the `-wal` file."""
    if connection.vendor == "sqlite":
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


def exit_now() -> None:
    logger.warning("The rooms have stopped. Leaving without the work that is still unfinished.")
    os._exit(0)


def raise_open_file_limit() -> None:
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
