"""A group's room on a stage, or in the database."""

from bench.harness.stage import Stage
from rooms.games import get_game
from rooms.lifecycle import open_room
from rooms.models import Player
from rooms.offers import game_row


def group_stage(kind, size, options, saved=()):
    """Its `results` lists what the game reported. With `saved`, the group had started."""
    started = "playing" if saved else "waiting"
    stage = Stage(kind, *saved, options=options.stored(), group_size=size, stage=started)
    stage.results = []
    real = stage.room.save_result

    def save_result(points):
        stage.results.append(dict(points))
        real(points)

    stage.room.save_result = save_result
    return stage


def open_for_group(slug, size, player=None, **options):
    kind, player = get_game(slug), player or Player.objects.create(name="Ada")
    form = kind.form.for_group(player, size, "Evening", **options)
    assert form.is_valid(), form.errors
    return open_room(form.build(game_row(kind), player), "127.0.0.1", also=form.save_related)
