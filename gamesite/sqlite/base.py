"""Django's SQLite backend, with a queue for this process's writes.

SQLite lets a writer sleep and try again, for longer each time. While a crowd joins, a room's
commit would lose its turn again and again.
"""

from collections.abc import Callable
from threading import Lock
from typing import Any

from django.db.backends.sqlite3 import base

WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")
# The queue only sets the order. After this, SQLite's own lock and timeout take over.
QUEUE_SECONDS = 1

writing = Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    _has_turn = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._execute_in_turn)

    def _execute_in_turn(self, execute: Callable[..., Any], sql: str, *args: Any) -> Any:
        if not self.connection.in_transaction and sql.startswith(WRITES):
            self._has_turn = self._has_turn or writing.acquire(timeout=QUEUE_SECONDS)
        try:
            return execute(sql, *args)
        finally:
            if not self.connection.in_transaction:
                self._end_turn()

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]
        self._end_turn()

    def _rollback(self) -> None:
        super()._rollback()  # type: ignore[misc]
        self._end_turn()

    def _close(self) -> None:
        self._end_turn()
        super()._close()  # type: ignore[misc]

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            writing.release()
