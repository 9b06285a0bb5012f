"""Refereed Nightwatch matches on one worker. Do they keep their tick?"""

import asyncio
import json
from argparse import ArgumentParser, Namespace
from random import Random
from time import perf_counter
from typing import Any

from bench.harness.clients import Client, connected, count_closed
from bench.harness.figures import Figures, Meter, percentiles
from bench.harness.servers import gamesite
from bench.harness.timing import on_schedule, wait_until

TICK_SECONDS = 0.05
LEVELS = ("N_Park", "N_Museum", "N_Prison")
STATE = b'{"N_State":{"Tick":'
# Across and back, so that the thief makes noise near its start and the match lasts.
THIEFS_WAYS = "EW"


class Player(Client):
    def __init__(self, url: str, table: int, role: str, level: dict[str, Any], rng: Random) -> None:
        super().__init__(url)
        self.table, self.role, self.level, self.rng = table, role, level, rng
        self.orders = 0
        self.is_playing = self.was_decided = False
        # Each state's tick, and when it arrived.
        self.arrivals: list[tuple[int, float]] = []

    def say(self, name: str, body: object) -> None:
        self.send(json.dumps({name: body}).encode())

    def seek(self) -> None:
        wish = {"Levels": [self.level["Key"]], "Roles": [self.role], "Referee": True}
        self.say("N_Request", wish | {"Codename": str(self.table), "Private": True})

    def receive(self, text: bytes) -> None:
        if text.startswith(STATE):
            self.arrivals.append((int(text[len(STATE) : text.index(b",")]), perf_counter()))
            return
        [(name, body)] = json.loads(text).items()
        if name == "N_Response":
            self.say("N_Acknowledgement", {"Connection": "Success"})
        elif name == "N_Setup":
            self.say("N_LevelLoad", "Success")
        elif name == "N_Result":
            self.was_decided = body["Reason"] in ("Caught", "Escaped")
        elif name == "N_Phase":
            self.is_playing = body["Name"] == "Play"
            if (self.role, body["Name"]) == ("Guard", "Prepare"):
                self.say("N_Init", {"Positions": [tile for tile, _way in self.level["Guards"]]})

    def steer(self) -> None:
        self.orders += 1
        way = THIEFS_WAYS[self.orders % 2] if self.role == "Thief" else self.rng.choice("NESW")
        speed = self.rng.choice(["Walk", "Run"]) if self.role == "Guard" else "Run"
        self.say("N_Update", {"Direction": way, "Speed": speed, "Guard": self.rng.randrange(3)})

    def lateness(self) -> list[float]:
        beats = [at - tick * TICK_SECONDS for tick, at in self.arrivals]
        earliest = min(beats, default=0)
        return [beat - earliest for beat in beats]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--rate", type=float, default=3, help="orders a second from each player")
    parser.add_argument("--seconds", type=float, default=20, help="at most 90: a match has an end")


async def run(options: Namespace) -> Figures:
    rng = Random(0)
    async with gamesite() as server:
        levels = [(await server.http.get(f"/nightwatch/api/levels/{key}")).json() for key in LEVELS]
        url = server.socket_url("/ws/nightwatch")
        players = [
            Player(url, table, role, levels[table % len(levels)], rng)
            for table in range(options.matches)
            for role in ("Thief", "Guard")
        ]
        async with connected(players):
            for player in players:
                player.seek()
            if not await wait_until(lambda: all(each.is_playing for each in players), 60):
                raise RuntimeError("Some matches did not begin.")
            return await measure(server.pid, players, options)


async def measure(server_pid: int, players: list[Player], options: Namespace) -> Figures:
    for player in players:
        player.arrivals.clear()
    meter, began = Meter(server_pid), perf_counter()
    steering = on_schedule([player.steer for player in players], options.rate, options.seconds)
    lags, _ = await asyncio.gather(steering, asyncio.sleep(options.seconds))
    seen = sum(len(player.arrivals) for player in players)
    return {
        "states due": round(len(players) * (perf_counter() - began) / TICK_SECONDS),
        "states seen": seen,
        # A guard who wanders at random can meet the thief, and that match's states then stop.
        "matches won early": sum(player.was_decided for player in players) // 2,
        "sockets closed": count_closed([each for each in players if not each.was_decided]),
        **percentiles("tick lateness", (late for each in players for late in each.lateness())),
        **meter.read(seen),
        **percentiles("generator lag", lags),
    }
