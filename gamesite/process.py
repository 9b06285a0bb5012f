"""What a process needs before it serves, whichever command started it."""

import sys
from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock, Timeout

from rooms.runtime.daphne_wire import mend_daphne
from rooms.runtime.tasks import spawn
from rooms.runtime.worker import worker

MOST_OPEN_FILES = 65_536


def prepare_process() -> None:
    claim_data()
    mend_daphne(on_shutdown=lambda: spawn(worker.stop()))
    raise_open_file_limit()


@cache  # Keeps the lock for the life of the process.
def claim_data() -> FileLock:
    database = settings.DATABASES["default"]["NAME"]
    lock = FileLock(f"{database}.worker.lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise ImproperlyConfigured(
            f"Another Gamesite worker is already serving {database}. Without Redis the two "
            "could not share rooms. Stop the other one, or set GAMESITE_DATA to another folder."
        ) from None
    return lock


def raise_open_file_limit() -> None:
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MOST_OPEN_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
