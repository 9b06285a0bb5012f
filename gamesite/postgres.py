"""PostgreSQL sessions, whether direct or through a pooler such as PgBouncer."""

from typing import Any, Self

import psycopg

PROBES = 3


class Connection(psycopg.Connection[Any]):
    """Sets its timeouts by statement, since PgBouncer refuses them as startup options."""

    @classmethod
    def connect(cls, *args: Any, **options: Any) -> Self:
        session = super().connect(*args, **options)
        session.execute(
            # A frozen worker must not keep row locks on rooms that other workers take over.
            "set idle_in_transaction_session_timeout = '5s';"
            # As long as on SQLite. A room holds back its output while it waits.
            "set lock_timeout = '20s'"
        )
        session.commit()
        return session


def are_sessions_shared(parameters: dict[str, Any]) -> bool:
    """Whether a pooler lends its sessions by the transaction, which would mix up their locks."""
    with (
        psycopg.connect(**parameters, autocommit=True) as first,
        psycopg.connect(**parameters, autocommit=True) as second,
    ):
        ids = [
            {session.execute("select pg_backend_pid()").fetchone() for _ in range(PROBES)}
            for session in (first, second)
        ]
    return len(ids[0]) > 1 or len(ids[1]) > 1 or ids[0] == ids[1]
