import signal
import sys
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from gamesite.backups.files import replacing
from gamesite.backups.format import MAGIC
from gamesite.backups.saving import write_backup


class Command(BaseCommand):
    help = "Writes the whole site, with its secret key, to one private file. It can keep running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="replaces an earlier backup; - is standard output")

    def handle(self, *, file: str, verbosity: int, **_: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the draft is removed.
        try:
            rows = to_standard_output() if file == "-" else to_file(Path(file).resolve())
        except OSError as error:
            raise CommandError(
                f"No backup was made. Cannot write {file}: {error.strerror}."
            ) from None
        if verbosity and file != "-":
            key = settings.SECRET_KEY_FILE or "SECRET_KEY"
            self.stdout.write(f"Saved {rows:,} rows, and the key from {key}, to {file}.")


def to_standard_output() -> int:
    if sys.stdout.isatty():
        raise CommandError("A backup is not text. Send it to a file or a pipe.")
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        return write_backup(output)


def to_file(path: Path) -> int:
    if path.exists() and not is_replaceable(path):
        raise CommandError(f"{path} exists and is not a backup, so it was left as it is.")
    with replacing(path) as draft, draft.open("wb") as output:
        return write_backup(output)


def is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as existing:
        return existing.read(len(MAGIC)) in (b"", MAGIC)
