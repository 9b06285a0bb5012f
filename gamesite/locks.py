"""Locks between processes that share a database. A lock is released when its process exits."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path
from zlib import crc32

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from filelock import BaseFileLock, FileLock, Timeout


def file_lock(sqlite_file: Path, name: str, *, wait: bool) -> BaseFileLock:
    return FileLock(f"{sqlite_file}.{name}.lock", blocking=wait, thread_local=False)


@contextmanager
def database_lock(name: str, *, wait: bool) -> Iterator[None]:
    """Raises Timeout if another process has it and `wait` is false."""
    if connection.vendor == "sqlite":
        with file_lock(connection.settings_dict["NAME"], name, wait=wait):
            yield
        return
    import psycopg

    from gamesite.postgres import are_sessions_shared

    # Not from the pool, which would give this session, and its lock, to other code.
    with connection.wrap_database_errors:
        parameters = connection.get_connection_params()
        if are_sessions_shared(parameters):
            raise ImproperlyConfigured(
                "DATABASE_URL leads to a pooler that shares sessions between its clients, so locks "
                "would not hold. Set PgBouncer's pool_mode to session, or connect directly."
            )
        session = psycopg.connect(**parameters, autocommit=True)
    with closing(session):
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        key = crc32(f"gamesite {name}".encode())
        if session.execute(f"select {function}(%s)", [key]).fetchone() == (False,):
            raise Timeout(name)
        yield


@cache  # Keeps the lock for the life of the process.
def acquire_worker_lock() -> ExitStack:
    """Without Redis, only one worker may use a database."""
    held = ExitStack()
    try:
        if not settings.REDIS_URL:
            held.enter_context(database_lock("worker", wait=False))
    except Timeout:
        raise ImproperlyConfigured(
            f"Another Gamesite worker is already serving {connection.settings_dict['NAME']}. "
            "Without Redis the two could not share rooms. Stop the other one, or set REDIS_URL "
            "for both."
        ) from None
    return held
