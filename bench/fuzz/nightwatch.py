"""Fuzz targets for Nightwatch's rooms and file parsers."""

from contextlib import suppress
from functools import cache
from random import Random

import msgspec

from bench.fuzz.room_target import FuzzClient, RoomTarget
from bench.harness import messages
from bench.harness.stage import client
from nightwatch import assets
from nightwatch.files.levels import read_level
from nightwatch.files.parsing import FileError
from nightwatch.files.resources import read_resources
from nightwatch.options import Booking, Options

# Control byte 0 is the thief and 1 the guard. D is the thief, after waiting for the countdown.
SETUP = [
    b'0{"N_LevelLoad":"Success"}',
    b'1{"N_LevelLoad":"Success"}',
    b'1{"N_Init":{"Positions":[[6,3],[25,3],[18,14]],"Directions":["N"]}}',
    b'0{"N_Verify":"Accepted"}',
    b'D{"N_Update":{"Direction":"E","Speed":"Run","Tick":3}}',
]


def make_message(rng: Random) -> bytes:
    handshake = messages.nightwatch_handshake("Owl", "Thief", referee=True)
    return rng.choice(handshake) if rng.random() < 0.05 else messages.nightwatch(rng)


def match_target(*, relayed: bool) -> RoomTarget:
    """A match of two players from the queue: plain clients if it is relayed, otherwise pages."""
    bookings = [Booking("Thief", "1"), Booking("Guard", "2")]
    identities = [
        client(
            "" if relayed else each.seat, seat_id=each.seat, is_page=not relayed, player_id=number
        )
        for number, each in enumerate(bookings, 1)
    ]
    clients = [FuzzClient(each, make_message) for each in identities]
    options = Options(relayed=relayed, bookings=bookings).stored()
    return RoomTarget("nightwatch", clients, options, setup=SETUP)


class LevelsTarget:
    def example(self, rng: Random) -> bytes:
        return rng.choice(list(assets.BUILT_IN_FILES.values())).read_bytes()

    def check(self, data: bytes) -> None:
        with suppress(FileError):
            level = read_level(data, assets.resources())
            msgspec.json.encode(assets.level_for_pages(level))


@cache
def open_picture(source: str) -> bytes:
    return (assets.RESOURCE_FILE.parent / source).read_bytes()


class ResourcesTarget:
    def example(self, rng: Random) -> bytes:
        return assets.RESOURCE_FILE.read_bytes()

    def check(self, data: bytes) -> None:
        with suppress(FileError):
            msgspec.json.encode(read_resources(data, open_picture))
