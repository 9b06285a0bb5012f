"""What /healthz says."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import Error, connection

from rooms.models import Game
from rooms.runtime.worker import worker

TIMEOUT_SECONDS = 2

# One thread, so that a database that hangs does not collect more of them.
_prober = ThreadPoolExecutor(1, "health")


async def health() -> tuple[int, str]:
    checks = {"database": await database_answers()}
    if settings.REDIS_URL:
        checks |= {"redis": worker.presence.bus_works, "lease": bool(worker.leases.current())}
    checks["worker"] = not worker.stopping
    lines = (f"{name}: {'ok' if good else 'unavailable'}" for name, good in checks.items())
    return 200 if all(checks.values()) else 503, "\n".join(lines)


async def database_answers() -> bool:
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await asyncio.wrap_future(_prober.submit(probe_database))
    except (Error, TimeoutError):
        return False
    return True


def probe_database() -> None:
    try:
        Game.objects.exists()
    finally:
        connection.close()
