"""Writes a backup from one snapshot of the database, a megabyte or one row at a time."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from importlib.metadata import PackageNotFoundError, version
from typing import IO, Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from gamesite.backups.files import is_missing_sqlite_file
from gamesite.backups.format import End, Header, Row, Rows, Writer
from gamesite.backups.tables import applied_migrations, current_tables, portable, site_tables

BATCH_BYTES = 1024 * 1024
# What a value takes besides its text or bytes.
VALUE_BYTES = 50


def release() -> str:
    try:
        return version("gamesite")
    except PackageNotFoundError:  # A checkout that is run with manage.py.
        return "unknown"


def write_backup(file: IO[bytes]) -> int:
    """Returns the number of rows."""
    if is_missing_sqlite_file() or not applied_migrations():
        raise CommandError(
            f"There is no site in {connection.settings_dict['NAME']}. "
            "Use the same GAMESITE_DATA or DATABASE_URL as the server."
        )
    tables, writer, count = current_tables(), Writer(file, release()), 0
    with tables.snapshot():
        now = timezone.now().isoformat(" ", "seconds")
        writer.write(Header(now, settings.SECRET_KEY, applied_migrations()))
        for name in site_tables():
            writer.write(table := tables.describe(name))
            with closing(tables.read(table)) as rows:
                for batch in batches(rows):
                    # Pictures and clips are compressed already.
                    has_files = any(isinstance(value, bytes) for value in batch[-1])
                    writer.write(Rows(batch), compress=not has_files)
                    count += len(batch)
    writer.write(End())
    return count


def batches(rows: Iterable[tuple[Any, ...]]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append([portable(value) for value in row])
        size += VALUE_BYTES * len(row) + sum(len(v) for v in row if isinstance(v, str | bytes))
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
