"""Notices that this worker is past its capacity, so that newcomers can be kept from adding to it.

CPU use alone says little: a busy worker handles more at a time, and can carry on at 100%.
"""

import asyncio
import logging
from time import monotonic, thread_time

from django.conf import settings

from rooms.refusals import RefusalError
from rooms.runtime.closing import Close

logger = logging.getLogger(__name__)

PROBE_SECONDS = 0.1
# A burst passes by itself.
PATIENCE_SECONDS = 2
# Below this share of the time, the loop is late through threads, as when a crowd loads a page.
BUSY_SHARE = 0.75


class Strain:
    def __init__(self) -> None:
        self._behind_for = 0.0

    @property
    def is_high(self) -> bool:
        return self._behind_for >= PATIENCE_SECONDS

    def check_newcomer(self) -> None:
        if self.is_high:
            raise RefusalError(Close.SITE_FULL.slug, Close.SITE_FULL.message, 503)

    def note(self, seconds: float, busy_seconds: float) -> None:
        """How long a probe's sleep really took, and for how much of that the loop worked."""
        was_high = self.is_high
        is_late = seconds - PROBE_SECONDS > settings.OVERLOAD_MS / 1000
        is_behind = is_late and busy_seconds > BUSY_SHARE * seconds
        # Up to twice the patience, so that one good moment does not open the door.
        change = seconds if is_behind else -seconds
        self._behind_for = min(max(0, self._behind_for + change), 2 * PATIENCE_SECONDS)
        if self.is_high and not was_high:
            logger.warning("This worker is overloaded, and refuses newcomers until it catches up.")

    async def keep_probing(self) -> None:
        while True:
            began, worked = monotonic(), thread_time()
            await asyncio.sleep(PROBE_SECONDS)
            self.note(monotonic() - began, thread_time() - worked)


strain = Strain()
