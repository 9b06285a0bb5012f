"""The health checks of /healthz."""

from django.conf import settings

from rooms.cluster.bus import bus
from rooms.database_status import Problem
from rooms.runtime.worker import worker

# Long enough for the writer to notice a lock.
TIMEOUT_SECONDS = 4
CAUSES = {
    Problem.DISK_FULL: "the disk is full",
    Problem.LOCKED: "it is locked, or does not answer",
    Problem.READ_ONLY: "it is read-only",
    Problem.DOWN: "it cannot be reached or read",
}


async def health() -> tuple[int, str]:
    problem = await worker.writer.monitor.check(TIMEOUT_SECONDS)
    checks = {"database": not problem}
    if settings.REDIS_URL:
        checks |= {"redis": bus.works, "lease": bool(worker.leases.current())}
    checks["worker"] = not worker.stopping
    states = {name: "ok" if good else "unavailable" for name, good in checks.items()}
    if problem:
        states["database"] += f" ({CAUSES[problem]})"
    lines = (f"{name}: {state}" for name, state in states.items())
    return 200 if all(checks.values()) else 503, "\n".join(lines)
