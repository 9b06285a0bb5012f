"""Nightwatch's rooms and files."""

from contextlib import suppress
from functools import cache
from random import Random

import msgspec

from bench.fuzz.plays import Actor, Play
from bench.harness import moves
from bench.harness.stage import client
from nightwatch import catalogue
from nightwatch.files.levels import read_level
from nightwatch.files.reading import FileError
from nightwatch.files.resources import read_resources
from nightwatch.options import Booking, Options

# The thief's cues are even, and D lets the countdown pass.
OPENING = [
    b'0{"N_LevelLoad":"Success"}',
    b'1{"N_LevelLoad":"Success"}',
    b'1{"N_Init":{"Positions":[[6,3],[25,3],[18,14]],"Directions":["N"]}}',
    b'0{"N_Verify":"Accepted"}',
    b'D{"N_Update":{"Direction":"E","Speed":"Run","Tick":3}}',
]


def move(rng: Random) -> bytes:
    greeting = moves.nightwatch_greeting("Owl", "Thief", referee=True)
    return rng.choice(greeting) if rng.random() < 0.05 else moves.nightwatch(rng)


def table(*, relayed: bool) -> Play:
    """Two who have come from the queue: plain clients if it is relayed, and pages if not."""
    bookings = [Booking("Thief", "1"), Booking("Guard", "2")]
    clients = [
        client(
            "" if relayed else each.seat, seat_id=each.seat, is_page=not relayed, player_id=number
        )
        for number, each in enumerate(bookings, 1)
    ]
    actors = [Actor(each, move) for each in clients]
    options = Options(relayed=relayed, bookings=bookings).stored()
    return Play("nightwatch", actors, options, opening=OPENING)


class Levels:
    def example(self, rng: Random) -> bytes:
        return rng.choice(list(catalogue.OWN_FILES.values())).read_bytes()

    def check(self, data: bytes) -> None:
        with suppress(FileError):
            level = read_level(data, catalogue.resources())
            msgspec.json.encode(catalogue.level_for_pages(level))


@cache
def open_picture(source: str) -> bytes:
    return (catalogue.RESOURCE_FILE.parent / source).read_bytes()


class Resources:
    def example(self, rng: Random) -> bytes:
        return catalogue.RESOURCE_FILE.read_bytes()

    def check(self, data: bytes) -> None:
        with suppress(FileError):
            msgspec.json.encode(read_resources(data, open_picture))
