"""Scores that a host reports. They belong to the game's own row, so they mix with no others."""

from django.conf import settings

from rooms.ratelimit import HOUR, Rate
from rooms.runtime.config import RoomConfig
from rooms.runtime.queries import write_score


def write_reported_scores(config: RoomConfig, scores: list[tuple[int | None, str, int]]) -> None:
    """Takes players' ids, seats and points. Somebody with two seats gets the better score."""
    per_hour = settings.REPORTED_SCORES_PER_HOUR
    rate = Rate("reported scores", per_hour, HOUR / per_hour)
    in_order = sorted(scores, key=lambda score: score[2])
    best = {player_id: (seat_id, points) for player_id, seat_id, points in in_order if player_id}
    # By id, so that two rooms lock the same players in the same order.
    for player_id, (seat_id, points) in sorted(best.items()):
        if not rate.spend(str(player_id)):
            write_score(config, player_id, points, seat_id)
