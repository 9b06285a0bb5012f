"""Private files that appear whole or not at all."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields an empty file that only its owner can read. On success, it becomes `path`."""
    descriptor, name = tempfile.mkstemp(".part", f"{path.name}.", path.parent)
    os.close(descriptor)
    draft = Path(name)
    try:
        yield draft
        sync(draft, os.O_RDWR)
        draft.replace(path)
        if sys.platform != "win32":
            sync(path.parent, os.O_RDONLY)
    finally:
        draft.unlink(missing_ok=True)


def sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove_drafts(path: Path) -> None:
    """Those that a killed process left. The caller has a lock that keeps others from making one."""
    for each in path.parent.iterdir():
        if each.name.startswith(f"{path.name}.") and ".part" in each.suffix:
            each.unlink()


def sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"]).resolve()


def is_missing_sqlite_file() -> bool:
    """Asking the database anything would create it."""
    return connection.vendor == "sqlite" and not sqlite_file().exists()
