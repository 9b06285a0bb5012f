"""Tick lateness of refereed Nightwatch matches on one worker."""

import asyncio
import json
from argparse import ArgumentParser, Namespace
from random import Random
from time import perf_counter
from typing import Any

from bench.harness.clients import Client, connected, count_closed
from bench.harness.servers import gamesite
from bench.harness.stats import Stats, UsageMeter, percentiles
from bench.harness.timing import run_at_rate, wait_until

TICK_SECONDS = 0.05
LEVELS = ("N_Park", "N_Museum", "N_Prison")
STATE = b'{"N_State":{"Tick":'
# Back and forth, so that the thief stays near its start and the match lasts.
THIEF_DIRECTIONS = "EW"


class NightwatchClient(Client):
    def __init__(
        self, url: str, match_number: int, role: str, level: dict[str, Any], rng: Random
    ) -> None:
        super().__init__(url)
        self.match_number, self.role, self.level, self.rng = match_number, role, level, rng
        self.orders = 0
        self.is_playing = self.was_decided = False
        # Each state's tick, and when it arrived.
        self.arrivals: list[tuple[int, float]] = []

    def send_message(self, name: str, body: object) -> None:
        self.send(json.dumps({name: body}).encode())

    def request_match(self) -> None:
        request = {"Levels": [self.level["Key"]], "Roles": [self.role], "Referee": True}
        self.send_message(
            "N_Request", request | {"Codename": str(self.match_number), "Private": True}
        )

    def receive(self, text: bytes) -> None:
        if text.startswith(STATE):
            self.arrivals.append((int(text[len(STATE) : text.index(b",")]), perf_counter()))
            return
        [(name, body)] = json.loads(text).items()
        if name == "N_Response":
            self.send_message("N_Acknowledgement", {"Connection": "Success"})
        elif name == "N_Setup":
            self.send_message("N_LevelLoad", "Success")
        elif name == "N_Result":
            self.was_decided = body["Reason"] in ("Caught", "Escaped")
        elif name == "N_Phase":
            self.is_playing = body["Name"] == "Play"
            if (self.role, body["Name"]) == ("Guard", "Prepare"):
                self.send_message(
                    "N_Init", {"Positions": [tile for tile, _direction in self.level["Guards"]]}
                )

    def steer(self) -> None:
        self.orders += 1
        direction = (
            THIEF_DIRECTIONS[self.orders % 2] if self.role == "Thief" else self.rng.choice("NESW")
        )
        speed = self.rng.choice(["Walk", "Run"]) if self.role == "Guard" else "Run"
        self.send_message(
            "N_Update", {"Direction": direction, "Speed": speed, "Guard": self.rng.randrange(3)}
        )

    def lateness(self) -> list[float]:
        offsets = [at - tick * TICK_SECONDS for tick, at in self.arrivals]
        earliest = min(offsets, default=0)
        return [offset - earliest for offset in offsets]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--rate", type=float, default=3, help="orders a second from each player")
    parser.add_argument("--seconds", type=float, default=20, help="at most 90: a match has an end")


async def run(options: Namespace) -> Stats:
    rng = Random(0)
    async with gamesite() as server:
        levels = [(await server.http.get(f"/nightwatch/api/levels/{key}")).json() for key in LEVELS]
        url = server.socket_url("/ws/nightwatch")
        players = [
            NightwatchClient(url, match_number, role, levels[match_number % len(levels)], rng)
            for match_number in range(options.matches)
            for role in ("Thief", "Guard")
        ]
        async with connected(players):
            for player in players:
                player.request_match()
            if not await wait_until(lambda: all(each.is_playing for each in players), 60):
                raise RuntimeError("Some matches did not begin.")
            return await measure(server.pid, players, options)


async def measure(server_pid: int, players: list[NightwatchClient], options: Namespace) -> Stats:
    for player in players:
        player.arrivals.clear()
    meter, started = UsageMeter(server_pid), perf_counter()
    steering = run_at_rate([player.steer for player in players], options.rate, options.seconds)
    lags, _ = await asyncio.gather(steering, asyncio.sleep(options.seconds))
    seen = sum(len(player.arrivals) for player in players)
    return {
        "states due": round(len(players) * (perf_counter() - started) / TICK_SECONDS),
        "states seen": seen,
        # A guard who wanders at random can meet the thief, and that match's states then stop.
        "matches won early": sum(player.was_decided for player in players) // 2,
        "sockets closed": count_closed([each for each in players if not each.was_decided]),
        **percentiles("tick lateness", (late for each in players for late in each.lateness())),
        **meter.read(seen),
        **percentiles("generator lag", lags),
    }
