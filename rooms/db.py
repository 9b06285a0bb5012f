from django.db import connection


def release_connection() -> None:
    """Gives this thread's connection back to PostgreSQL's small pool, unless it is in use."""
    if connection.vendor != "sqlite" and not connection.in_atomic_block:
        connection.close()
