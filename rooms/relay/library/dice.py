"""A player's last roll."""

from random import Random

from django.utils.translation import gettext as _
from msgspec import Struct

from rooms.exceptions import RefusalError

MAX_DICE = 100
MAX_SIDES = 1_000_000


class Dice(Struct):
    """Only `views` may turn it into something to send."""

    values: list[int]
    sides: int
    secret: bool
    # Counts the player's rolls, so that nobody can roll again unnoticed.
    number: int


def roll(rng: Random, last: Dice | None, count: int, sides: int, *, secret: bool) -> Dice:
    if not (1 <= count <= MAX_DICE and 2 <= sides <= MAX_SIDES):
        message = _("Roll 1 to %(dice)d dice, with 2 to %(sides)d sides.")
        raise RefusalError("out_of_range", message % {"dice": MAX_DICE, "sides": MAX_SIDES})
    values = [rng.randint(1, sides) for _die in range(count)]
    return Dice(values, sides, secret, last.number + 1 if last else 1)
