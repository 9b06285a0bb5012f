"""Reads and writes whole tables. It uses no model, so it works at any state of the migrations."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from gamesite.backups.format import Row, Table


def applied_migrations() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def site_tables() -> list[str]:
    """Also those of apps that were migrated, but are not installed now. Not another program's."""
    installed = connection.introspection.django_table_names()
    prefixes = ("django_", *{f"{app}_" for app, _name in applied_migrations()})
    existing = connection.introspection.table_names()
    return [name for name in existing if name in installed or name.startswith(prefixes)]


def quoted(*names: str) -> str:
    return ", ".join('"' + name.replace('"', '""') + '"' for name in names)


def query(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return list(cursor.fetchall()) if cursor.description else []


def portable(value: Any) -> Any:
    """As Django stores it in SQLite. PostgreSQL reads all these forms too, except a duration's."""
    match value:
        case datetime():
            return str(value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value)
        case date() | time() | Decimal():
            return str(value)
        case timedelta():
            return value // timedelta.resolution
        case UUID():
            return value.hex
    return value


class SqliteTables:
    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Not `atomic`, which would take the write lock. In WAL mode, a reader delays nobody."""
        query("begin deferred")
        try:
            yield
        finally:
            connection.connection.rollback()

    def describe(self, name: str) -> Table:
        columns = query("select name from pragma_table_info(%s)", name)  # Without generated ones.
        [(last_id,)] = query("select max(seq) from sqlite_sequence where name = %s", name)
        return Table(name, [column for (column,) in columns], last_id or 0)

    def read(self, table: Table) -> Generator[tuple[Any, ...], None, None]:
        with connection.cursor() as cursor:
            cursor.execute(f"select {quoted(*table.columns)} from {quoted(table.name)}")
            yield from cursor

    def empty(self, names: list[str]) -> None:
        for name in names:
            query(f"delete from {quoted(name)}")

    def write(self, table: Table, rows: list[Row]) -> None:
        into, values = f"{quoted(table.name)} ({quoted(*table.columns)})", ["%s"] * len(rows[0])
        with connection.cursor() as cursor:
            cursor.executemany(f"insert into {into} values ({', '.join(values)})", rows)

    def set_last_id(self, table: Table) -> None:
        query("delete from sqlite_sequence where name = %s", table.name)
        if table.last_id:
            query("insert into sqlite_sequence values (%s, %s)", table.name, table.last_id)


class PostgresTables:
    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with transaction.atomic():
            query("set transaction isolation level repeatable read, read only")
            allow_long_transaction()
            if names := site_tables():
                # It holds up only a migration, which could otherwise empty a table in our view.
                query(f"lock {quoted(*names)} in access share mode")
            yield

    def describe(self, name: str) -> Table:
        sequence = self._sequence(name)
        last = sequence and query(f"select last_value from {sequence} where is_called")
        return Table(name, list(self._types(name)), last[0][0] if last else 0)

    def read(self, table: Table) -> Generator[tuple[Any, ...], None, None]:
        with connection.wrap_database_errors, connection.cursor() as cursor:
            yield from cursor.stream(f"select {quoted(*table.columns)} from {quoted(table.name)}")

    def empty(self, names: list[str]) -> None:
        query(f"truncate {quoted(*names)}")

    def write(self, table: Table, rows: list[Row]) -> None:
        types = self._types(table.name)
        durations = [i for i, name in enumerate(table.columns) if types.get(name) == "interval"]
        sql = f"copy {quoted(table.name)} ({quoted(*table.columns)}) from stdin"
        with connection.wrap_database_errors, connection.cursor() as db, db.copy(sql) as copy:
            for row in rows:
                for index in durations:
                    row[index] = None if row[index] is None else row[index] * timedelta.resolution
                copy.write_row(row)

    def set_last_id(self, table: Table) -> None:
        if sequence := self._sequence(table.name):
            query("select setval(%s, %s, %s)", sequence, table.last_id or 1, table.last_id > 0)

    def _types(self, name: str) -> dict[str, str]:
        """By column, without generated ones."""
        sql = """select attname, atttypid::regtype::text from pg_attribute
            where attrelid = %s::regclass and attnum > 0 and not attisdropped and attgenerated = ''
            order by attnum"""
        return dict(query(sql, quoted(name)))

    def _sequence(self, name: str) -> str | None:
        sql = "select pg_get_serial_sequence(%s, name) from unnest(%s::text[]) as name"
        found = query(sql, quoted(name), list(self._types(name)))
        return next((sequence for (sequence,) in found if sequence), None)


def allow_long_transaction() -> None:
    """A slow disk or pipe must not trigger the timeout that is meant for frozen workers."""
    query("set local idle_in_transaction_session_timeout = 0; set local statement_timeout = 0")


def current_tables() -> SqliteTables | PostgresTables:
    return SqliteTables() if connection.vendor == "sqlite" else PostgresTables()
