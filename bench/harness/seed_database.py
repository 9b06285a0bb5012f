"""Seeds an empty database with a year of play. The `pages` load runs this in a subprocess."""

import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from rooms.games import get_game
from rooms.lifecycle import built_in_game
from rooms.models import Best, Player, Score, Server
from rooms.names import generated_name
from rooms.scores.bests import period_starts
from snake.options import Options

YEAR = timedelta(days=365)
PLAYERS_PER_ACCOUNT = 10


def seed(password: str, scores: int, players: int, rooms: int) -> None:
    rng, now, game = Random(0), timezone.now(), built_in_game("snake")
    users = User.objects.bulk_create(
        User(username=f"user{number}") for number in range(players // PLAYERS_PER_ACCOUNT)
    )
    all_players = Player.objects.bulk_create(
        Player(name=generated_name(str(number)), user=users.pop() if users else None)
        for number in range(players)
    )
    Server.objects.bulk_create(
        Server(
            game=game,
            code=f"{number:06}",
            name=f"Room {number}",
            owner=rng.choice(all_players),
            options=Options(40, 30, walls=False).stored(),
            keep_empty=YEAR,
            expires_at=now + YEAR,
            state_version=get_game(game.kind).room.state_version,
        )
        for number in range(rooms)
    )
    starts = period_starts()
    bests: dict[tuple[int, str], tuple[int, datetime]] = {}

    def score_rows() -> Iterator[tuple[int, int, int, str | None]]:
        for number in range(scores):
            # Most scores are recent, so that many players are on today's leaderboard.
            moment = now - YEAR * (1 - number / scores) ** 3
            player, points = rng.choice(all_players).pk, 2 + int(rng.expovariate(1 / 40))
            for period, start in starts.items():
                if moment >= start and points > bests.get((player, period), (0, now))[0]:
                    bests[player, period] = points, moment
            yield game.pk, player, points, connection.ops.adapt_datetimefield_value(moment)

    with connection.cursor() as cursor:
        cursor.executemany(
            "insert into rooms_score (game_id, player_id, points, created_at, ranked) "
            "values (%s, %s, %s, %s, true)",
            list(score_rows()),
        )
    Best.objects.bulk_create(
        Best(game=game, player_id=player, period=period, points=points, scored_at=moment)
        for (player, period), (points, moment) in bests.items()
    )
    # The signed-in player is last on every leaderboard, where a rank takes longest to count.
    admin = User.objects.create_superuser("bench", password=password)
    admin_player = Player.objects.create(name="Client", user=admin)
    for _ in range(100):
        Score.objects.create(game=game, player=admin_player, points=1, ranked=True)


def main() -> None:
    call_command("migrate", verbosity=0)
    with transaction.atomic():
        seed(sys.argv[1], *map(int, sys.argv[2:]))
    print(built_in_game("snake").pk)
