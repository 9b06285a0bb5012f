"""What a process needs before it serves, whichever command started it."""

import sys

from gamesite.locks import claim_data
from rooms.runtime.daphne_wire import mend_daphne
from rooms.runtime.tasks import spawn
from rooms.runtime.worker import worker

MOST_OPEN_FILES = 65_536


def prepare_process() -> None:
    claim_data()
    mend_daphne(on_shutdown=lambda: spawn(worker.stop()))
    raise_open_file_limit()


def raise_open_file_limit() -> None:
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MOST_OPEN_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
