import asyncio

from bench.harness.clock import FakeClock
from rooms import metrics
from rooms.runtime.timers import Timers


def test_a_timer_is_counted_until_it_ends_however_it_ends():
    def counted():
        return metrics.registry.get_sample_value("gamesite_timers")

    before, timers = counted(), Timers(clock := FakeClock(), lambda action: action())
    fired, cancelled = timers.after(1, list), timers.after(9, list)
    timers.every(1, list)
    assert counted() == before + 3
    clock.advance(2)
    assert counted() == before + 2
    for timer in (fired, cancelled, cancelled):
        timer.cancel()
    assert counted() == before + 1
    timers.stop()
    assert counted() == before


async def test_reading_the_tasks_does_not_count_them_again():
    usage = metrics.Usage()
    counting = asyncio.create_task(usage.run())
    await asyncio.sleep(0)
    tasks = len(asyncio.all_tasks())
    later = asyncio.create_task(asyncio.sleep(0))
    assert {each.name: each.samples[0].value for each in usage.collect()}["gamesite_tasks"] == tasks
    counting.cancel()
    await later


async def test_metrics_show_what_the_process_holds(start_site):
    site = await start_site(metrics_token="let me see")
    reply = await site.http.get("/metrics", headers={"Authorization": "Bearer let me see"})
    names = {line.partition("{")[0] for line in reply.text.splitlines()}
    assert {"gamesite_tasks", "gamesite_timers", "gamesite_memory_blocks"} <= names
    assert {"process_resident_memory_bytes", "process_open_fds"} <= names
