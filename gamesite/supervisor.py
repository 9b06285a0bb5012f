"""Keeps one worker process on each listening socket."""

import asyncio
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

logger = logging.getLogger(__name__)

# The minimum time between starts, so that a failing worker does not restart in a tight loop.
RESTART_SECONDS = 1


async def supervise(listeners: list[socket.socket], on_started: Callable[[], None]) -> None:
    """Runs until SIGINT or SIGTERM, and then until every worker has stopped."""
    stop = asyncio.Event()
    for signum in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signum, stop.set)
    on_started()
    await asyncio.gather(*(supervise_worker(listener, stop) for listener in listeners))


async def supervise_worker(listener: socket.socket, stop: asyncio.Event) -> None:
    """The socket stays open in this process, so new clients wait during a restart."""
    stopped = asyncio.create_task(stop.wait())
    while not stop.is_set():
        pause = asyncio.create_task(asyncio.sleep(RESTART_SECONDS))
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "gamesite", "serve", "--fd", str(listener.fileno())),
            pass_fds=[listener.fileno()],
            # A worker stops when this pipe closes, so none outlives a killed supervisor.
            stdin=asyncio.subprocess.PIPE,
        )
        exited = asyncio.create_task(process.wait())
        await asyncio.wait([exited, stopped], return_when=asyncio.FIRST_COMPLETED)
        if stop.is_set():
            listener.close()
            with suppress(ProcessLookupError):
                process.terminate()
            await exited
        else:
            logger.warning(
                "Worker %d ended with status %d. Starting another.", process.pid, await exited
            )
            await pause
