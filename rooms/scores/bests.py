"""Keeps each player's entries on the leaderboards true to their scores.

Ranking a player among a million scores would mean reading them all; among one entry a player, it
is a count in an index. Saving or deleting a Score renews the entries. After `update()` or
`bulk_create()`, which send no signal, call `refresh_bests`.
"""

from datetime import UTC, datetime, time, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils import timezone

from rooms.games import get_game
from rooms.models import Best, Player, Score, Server


def is_ranked(kind: str, visibility: str, options: dict[str, Any]) -> bool:
    ranks = get_game(kind).ranks
    return ranks is not None and visibility == Server.Visibility.PUBLIC and ranks(options)


def period_starts() -> dict[str, datetime]:
    """In the site's time zone. A week starts on Monday."""
    zone = timezone.get_default_timezone()
    today = timezone.now().astimezone(zone).date()
    return {
        Best.Period.TODAY: datetime.combine(today, time(), zone),
        Best.Period.WEEK: datetime.combine(today - timedelta(today.weekday()), time(), zone),
        Best.Period.ALL: datetime.fromtimestamp(0, UTC),
    }


def lock_player(player_id: int) -> bool:
    """Makes changes to one player's scores take turns. False if the player is gone."""
    return Player.objects.select_for_update(no_key=True).filter(pk=player_id).exists()


@transaction.atomic(savepoint=False)
def refresh_bests(player_id: int, game_id: int) -> None:
    lock_player(player_id)
    whose = {"player_id": player_id, "game_id": game_id}
    scores = Score.objects.filter(**whose, ranked=True, voided=False)
    entries = [
        Best(**whose, period=period, points=score.points, scored_at=score.created_at)
        for period, start in period_starts().items()
        if (score := scores.filter(created_at__gte=start).order_by("-points", "created_at").first())
    ]
    Best.objects.filter(**whose).delete()
    Best.objects.bulk_create(entries)


@transaction.atomic
def set_voided(scores: QuerySet[Score], voided: bool) -> None:
    touched = sorted(set(scores.values_list("player", "game")))
    scores.update(voided=voided)
    for player_id, game_id in touched:
        refresh_bests(player_id, game_id)


def is_beaten_today(score: Score) -> bool:
    """Then it is beaten this week and ever too, as most new scores are."""
    return Best.objects.filter(
        player=score.player_id,
        game=score.game_id,
        period=Best.Period.TODAY,
        scored_at__range=(period_starts()[Best.Period.TODAY], score.created_at),
        points__gte=score.points,
    ).exists()


@receiver(post_save, sender=Score)
def score_saved(instance: Score, created: bool, **kwargs: Any) -> None:
    if not created or (instance.ranked and not is_beaten_today(instance)):
        refresh_bests(instance.player_id, instance.game_id)


@receiver(post_delete, sender=Score)
def score_deleted(instance: Score, origin: Any, **kwargs: Any) -> None:
    # When the player is what is being deleted, their entries go with them.
    if instance.ranked and getattr(origin, "model", type(origin)) is Score:
        refresh_bests(instance.player_id, instance.game_id)
