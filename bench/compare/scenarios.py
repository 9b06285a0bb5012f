"""The scenarios of the comparison: the loads that each runs, and its targets."""

from dataclasses import dataclass

from bench.harness.compared_servers import SERVERS
from bench.loads.capacity import MAX_THROUGHPUT
from bench.loads.library import CPU as CPU_A_CHANGE
from bench.loads.library import MAX_ROOMS

CPU = "server CPU a delivery, us"
SLOW_PHONE_WINS = "slow phone first by 25 ms, jitter 60 ms: wins, %"
P50, P99 = "delay p50, ms", "delay p99, ms"
# The table's columns. The other servers run once, and have a small table of their own.
MAIN_SERVERS = ["gamesite", "bun", "colyseus"]


@dataclass(frozen=True)
class Target:
    """A threshold for one of Gamesite's metrics: `offset + factor * the peer's value`."""

    metric: str
    description: str
    peer: str | None = None
    factor: float = 1
    offset: float = 0
    at_least: bool = False


def no_worse(metric: str, before: float) -> Target:
    """`before` is the worst of three runs of release 0.1.0, on the manual's machine."""
    return Target(metric, f"no worse than {before:g}", offset=before)


@dataclass(frozen=True)
class Scenario:
    title: str
    # Each server's load, as arguments of `python -m bench`.
    loads: dict[str, str]
    targets: list[Target]
    # Reported without a target, to show the trade-off.
    extra_metrics: tuple[str, ...] = ()
    # A server whose figure is given as a ratio, without a target.
    reference: str | None = None
    repeats: int = 1


SCENARIOS = {
    "relay": Scenario(
        "Relay at 96,000 deliveries a second",
        dict.fromkeys(MAIN_SERVERS, "relay --seconds 4"),
        [
            Target(P50, "within 1 ms of Bun", "bun", offset=1),
            Target(P99, "under 5", offset=5),
            Target(CPU, "at most 1.5 times Bun", "bun", factor=1.5),
        ],
        repeats=3,
    ),
    "capacity": Scenario(
        "Relay, 20 rooms of 16",
        dict.fromkeys(SERVERS, "capacity"),
        [Target(MAX_THROUGHPUT, "7 times Colyseus", "colyseus", factor=7, at_least=True)],
        reference="bun",
        repeats=3,
    ),
    "quiet": Scenario(
        "Relay, one quiet room",
        dict.fromkeys(SERVERS, "relay --rooms 1 --rate 2 --seconds 2"),
        [Target(P50, "within 1 ms of Colyseus", "colyseus", offset=1)],
    ),
    "large": Scenario(
        "Relay, one room of 500, 100 messages a second",
        dict.fromkeys(MAIN_SERVERS, "relay --rooms 1 --seats 500 --rate 0.2 --seconds 3"),
        [Target(P50, "within 1 ms of Colyseus", "colyseus", offset=1)],
        extra_metrics=(CPU,),
        repeats=3,
    ),
    "state": Scenario(
        "Library rooms of 8 at 20 Hz, stored state",
        {"gamesite": "library --search --rooms 80"},
        [Target(MAX_ROOMS, "80", offset=80, at_least=True)],
    ),
    "large-state": Scenario(
        "20 such rooms, each with 200 KB of other state",
        {"gamesite": "library --state-kb 200"},
        [Target(P99, "under 100", offset=100)],
        extra_metrics=(CPU_A_CHANGE,),
    ),
    "live": Scenario(
        "Library rooms of 8 at 20 Hz, live values",
        dict.fromkeys(["gamesite", "colyseus"], "library --mode live --search --rooms 160"),
        [
            Target(MAX_ROOMS, "160", offset=160, at_least=True),
            Target(MAX_ROOMS, "ahead of Colyseus's state sync", "colyseus", at_least=True),
        ],
    ),
    "live-delay": Scenario(
        "80 such rooms",
        dict.fromkeys(["gamesite", "colyseus"], "library --mode live --rooms 80"),
        [Target(P50, "ahead of Colyseus's state sync", "colyseus")],
        extra_metrics=(CPU_A_CHANGE,),
    ),
    "snake": Scenario(
        "Snake, 1,000 players",
        {"gamesite": "snake --seconds 10"},
        [no_worse(CPU, 0.901), no_worse("server memory, MB", 140)],
    ),
    "snake5000": Scenario(
        "Snake, 5,000 players",
        {"gamesite": "snake --rooms 100 --seconds 20"},
        [no_worse("tick lateness p99, ms", 39.8)],
    ),
    "idle": Scenario(
        "10,000 idle sockets",
        {"gamesite": "idle"},
        [
            no_worse("memory a socket, KB", 25.8),
            no_worse("time to connect, s", 16.7),
            no_worse("lobby max, ms", 35.3),
        ],
    ),
    "quiz": Scenario(
        "A quiz of 200 beside a half-loaded relay",
        {"gamesite": "busy-quiz"},
        [Target("buzz to screen p99, ms", "under 50", offset=50)],
    ),
    "fairness": Scenario(
        "1,000 duels for the buzzer",
        {"gamesite": "fairness"},
        [Target(SLOW_PHONE_WINS, "99", offset=99, at_least=True)],
    ),
}
