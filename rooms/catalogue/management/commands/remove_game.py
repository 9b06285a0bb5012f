from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from rooms.catalogue.store import remove_game
from rooms.models import Game
from rooms.names import name_key


class Command(BaseCommand):
    help = "Removes a game that was added, and closes its rooms. Players keep their scores."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")

    def handle(self, *, slug: str, **_: Any) -> None:
        games = {game.kind: game for game in Game.objects.filter(releases__is_current=True)}
        if not (game := games.get(name_key(slug))):
            known = ", ".join(sorted(games)) or "none"
            raise CommandError(f"No added game has the slug {slug!r}. The site has: {known}.")
        remove_game(game)
        self.stdout.write(f"Removed {game}.")
