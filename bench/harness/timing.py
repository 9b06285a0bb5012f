import asyncio
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from time import perf_counter


async def run_at_rate(
    actions: Sequence[Callable[[], None]],
    rate_per_action: float,
    seconds: float,
    until: Callable[[], bool] | None = None,
) -> list[float]:
    """Calls the actions in turn, evenly spaced, however slowly the server answers.

    Returns how late each call was, in seconds.
    """
    rate = len(actions) * rate_per_action
    started, lags = perf_counter(), []
    for index, action in enumerate(islice(cycle(actions), round(rate * seconds))):
        if until and until():
            break
        due = started + index / rate
        while (early := due - perf_counter()) > 0:  # noqa: ASYNC110
            # The loop rounds a shorter sleep down to none, and would spin.
            await asyncio.sleep(max(early, 0.001))
        action()
        lags.append(-early)
    return lags


async def run_in_batches(
    act: Callable[[int], None], rate: float, seconds: float, until: Callable[[], bool] | None = None
) -> list[float]:
    """Keeps the schedule of `run_at_rate`, but calls `act` once with the number that are due.

    The loop reads its sockets between two calls, so slow reading makes the next call late.
    Returns, for every millisecond of the schedule, how late its first action was done.
    """
    started, done, total = perf_counter(), 0, round(rate * seconds)
    stride = max(1, round(rate / 1000))
    lags: list[float] = []
    while done < total and not (until and until()):
        due = min(total, int((perf_counter() - started) * rate) + 1)
        if due > done:
            act(due - done)
            elapsed = perf_counter() - started
            lags += [elapsed - index / rate for index in range(len(lags) * stride, due, stride)]
            done = due
        # The loop rounds a shorter sleep down to none, and would spin.
        await asyncio.sleep(max(started + done / rate - perf_counter(), 0.001))
    return lags


async def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = perf_counter() + seconds
    while not condition():
        if perf_counter() > deadline:
            return False
        await asyncio.sleep(0.01)
    return True
