"""Notices that this worker is past its capacity, so that newcomers can be kept from adding to it.

CPU use alone says little: a busy worker handles more at a time, and can carry on at 100%.
"""

import asyncio
import logging
from time import monotonic, process_time, thread_time

from django.conf import settings

from rooms.exceptions import RefusalError

logger = logging.getLogger(__name__)

PROBE_SECONDS = 0.1
# A burst passes by itself, and so does one long stall.
OVERLOADED_AFTER_SECONDS = 2
MAX_SECONDS_A_PROBE = 0.5
# Late without this share of the time, the loop was suspended. A container's quota leaves more.
SHARE_OF_TIME = 0.25
# Late without this share of the work, it made way for threads, as when a crowd loads a page.
SHARE_OF_PROCESS = 0.75


class LoadMonitor:
    def __init__(self) -> None:
        # Since the last probe, the input of several rooms was held back to keep the loop on time.
        self.rooms_waited = False
        self._behind_for = 0.0

    @property
    def is_overloaded(self) -> bool:
        return self._behind_for >= OVERLOADED_AFTER_SECONDS

    def check_newcomer(self) -> None:
        if self.is_overloaded:
            raise RefusalError("site_full")

    def record(self, seconds: float, loop_cpu: float, process_cpu: float) -> None:
        """How long a probe's sleep really took, and the CPU time that was used meanwhile."""
        was_overloaded = self.is_overloaded
        is_late = seconds - PROBE_SECONDS > settings.OVERLOAD_MS / 1000
        is_busy = loop_cpu > max(SHARE_OF_TIME * seconds, SHARE_OF_PROCESS * process_cpu)
        # Counts up to twice the threshold, so that one good moment does not end an overload.
        is_behind, self.rooms_waited = self.rooms_waited or (is_late and is_busy), False
        change = min(seconds, MAX_SECONDS_A_PROBE) if is_behind else -seconds
        self._behind_for = min(max(0, self._behind_for + change), 2 * OVERLOADED_AFTER_SECONDS)
        if self.is_overloaded and not was_overloaded:
            logger.warning("This worker is overloaded, and refuses newcomers until it catches up.")

    async def run(self) -> None:
        while True:
            began, loop_cpu, process_cpu = monotonic(), thread_time(), process_time()
            await asyncio.sleep(PROBE_SECONDS)
            self.record(monotonic() - began, thread_time() - loop_cpu, process_time() - process_cpu)


load_monitor = LoadMonitor()
