"""What keeps the database from storing anything, for /healthz, refusals and open pages."""

import shutil
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

from django.db import InterfaceError, OperationalError, connection

from rooms.envelope import Notice
from rooms.exceptions import RefusalError

MIN_FREE_BYTES = 256 * 1024


class Problem(StrEnum):
    """Each value is a code of `rooms.messages`."""

    DISK_FULL = "disk_full"
    LOCKED = "database_locked"
    READ_ONLY = "database_read_only"
    DOWN = "database_down"


# By the start of SQLite's name for an error, or of PostgreSQL's SQLSTATE.
PROBLEMS = {
    Problem.DISK_FULL: ("SQLITE_FULL", "53100"),
    Problem.LOCKED: ("SQLITE_BUSY", "55P03"),
    Problem.READ_ONLY: ("SQLITE_READONLY", "25006"),
    Problem.DOWN: (
        "SQLITE_IOERR",
        "SQLITE_CANTOPEN",
        "SQLITE_CORRUPT",
        "SQLITE_NOTADB",
        "08",
        "57P",
    ),
}


class Database(Notice):
    """Tells a page of the problem. An empty code says that it is over."""


def problem_of(error: BaseException) -> Problem | None:
    """None for an error that says nothing about other writes, such as a deadlock."""
    cause = error.__cause__
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
    if not code:  # PostgreSQL was not reached.
        is_lost = isinstance(error, OperationalError | InterfaceError)
        return Problem.DOWN if is_lost and connection.vendor != "sqlite" else None
    problem = next((each for each, codes in PROBLEMS.items() if code.startswith(codes)), None)
    # SQLite reports an I/O error if it has no space for its helper files.
    return Problem.DISK_FULL if problem is Problem.DOWN and is_disk_full() else problem


def is_disk_full() -> bool:
    """Only SQLite's disk can be seen from here."""
    if connection.vendor != "sqlite":
        return False
    folder = Path(connection.settings_dict["NAME"]).parent
    return folder.is_dir() and shutil.disk_usage(folder).free < MIN_FREE_BYTES


class DatabaseStatus:
    def __init__(self) -> None:
        self.own: Problem | None = None
        self.on_change: Callable[[], None] = lambda: None
        self._elsewhere: Problem | None = None

    @property
    def problem(self) -> Problem | None:
        """Also another worker's, since a page's room may run there."""
        return self.own or self._elsewhere

    def set_own(self, problem: Problem | None) -> None:
        self._set(problem, self._elsewhere)

    def set_elsewhere(self, problem: Problem | None) -> None:
        self._set(self.own, problem)

    def _set(self, own: Problem | None, elsewhere: Problem | None) -> None:
        before = self.problem
        self.own, self._elsewhere = own, elsewhere
        if self.problem != before:
            self.on_change()

    def notice(self) -> Database:
        return Database(self.problem or "")

    def refusal(self, error: BaseException | None = None) -> RefusalError:
        """For something that could not be stored. It names the cause, if that is known."""
        problem = (error and problem_of(error)) or self.problem
        return RefusalError("unavailable", **{"cause": problem.value} if problem else {})

    def check_method(self, method: str | None) -> None:
        """Refuses at once a request that would only wait for the lock, and hold a thread."""
        if self.own is Problem.LOCKED and method not in ("GET", "HEAD", "OPTIONS"):
            raise self.refusal()


database_status = DatabaseStatus()
