"""The thread in which sockets look up their room and their player."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from rooms.db import release_connection

T = TypeVar("T")

_thread = ThreadPoolExecutor(1, "reader")


async def run_query(job: Callable[[], T]) -> T:
    """`database_sync_to_async` would open SQLite anew for each socket of a crowd."""
    return await asyncio.get_running_loop().run_in_executor(_thread, _run, job)


def _run(job: Callable[[], T]) -> T:
    try:
        return job()
    finally:
        release_connection()
