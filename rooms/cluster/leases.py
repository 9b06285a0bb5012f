"""A worker may run rooms only while it holds a lease, which is kept on the database's clock."""

import asyncio
import logging
import math
import secrets
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta
from time import monotonic

from django.conf import settings
from django.db import Error, connection
from django.db.models.expressions import Combinable
from django.db.models.functions import Now

from rooms.metrics import LEASES_LOST
from rooms.models import Lease

logger = logging.getLogger(__name__)

RENEW_SECONDS = 1
# A worker gives up this much earlier than the others may take its rooms.
MARGIN_SECONDS = 1


class NotOwnerError(Exception):
    """Nothing was done, as the room is not this worker's. `worker` is its owner, if known."""

    def __init__(self, worker: str = "") -> None:
        super().__init__(worker)
        self.worker = worker


@dataclass
class LeaseTerm:
    """One unbroken lease. Once it has expired it never holds again."""

    id: str
    deadline: float

    def holds(self) -> bool:
        return monotonic() < self.deadline


def worker_of(lease_id: str) -> str:
    return lease_id.partition(".")[0]


def expired(lease_ids: Iterable[str], worker_id: str) -> set[str]:
    """Those of other workers' leases that no longer hold."""
    others = {lease_id for lease_id in lease_ids if worker_of(lease_id) != worker_id}
    if not settings.REDIS_URL or not others:
        return others  # A lone worker has the data to itself, so whoever came before is gone.
    holding = Lease.objects.filter(pk__in=others, expires_at__gt=Now())
    return others - set(holding.values_list("pk", flat=True))


class LeaseManager:
    def __init__(self, worker_id: str, on_expiry: Callable[[], None]) -> None:
        self._worker_id = worker_id
        self._on_expiry = on_expiry
        # Its own thread, so that a long commit does not cost the lease.
        self._thread = ThreadPoolExecutor(1, "lease")
        self._term: LeaseTerm | None = (
            None if settings.REDIS_URL else LeaseTerm(worker_id, math.inf)
        )

    def current(self) -> LeaseTerm | None:
        """Also notices that it has expired, so call it before anything leaves the process."""
        if self._term and not self._term.holds():
            logger.warning("The lease has expired. This worker gives up its rooms.")
            LEASES_LOST.inc()
            self._term = None
            self._on_expiry()
        return self._term

    async def run_renewals(self) -> None:
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            await self.renew()

    async def renew(self) -> None:
        term = self.current()
        lease_id = term.id if term else f"{self._worker_id}.{secrets.token_hex(4)}"
        deadline = monotonic() + settings.LEASE_SECONDS - MARGIN_SECONDS
        write = _extend if term else _create
        try:
            written = await asyncio.wrap_future(self._thread.submit(_write, write, lease_id))
        except Error as error:
            logger.warning("The lease could not be renewed: %s", error)
            return
        if term is None:
            logger.info("Took the lease %s", lease_id)
            self._term = LeaseTerm(lease_id, deadline)
        elif term.holds():
            term.deadline = deadline if written else 0


def _expiry() -> Combinable:
    return Now() + timedelta(seconds=settings.LEASE_SECONDS)


def _create(lease_id: str) -> bool:
    Lease.objects.filter(expires_at__lt=Now()).delete()
    Lease.objects.create(pk=lease_id, expires_at=_expiry())
    return True


def _extend(lease_id: str) -> bool:
    holding = Lease.objects.filter(pk=lease_id, expires_at__gt=Now())
    return bool(holding.update(expires_at=_expiry()))


def _write(write: Callable[[str], bool], lease_id: str) -> bool:
    """This thread keeps its connection, so that it never waits for the pool."""
    try:
        return write(lease_id)
    except Error:
        connection.close()
        if pool := getattr(connection, "pool", None):
            # Its other connections are dead too. Met one by one, each would cost a pause.
            pool.check()
        raise
