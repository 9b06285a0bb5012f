"""Password hashing takes a third of a second of a core, so it has a small queue of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth import hashers
from django.db import connection
from django.utils.crypto import salted_hmac

from rooms.transport.request_queue import FairQueue, outside_slot

MAX_WAITING = 60
MAX_REMEMBERED = 1000

queue = FairQueue(1, MAX_WAITING)
_right_passwords: set[bytes] = set()


@contextmanager
def hashing_turn() -> Iterator[None]:
    """Raises RefusalError if too many are waiting."""
    if connection.in_atomic_block:
        yield  # As in the admin. Its locks must not wait for a turn.
        return
    with outside_slot(queue):
        yield


class QueuedHasher(hashers.PBKDF2PasswordHasher):
    def encode(self, *args: Any, **kwargs: Any) -> str:
        with hashing_turn():
            return super().encode(*args, **kwargs)


def check_room_password(password: str, encoded: str) -> bool:
    """A crowd types the same password at once, so a right one is hashed only for the first."""
    digest = salted_hmac(encoded, password, algorithm="sha256").digest()
    if digest in _right_passwords:
        return True
    with hashing_turn():
        if digest not in _right_passwords and not hashers.check_password(password, encoded):
            return False
        if len(_right_passwords) >= MAX_REMEMBERED:
            _right_passwords.clear()
        _right_passwords.add(digest)
    return True
