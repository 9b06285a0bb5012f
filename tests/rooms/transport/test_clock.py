import asyncio

import pytest

from bench.harness.stage import settle
from rooms.runtime.timers import Timers
from rooms.transport.clock import WorkerClock


@pytest.fixture
async def skip(monkeypatch):
    """Moves the event loop's time on, as a freeze does, and lets the loop run."""
    loop = asyncio.get_running_loop()
    now = loop.time()
    monkeypatch.setattr(loop, "time", lambda: now)

    async def skip(seconds):
        nonlocal now
        now += seconds
        await settle()

    return skip


async def test_timers_do_not_run_while_the_worker_does_not(skip):
    clock, events = WorkerClock(), []
    clock.on_stall = lambda: events.append("stall")
    heartbeat = asyncio.create_task(clock.run_heartbeat())
    await skip(0)
    started = clock.time()
    Timers(clock, lambda action: action()).after(3, lambda: events.append("deadline"))

    await skip(1)
    await skip(60)
    assert (events, clock.time() - started) == (["stall"], pytest.approx(1))
    assert clock.is_catching_up
    await skip(1.5)
    assert events == ["stall"]
    await skip(0.6)
    assert events == ["stall", "deadline"]
    assert not clock.is_catching_up
    heartbeat.cancel()
