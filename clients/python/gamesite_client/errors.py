"""The client's one error, and when to try again."""

import random

# `replaced` too, since an attempt that we gave up can reach the server late.
TEMPORARY = {
    *("come_back", "replaced", "too_slow", "too_fast", "too_big", "too_many_sockets"),
    *("site_full", "offline", "unavailable", "server_error"),
}


class GamesiteError(Exception):
    """A refusal. `code` is for your program, and `message` for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def offline() -> GamesiteError:
    return GamesiteError("offline", "The game’s server could not be reached.")


def backoff_seconds(failures: int) -> float:
    return min(4, 0.25 * 2.0 ** min(failures, 4)) * random.uniform(0.5, 1)
