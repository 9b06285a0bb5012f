import shlex
import sys
from pathlib import Path
from typing import IO, Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import Error

from gamesite.backups.format import Reader
from gamesite.backups.restoring import restore

FLAGS = {
    "--replace": "delete the site that is there",
    "--show-key": "only print the backup's secret key",
    "--keep-key": "keep this site's secret key: guests are forgotten, and accounts signed out",
    "--skip-unknown": "leave out the tables of apps that are not installed",
}


class Command(BaseCommand):
    help = "Restores a file of `gamesite backup` into a stopped site. A failure changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="- is standard input")
        for flag, text in FLAGS.items():
            parser.add_argument(flag, action="store_true", help=text)

    def handle(self, *, file: str, show_key: bool, **options: Any) -> None:
        flags = {name: options[name] for name in ("replace", "keep_key", "skip_unknown")}
        try:
            with open_input(file) as source:
                backup = Reader(source)
                if show_key:
                    self.stdout.write(f"SECRET_KEY={shlex.quote(backup.header.secret_key)}")
                    return
                rows = restore(backup, **flags)
        except (CommandError, Error) as error:
            raise CommandError(f"Nothing was changed. {error}") from None
        self.stdout.write(f"Restored {rows:,} rows from the backup of {backup.header.created_at}.")


def open_input(file: str) -> IO[bytes]:
    try:
        return sys.stdin.buffer if file == "-" else Path(file).open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
