"""Times the ticks of a full city, including the encoding of their output. Needs no server."""

from argparse import ArgumentParser, Namespace
from statistics import mean
from time import thread_time

import msgspec

from bench.harness.stats import Stats, percentiles
from simplecity.deltas import OVERLAYS, DeltaEncoder
from simplecity.rules import City, Zone
from simplecity.rules.zones import COSTS
from simplecity.session import Session

encode = msgspec.json.encode


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--size", type=int, default=64, help="tiles along a side")
    parser.add_argument("--ticks", type=int, default=500)


def planned_zone(x: int, y: int, side: int) -> Zone:
    """Blocks of four by nine: industry in the east, and elsewhere homes with a row of shops."""
    if x % 5 == 2 or y % 10 == 5:
        return Zone.ROAD
    if x >= side * 0.8:
        return Zone.INDUSTRIAL
    return Zone.COMMERCIAL if y % 10 in (4, 6) else Zone.RESIDENTIAL


def fill(city: City) -> None:
    city.treasury.money = max(COSTS.values()) * len(city.zones)
    for y in range(city.side):
        for x in range(city.side):
            city.set_zone(x, y, planned_zone(x, y, city.side))


def measure(side: int, ticks: int, *, editing: bool) -> Stats:
    session, feed = Session(side, seed=1), DeltaEncoder()
    session.start_game()
    city = session.running
    fill(city)
    feed.delta(session)
    tick_times, total_times, page_bytes, overlay_bytes = [], [], [], []
    for tick in range(ticks):
        if editing:
            city.set_zone(0, 0, Zone.ROAD if tick % 2 else Zone.NONE)
        started = thread_time()
        session.tick()
        tick_times.append(thread_time() - started)
        page_bytes.append(len(encode(feed.delta(session))))
        overlay_bytes.append(sum(len(encode(feed.overlay_delta(city, name))) for name in OVERLAYS))
        line = session.tick_line().encode()
        total_times.append(thread_time() - started)
    if editing:
        return percentiles("tick after an edit, with all output", total_times)
    return {
        **percentiles("tick", tick_times),
        **percentiles("tick with all output", total_times),
        "population": city.population,
        "a tick to a plain client, bytes": len(line),
        "a tick to a page, mean bytes": mean(page_bytes),
        "both overlays of a tick, mean bytes": mean(overlay_bytes),
        "the whole city to a page, bytes": len(encode(DeltaEncoder().delta(session))),
        "saved state, bytes": len(encode(session.saved())),
    }


async def run(options: Namespace) -> Stats:
    quiet = measure(options.size, options.ticks, editing=False)
    return quiet | measure(options.size, options.ticks, editing=True)
