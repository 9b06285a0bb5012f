"""What a change of state must pass."""

import msgspec
from django.conf import settings
from django.utils.translation import gettext as _
from msgspec import Raw

from rooms.exceptions import RefusalError
from rooms.relay.library.state import NULL, Patch, State, canonical, plain_number

# JavaScript's Number.MAX_SAFE_INTEGER. Past it, adding 1 may change nothing.
MAX_SUM = 2**53 - 1


def change(state: State, patch: Patch, expected: Patch, max_bytes: int) -> None:
    check_unchanged(state, expected)
    keys, size = state.measure(patch)
    check_size(state, keys, size, max_bytes)
    state.apply(patch, size)


def check_unchanged(state: State, expected: Patch) -> None:
    for key, value in expected.items():
        actual = state.fields.get(key, NULL)
        if actual != value and canonical(bytes(actual)) != canonical(bytes(value)):
            raise RefusalError("changed", _("Somebody else changed that first."))


def check_size(state: State, keys: int, size: int, max_bytes: int) -> None:
    """A state that is over a limit may still shrink."""
    if size > max_bytes and size > state.size:
        message = _("There is room for %(max)d bytes in this state.") % {"max": max_bytes}
        raise RefusalError("state_too_big", message)
    if keys > settings.STATE_KEYS and keys >= len(state.fields):
        message = _("A state may have at most %(max)d keys.") % {"max": settings.STATE_KEYS}
        raise RefusalError("state_too_big", message)


def sum_of(state: State, key: str, amount: float) -> Raw:
    try:
        number = float(bytes(state.fields.get(key, b"0")))
    except ValueError:
        raise RefusalError("not_a_number", _("That key does not hold a number.")) from None
    if not all(abs(each) <= MAX_SUM for each in (number, amount, number + amount)):
        raise RefusalError("out_of_range", _("That number is too large to add exactly."))
    return Raw(msgspec.json.encode(plain_number(number + amount)))
