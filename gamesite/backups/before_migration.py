"""A copy of the SQLite file for going back to the release before."""

from pathlib import Path

from django.core.management import CommandError
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from gamesite.backups import files
from gamesite.backups.tables import query

FOLDER = "before-migration"
KEPT_COPIES = 3


def copy_if_migrating() -> Path | None:
    """The caller has the lock for migrating."""
    if connection.vendor != "sqlite":
        return None
    executor = MigrationExecutor(connection)
    applied = executor.loader.applied_migrations
    if not applied or not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return None
    source = files.sqlite_file()
    # Named by its state, so that a migration that fails at every start pushes out no older copy.
    path = source.parent / FOLDER / f"{source.name}.{len(applied)}"
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        files.remove_drafts(path)
        with files.replacing(path) as draft:
            query("vacuum into %s", str(draft))
    except (OSError, OperationalError) as error:
        raise CommandError(
            f"The database was not migrated, since it could not be copied to {path}: {error}. "
            "Fix that, or run `gamesite migrate`, which makes no copy."
        ) from None
    copies = [each for each in path.parent.iterdir() if each.stem == source.name and each != path]
    for old in sorted(copies, key=lambda each: -each.stat().st_mtime)[KEPT_COPIES - 1 :]:
        old.unlink()
    return path
