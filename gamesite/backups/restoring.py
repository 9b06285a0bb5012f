"""Puts a backup in the place of a stopped site, completely or not at all."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction
from django.db.models.functions import Now
from filelock import Timeout

from gamesite.backups import files, loading
from gamesite.backups.format import Reader
from gamesite.backups.tables import allow_long_transaction, query, quoted, site_tables
from gamesite.locks import database_lock
from rooms.models import Lease

# `migrate` puts no row into these.
DATA_TABLES = ("auth_user", "rooms_player", "rooms_server")
RUNNING = "The site is running. Stop every worker first."


def restore(backup: Reader, *, replace: bool, keep_key: bool, skip_unknown: bool) -> int:
    """Returns the number of rows."""
    loading.check_migrations(backup, skip_unknown=skip_unknown)
    with site_stopped(), ExitStack() as changes:
        if not replace and has_data():
            raise CommandError(
                f"{connection.settings_dict['NAME']} already has a site in it. "
                "Use --replace to delete that site and restore this one."
            )
        if not keep_key:
            changes.enter_context(new_secret_key(backup.header.secret_key))
        is_sqlite = connection.vendor == "sqlite"
        changes.enter_context(new_sqlite_file() if is_sqlite else new_postgres_tables())
        return loading.load(backup, skip_unknown=skip_unknown)


@contextmanager
def site_stopped() -> Iterator[None]:
    """No `gamesite serve` can start meanwhile."""
    with ExitStack() as locks:
        try:
            locks.enter_context(database_lock("worker", wait=False))
        except Timeout:
            raise CommandError(RUNNING) from None
        locks.enter_context(database_lock("migrate", wait=True))
        # Workers with Redis have leases instead of the lock, which outlast them by seconds.
        if expiries := live_leases():
            while (current := live_leases()) and current <= expiries:
                time.sleep(0.2)
            if current:
                raise CommandError(RUNNING)
        yield


def live_leases() -> set[object]:
    """Their expiries, which a running worker changes every second."""
    if files.is_missing_sqlite_file():
        return set()
    try:
        return set(Lease.objects.filter(expires_at__gt=Now()).values_list("expires_at"))
    except DatabaseError:  # No such table, or a damaged file. No worker runs on either.
        return set()


def has_data() -> bool:
    if files.is_missing_sqlite_file():
        return False
    try:
        names = [name for name in connection.introspection.table_names() if name in DATA_TABLES]
        return any(query(f"select 1 from {quoted(name)} limit 1") for name in names)
    except DatabaseError:
        if connection.vendor != "sqlite":
            raise
        return True  # A damaged file may still be worth saving.


@contextmanager
def new_secret_key(key: str) -> Iterator[None]:
    if key == settings.SECRET_KEY:
        yield
        return
    if settings.SECRET_KEY_FILE is None:
        raise CommandError(
            "SECRET_KEY is not the backup's key, so every guest would become a stranger. "
            "Set it to the key that --show-key prints, or use --keep-key to go on regardless."
        )
    settings.SECRET_KEY = key  # Migrations may sign with it.
    with files.replacing(settings.SECRET_KEY_FILE) as draft:
        draft.write_text(key)
        yield


@contextmanager
def new_sqlite_file() -> Iterator[None]:
    """Migrations use the default connection, so it is pointed at the new file meanwhile."""
    path = files.sqlite_file()
    files.remove_drafts(path)
    with files.replacing(path) as draft:
        with connected_to(draft):
            yield
            query("pragma wal_checkpoint(truncate)")
        # The old file's log must not be applied to the new one. Nor may a crash here lose it.
        if path.exists():
            with suppress(DatabaseError):
                query("pragma wal_checkpoint(truncate)")
            connection.close()
        remove_log(path)


@contextmanager
def connected_to(path: Path) -> Iterator[None]:
    connection.close()
    former, connection.settings_dict["NAME"] = connection.settings_dict["NAME"], path
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = former
        remove_log(path)


def remove_log(path: Path) -> None:
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


@contextmanager
def new_postgres_tables() -> Iterator[None]:
    with transaction.atomic():
        allow_long_transaction()
        if names := site_tables():
            query(f"drop table {quoted(*names)} cascade")
        yield
        query(f"analyze {quoted(*site_tables())}")
