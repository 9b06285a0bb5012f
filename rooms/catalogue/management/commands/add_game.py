from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from rooms.catalogue import sources
from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.store import add_game


class Command(BaseCommand):
    help = "Adds a web game to the lobby, or updates it. The site may be running."
    requires_migrations_checks = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "source", metavar="FOLDER|ZIP|URL", help="a built game with a gamesite.json"
        )

    def handle(self, *, source: str, **_: Any) -> None:
        try:
            is_address = "://" in source
            package = (
                sources.from_address(source) if is_address else sources.from_path(Path(source))
            )
            added = add_game(package)
        except BadGameError as error:
            raise CommandError(error) from None
        self.stdout.write(f"{added.message} Its slug is {added.release.game.kind}.")
        for warning in added.warnings:
            self.stderr.write(warning, self.style.WARNING)
