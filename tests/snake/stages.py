"""Snake rooms on a clock of the test's own."""

from bench.harness.stage import Stage
from snake.options import Options

TURNS = {"north": "east", "east": "south", "south": "west", "west": "north"}


def snake_stage(size=60, walls=False, seed=1, made_by_api=True, **options):
    stored = Options(size, size, walls, seed=seed, **options).stored()
    stage = Stage("snake", options=stored, made_by_api=made_by_api)
    stage.room.rng.seed(seed)
    return stage


def site_stage(size=30, **options):
    return snake_stage(size, made_by_api=False, step_ms=100, countdown=3, **options)


def told(client, kind):
    heard = (m["payload"] for m in client.heard if m.get("type") == "player")
    return [message["payload"] for message in heard if message["type"] == kind]


def heading(stage, snake_id):
    return stage.room.board.lives[snake_id].heading


def playing(stage, **fields):
    client = stage.join(**fields)
    stage.clock.advance(stage.room.options.countdown + 0.05)
    [client.snake] = told(client, "snake")
    return client
