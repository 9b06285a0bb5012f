"""The health checks of /healthz."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import Error, connection

from rooms.models import Game
from rooms.runtime.worker import worker

TIMEOUT_SECONDS = 2

# Only one thread, so that threads do not pile up while the database hangs.
_executor = ThreadPoolExecutor(1, "health")


async def health() -> tuple[int, str]:
    checks = {"database": await is_database_up()}
    if settings.REDIS_URL:
        checks |= {"redis": worker.presence.bus_works, "lease": bool(worker.leases.current())}
    checks["worker"] = not worker.stopping
    lines = (f"{name}: {'ok' if good else 'unavailable'}" for name, good in checks.items())
    return 200 if all(checks.values()) else 503, "\n".join(lines)


async def is_database_up() -> bool:
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await asyncio.wrap_future(_executor.submit(probe_database))
    except (Error, TimeoutError):
        return False
    return True


def probe_database() -> None:
    try:
        Game.objects.exists()
    finally:
        connection.close()
