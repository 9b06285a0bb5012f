"""Fills an empty database from a backup: its tables as they were then, and the migrations since."""

from typing import Any

from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from gamesite.backups.format import End, Reader, Rows, Table
from gamesite.backups.tables import current_tables, site_tables
from rooms.models import Lease

SKIP_HINT = "Add the game to GAMESITE_APPS, or use --skip-unknown to restore without its data."


def check_migrations(backup: Reader, *, skip_unknown: bool) -> None:
    loader = MigrationLoader(None)
    known = set(loader.disk_migrations).union(*(m.replaces for m in loader.replacements.values()))
    unknown = [each for each in backup.header.migrations if each not in known]
    if newer := [f"{app}.{name}" for app, name in unknown if app in loader.migrated_apps]:
        raise CommandError(
            f"That backup is from a newer release than this one: Gamesite {backup.release}, with "
            f"the migration {newer[-1]}. Upgrade, then restore it."
        )
    if unknown and not skip_unknown:
        labels = ", ".join(sorted({app for app, _name in unknown}))
        raise CommandError(
            f"That backup of Gamesite {backup.release} has apps that are not installed: {labels}. "
            f"If it is from a newer release, upgrade. {SKIP_HINT}"
        )


def load(backup: Reader, *, skip_unknown: bool) -> int:
    """Returns the number of rows. The caller undoes everything if it fails."""
    migrate(backup.header.migrations)
    create_tables_without_migrations()
    with connection.constraint_checks_disabled(), transaction.atomic():
        count = load_tables(backup, skip_unknown=skip_unknown)
        connection.check_constraints()
    # A skipped app gets new tables if it is ever installed.
    installed = MigrationLoader(None).migrated_apps
    MigrationRecorder(connection).migration_qs.exclude(app__in=installed).delete()
    migrate(None)
    call_command("migrate", verbosity=0, interactive=False)  # For its post_migrate signal.
    # Rooms that were running are now as after a crash: the first worker to start takes them.
    Lease.objects.all().delete()
    return count


def migrate(wanted: list[tuple[str, str]] | None) -> None:
    """Applies those migrations, or all."""

    def check_constraints(event: str, *args: Any) -> None:
        # PostgreSQL alters no table that has deferred checks waiting in the same transaction.
        if event == "apply_success" and connection.in_atomic_block:
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_constraints)
    latest = executor.loader.graph.leaf_nodes()
    plan = executor.migration_plan(latest)
    if wanted is not None:
        plan = [step for step in plan if set(step[0].replaces or [key_of(step[0])]) <= set(wanted)]
    executor.migrate(latest, plan)


def key_of(migration: Migration) -> tuple[str, str]:
    return migration.app_label, migration.name


def create_tables_without_migrations() -> None:
    """As `migrate --run-syncdb` does, which would also apply every migration."""
    unmigrated = MigrationLoader(None).unmigrated_apps
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.app_label in unmigrated and model._meta.can_migrate(connection):
                editor.create_model(model)


def load_tables(backup: Reader, *, skip_unknown: bool) -> int:
    tables, names, count = current_tables(), site_tables(), 0
    tables.empty(names)  # Migrations make rows of their own.
    table = None
    while not isinstance(record := backup.read(), End):
        if isinstance(record, Table):
            table = record if record.name in names else None
            if table:
                tables.set_last_id(table)
            elif not skip_unknown:
                raise CommandError(f"No installed app has the table {record.name}. {SKIP_HINT}")
        elif isinstance(record, Rows) and table:
            tables.write(table, record.rows)
            count += len(record.rows)
    return count
