from collections.abc import Callable
from dataclasses import dataclass


@dataclass(eq=False)
class Alarm:
    clock: "FakeClock"
    due: float
    callback: Callable[[], object]

    def cancel(self) -> None:
        if self in self.clock.alarms:
            self.clock.alarms.remove(self)


class FakeClock:
    """Stands in for the worker's clock. Time passes only in `advance`."""

    def __init__(self) -> None:
        self.now = 0.0
        # Add to it in a hook, to have that hook take time.
        self.worked = 0.0
        self.alarms: list[Alarm] = []

    def time(self) -> float:
        return self.now

    def perf_counter(self) -> float:
        return self.worked

    def call_later(
        self, delay: float, callback: Callable[[], object], context: object = None
    ) -> Alarm:
        self.alarms.append(alarm := Alarm(self, self.now + delay, callback))
        return alarm

    def advance(self, seconds: float) -> None:
        end = self.now + seconds
        while due := [alarm for alarm in self.alarms if alarm.due <= end]:
            alarm = min(due, key=lambda each: each.due)
            self.alarms.remove(alarm)
            self.now = max(self.now, alarm.due)
            alarm.callback()
        self.now = end
