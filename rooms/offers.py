"""The games that a visitor can start: built in, or from the catalogue."""

import math

from django.db.models import QuerySet

from rooms.games import GameKind, all_games, find_game
from rooms.models import Game
from rooms.moderation.policy import policy


def games_with_cards() -> list[GameKind]:
    """In the lobby's order, whether they are offered or not."""
    games = [game for game in all_games() if game.has_card]
    return sorted(games, key=lambda game: policy.positions.get(game.slug, math.inf))


def offered_games() -> list[GameKind]:
    """Those that are shown and switched on, in the lobby's order. It makes no query."""
    left_out = policy.kinds_hidden | policy.kinds_off
    return [game for game in games_with_cards() if game.slug not in left_out]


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
