"""Copies a SQLite site into PostgreSQL.

dumpdata and loaddata are not enough: they truncate times to milliseconds, conflict with the rows
that `migrate` creates, and let the ids of deleted rooms be reused.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import Error, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper as SqliteWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.models import BinaryField, Model
from filelock import Timeout

from gamesite.locks import database_lock, file_lock
from rooms.models import Player, Server

SOURCE = "source"

Models = list[type[Model]]


class Command(BaseCommand):
    help = "Copies a stopped site's SQLite file into the new PostgreSQL database of DATABASE_URL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="gamesite.sqlite3, which is left as it is")

    def handle(self, *, file: Path, **_: Any) -> None:
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the PostgreSQL database that is to be filled.")
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        check_secret_key(file.with_name("secret_key"))
        try:
            with open_sqlite(file.resolve()) as source, database_lock("migrate", wait=True):
                check_migrations(source)
                call_command("migrate", verbosity=0, interactive=False)
                rows = copy_everything(source)
        except Timeout:
            raise CommandError(f"A worker is still serving {file}. Stop it first.") from None
        except Error as error:
            raise CommandError(f"Nothing was copied: {error}") from None
        self.stdout.write(f"Copied {rows:,} rows.")


def check_secret_key(stored: Path) -> None:
    if stored.exists() and stored.read_text().strip() != settings.SECRET_KEY:
        raise CommandError(
            f"SECRET_KEY is not the key in {stored}, so every guest would become a stranger. "
            "Set it to that key, or delete the file if the site did not use it."
        )


@contextmanager
def open_sqlite(file: Path) -> Iterator[BaseDatabaseWrapper]:
    overrides = {"NAME": file, "OPTIONS": {}}
    source = connections[SOURCE] = SqliteWrapper(connection.settings_dict | overrides, SOURCE)
    with file_lock(file, "worker", wait=False), transaction.atomic(SOURCE):
        yield source


def check_migrations(source: BaseDatabaseWrapper) -> None:
    loader = MigrationLoader(source)
    if set(loader.applied_migrations) != set(loader.disk_migrations):
        raise CommandError(
            "That file's tables are not this release's. "
            "Run `gamesite migrate` without DATABASE_URL first."
        )


@transaction.atomic
def copy_everything(source: BaseDatabaseWrapper) -> int:
    """Foreign keys are checked at the commit, so the order of the tables does not matter."""
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    ]
    tables = ", ".join(quoted_table(model) for model in models)
    with connection.cursor() as cursor:
        # Slow reads of the SQLite file must not trigger the timeout meant for frozen workers.
        cursor.execute("set local idle_in_transaction_session_timeout = 0")
        cursor.execute(f"lock {tables}")
        if any(model._base_manager.exists() for model in (User, Player, Server)):
            raise CommandError("That PostgreSQL database already has a site in it. Use a new one.")
        cursor.execute(f"truncate {tables}")
        rows = sum(copy_rows(model) for model in models)
        copy_sequences(source, models)
        cursor.execute(f"analyze {tables}")
    return rows


def copy_rows(model: type[Model]) -> int:
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    rows = model._base_manager.using(SOURCE).order_by().values_list(*(f.attname for f in fields))
    target = connections["default"]
    holds_files = any(isinstance(field, BinaryField) for field in fields)
    with target.wrap_database_errors, target.cursor() as cursor:
        with cursor.copy(f"copy {quoted_table(model)} ({columns}) from stdin") as copy:
            for row in rows.iterator(chunk_size=1 if holds_files else 200):
                pairs = zip(fields, row, strict=True)
                copy.write_row([field.get_db_prep_save(value, target) for field, value in pairs])
        return int(cursor.rowcount)


def copy_sequences(source: BaseDatabaseWrapper, models: Models) -> None:
    """Continues from the highest id ever used, so that a deleted room's link never works again."""
    with source.cursor() as cursor:
        highest = dict(cursor.execute("select name, seq from sqlite_sequence").fetchall())
    with connection.cursor() as cursor:
        for model in models:
            if last := highest.get(model._meta.db_table):
                cursor.execute(
                    "select setval(pg_get_serial_sequence(%s, %s), %s)",
                    [quoted_table(model), model._meta.pk.column, last],
                )


def quoted_table(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)
