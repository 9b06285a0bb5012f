"""The scenarios of the comparison: the loads that each runs, and its targets."""

from dataclasses import dataclass

from bench.harness.compared_servers import COMPARED_SERVERS
from bench.loads.capacity import MAX_THROUGHPUT
from bench.loads.library import CPU as CPU_A_CHANGE
from bench.loads.library import MAX_ROOMS

CPU = "server CPU a delivery, us"


@dataclass(frozen=True)
class Target:
    """A threshold for one of Gamesite's metrics: `offset + factor * the peer's value`."""

    metric: str
    description: str
    peer: str | None = None
    factor: float = 1
    offset: float = 0
    at_least: bool = False


@dataclass(frozen=True)
class Scenario:
    title: str
    # Each server's load, as arguments of `python -m bench`.
    loads: dict[str, str]
    targets: list[Target]
    # Reported without a target, to show the trade-off.
    extra_metrics: tuple[str, ...] = ()


SCENARIOS = {
    "capacity": Scenario(
        "Relay, 20 rooms of 16",
        dict.fromkeys(COMPARED_SERVERS, "capacity"),
        [
            Target(MAX_THROUGHPUT, "2 times Colyseus", "colyseus", factor=2, at_least=True),
            Target(MAX_THROUGHPUT, "50 times the tutorial", "tutorial", factor=50, at_least=True),
        ],
    ),
    "quiet": Scenario(
        "Relay, one quiet room",
        dict.fromkeys(COMPARED_SERVERS, "relay --rooms 1 --rate 2 --seconds 2"),
        [Target("delay p50, ms", "within 1 ms of Colyseus", "colyseus", offset=1)],
    ),
    "large": Scenario(
        "Relay, one room of 500, 100 messages a second",
        # The tutorial would lose nearly all of these 50,000 deliveries a second.
        {
            server: "relay --rooms 1 --seats 500 --rate 0.2 --seconds 5"
            for server in COMPARED_SERVERS
            if server != "tutorial"
        },
        [Target(CPU, "half of Colyseus", "colyseus", factor=1 / 2)],
        extra_metrics=("delay p50, ms",),
    ),
    "state": Scenario(
        "Library rooms of 8 at 20 Hz, stored state",
        {"gamesite": "library --search --rooms 80"},
        [Target(MAX_ROOMS, "80", offset=80, at_least=True)],
    ),
    "large-state": Scenario(
        "20 such rooms, each with 200 KB of other state",
        {"gamesite": "library --state-kb 200"},
        [Target("delay p99, ms", "under 100", offset=100)],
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
        [Target("delay p50, ms", "ahead of Colyseus's state sync", "colyseus")],
        extra_metrics=(CPU_A_CHANGE,),
    ),
    "snake": Scenario(
        "Snake, 1,000 players",
        {"gamesite": "snake --seconds 10", "colyseus": "relay --seconds 5"},
        [
            Target(CPU, "a third of Colyseus relaying 96,000 a second", "colyseus", factor=1 / 3),
            Target("server memory, MB", "under 200", offset=200),
        ],
    ),
    "snake5000": Scenario(
        "Snake, 5,000 players",
        {"gamesite": "snake --rooms 100 --seconds 20"},
        [
            Target("tick lateness p99, ms", "under 50", offset=50),
            Target("tick lateness p99 by /metrics, at most, ms", "50", offset=50),
        ],
    ),
    "idle": Scenario(
        "10,000 idle sockets",
        {"gamesite": "idle"},
        [
            Target("memory a socket, KB", "under 40", offset=40),
            Target("time to connect, s", "within 30", offset=30),
            Target("lobby max, ms", "within 100", offset=100),
        ],
    ),
    "quiz": Scenario(
        "A quiz of 200 beside a half-loaded relay",
        {"gamesite": "busy-quiz"},
        [Target("buzz to screen p99, ms", "under 100", offset=100)],
    ),
}
