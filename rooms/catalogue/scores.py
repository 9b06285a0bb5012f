"""Scores that a host reports. They belong to the game's own row, so they mix with no others."""

from django.conf import settings

from rooms.cluster.bus import bus
from rooms.cluster.events import MemberChanged
from rooms.envelope import Notice
from rooms.ratelimit import HOUR, Rate
from rooms.runtime.config import RoomConfig
from rooms.runtime.queries import write_score


def write_reported_scores(
    config: RoomConfig, scores: list[tuple[int | None, str, int]], host_id: str
) -> None:
    """Takes players' ids, seats and points. Somebody with two seats gets the better score."""
    per_hour = settings.REPORTED_SCORES_PER_HOUR
    rate = Rate("reported scores", per_hour, HOUR / per_hour)
    in_order = sorted(scores, key=lambda score: score[2])
    best = {player_id: (seat_id, points) for player_id, seat_id, points in in_order if player_id}
    not_stored = set()
    # By id, so that two rooms lock the same players in the same order.
    for player_id, (seat_id, points) in sorted(best.items()):
        if rate.spend(str(player_id)):
            not_stored.add(seat_id)
        else:
            write_score(config, player_id, points, seat_id)
    if not_stored:
        notice = Notice("too_many_scores", {"max": per_hour})
        for member_id in not_stored | {host_id}:
            bus.publish(MemberChanged(member_id=member_id, server_id=config.id, notice=notice))
