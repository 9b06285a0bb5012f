"""The worker's clock. It stands still while the process is stalled, so no deadline passes then."""

import asyncio
from collections.abc import Callable
from contextvars import Context
from math import inf
from time import perf_counter
from time import time as time_of_day
from typing import Any

HEARTBEAT_SECONDS = 0.25
# A longer gap between two readings means that the process was suspended or blocked.
STALL_SECONDS = 2
# How long it may take to read what clients sent during a stall.
CATCH_UP_SECONDS = 2


class WorkerClock:
    perf_counter = staticmethod(perf_counter)

    def __init__(self) -> None:
        self.on_stall: Callable[[], None] = lambda: None
        self.resumed_at = -inf
        self._stalled = 0.0
        self._read_at = inf
        self._loop_time: Callable[[], float] | None = None

    def time(self) -> float:
        if not self._loop_time:
            return asyncio.get_running_loop().time() - self._stalled
        # Whatever runs first after a stall notices it: a timer, a message or the heartbeat.
        now = self._loop_time()
        if now - self._read_at > STALL_SECONDS:
            self._stalled += now - self._read_at
            self.resumed_at = now - self._stalled
            asyncio.get_running_loop().call_soon(self.on_stall, context=Context())
        self._read_at = now
        return now - self._stalled

    @property
    def is_catching_up(self) -> bool:
        return self.time() - self.resumed_at < CATCH_UP_SECONDS

    def call_later(self, delay: float, callback: Any, *, context: Context) -> asyncio.TimerHandle:
        """After a stall the callback comes early, so it must check the time."""
        return asyncio.get_running_loop().call_later(delay, callback, context=context)

    async def run_heartbeat(self) -> None:
        self._loop_time = asyncio.get_running_loop().time
        self.time()
        try:
            while True:
                before, resumed_at = time_of_day(), self.resumed_at
                await asyncio.sleep(HEARTBEAT_SECONDS)
                self.time()
                # The loop's own time leaves out a laptop's sleep.
                if self.resumed_at == resumed_at and time_of_day() - before > STALL_SECONDS:
                    self.on_stall()
        finally:
            self._loop_time, self._read_at = None, inf


clock = WorkerClock()
