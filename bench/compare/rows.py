"""What is compared: each row's loads, and the targets that its figures should meet."""

from dataclasses import dataclass

from bench.harness.compared_servers import COMPARED
from bench.loads.capacity import MOST

CPU = "server CPU a delivery, us"


@dataclass(frozen=True)
class Target:
    """Gamesite's figure against `plus`, and `times` the same figure of a peer's."""

    figure: str
    words: str
    peer: str | None = None
    times: float = 1
    plus: float = 0
    at_least: bool = False


@dataclass(frozen=True)
class Row:
    title: str
    # Each server's load, as arguments of `python -m bench`.
    loads: dict[str, str]
    targets: list[Target]
    # Figures without a target that show what meeting one costs.
    beside: tuple[str, ...] = ()


ROWS = {
    "capacity": Row(
        "Relay, 20 rooms of 16",
        dict.fromkeys(COMPARED, "capacity"),
        [
            Target(MOST, "2 times Colyseus", "colyseus", times=2, at_least=True),
            Target(MOST, "50 times the tutorial", "tutorial", times=50, at_least=True),
        ],
    ),
    "quiet": Row(
        "Relay, one quiet room",
        dict.fromkeys(COMPARED, "relay --rooms 1 --rate 2 --seconds 2"),
        [Target("delay p50, ms", "within 1 ms of Colyseus", "colyseus", plus=1)],
    ),
    "large": Row(
        "Relay, one room of 500, 100 messages a second",
        # The tutorial would lose nearly all of these 50,000 deliveries a second.
        {
            server: "relay --rooms 1 --seats 500 --rate 0.2 --seconds 5"
            for server in COMPARED
            if server != "tutorial"
        },
        [Target(CPU, "half of Colyseus", "colyseus", times=1 / 2)],
        beside=("delay p50, ms",),
    ),
    "snake": Row(
        "Snake, 1,000 players",
        {"gamesite": "snake --seconds 10", "colyseus": "relay --seconds 5"},
        [
            Target(CPU, "a third of Colyseus relaying 96,000 a second", "colyseus", times=1 / 3),
            Target("server memory, MB", "under 200", plus=200),
        ],
    ),
    "snake5000": Row(
        "Snake, 5,000 players",
        {"gamesite": "snake --rooms 100 --seconds 20"},
        [
            Target("tick lateness p99, ms", "under 50", plus=50),
            Target("tick lateness p99 by /metrics, at most, ms", "50", plus=50),
        ],
    ),
    "idle": Row(
        "10,000 idle sockets",
        {"gamesite": "idle"},
        [
            Target("memory a socket, KB", "under 40", plus=40),
            Target("time to connect, s", "within 30", plus=30),
            Target("lobby max, ms", "within 100", plus=100),
        ],
    ),
    "quiz": Row(
        "A quiz of 200 beside a half-loaded relay",
        {"gamesite": "busy-quiz"},
        [Target("buzz to screen p99, ms", "under 100", plus=100)],
    ),
}
