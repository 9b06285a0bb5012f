"""The folder that holds the SQLite file and the generated secret key."""

import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key
from filelock import FileLock

DATABASE_FILE = "gamesite.sqlite3"
KEY_FILE = "secret_key"


def prepare_data_folder(folder: Path) -> None:
    """Creates it if need be. SQLite's own errors would name neither the file nor the cause."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "It is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder}: {cause}. "
            "Fix that, or set GAMESITE_DATA to another folder."
        ) from None
    for name in (DATABASE_FILE, f"{DATABASE_FILE}-wal", f"{DATABASE_FILE}-shm"):
        try:
            with suppress(FileNotFoundError):
                (folder / name).open("r+b").close()
        except OSError as error:
            raise ImproperlyConfigured(
                f"Cannot write to {folder / name}: {error.strerror}. Check its owner and mode."
            ) from None


def stored_secret_key(folder: Path) -> str:
    """Reads the key in the data folder, and generates it on first use."""
    path = folder / KEY_FILE
    with FileLock(folder / "secret_key.lock"):
        if not path.exists():
            path.touch(mode=0o600)
        if not path.read_text().strip():
            path.write_text(get_random_secret_key())
        return path.read_text().strip()
