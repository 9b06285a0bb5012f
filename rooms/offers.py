"""The games that a visitor can start: built in, or from the catalogue."""

from django.db.models import QuerySet

from rooms.games import GameKind, find_game
from rooms.models import Game
from rooms.moderation.policy import policy


def offered_games() -> list[GameKind]:
    """Those that have a card and are switched on, in the lobby's order. It makes no query."""
    return [game for game in policy.games_on() if game.has_card]


def find_offered_game(slug: str) -> GameKind | None:
    return next((game for game in offered_games() if game.slug == slug), None)


def find_latest_game(slug: str) -> GameKind | None:
    """For views. Without Redis, a worker hears of `gamesite add_game` only after some seconds."""
    game = find_game(slug)
    if game is None or game.is_catalogued:
        policy.reload()
    return find_game(slug)


def game_row(kind: GameKind) -> Game:
    """What its rooms and scores refer to."""
    return game_rows(kind).get()


def game_rows(kind: GameKind) -> QuerySet[Game]:
    """`game_row`, for a caller that locks it."""
    is_built_in = not kind.is_catalogued
    return Game.objects.filter(kind=kind.slug, built_in=is_built_in, catalogued=kind.is_catalogued)
