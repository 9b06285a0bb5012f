"""The room on a clock of the test's own."""

from random import Random

import msgspec
import pytest

from rooms.transport.close_codes import DisconnectReason
from snake import protocol
from snake.protocol import Command
from snake.rules.directions import DIRECTIONS
from tests.snake.mirror import Mirror
from tests.snake.stages import TURNS, heading, playing, snake_stage, told


def steer(stage, client, *directions):
    for direction in directions:
        stage.deliver(client, Command(direction))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("extras", [{}, {"made_by_api": False, "fill_to": 5, "round_seconds": 20}])
def test_a_client_that_applies_only_events_always_has_the_servers_board(seed, extras):
    rng = Random(seed)
    stage = snake_stage(rng.choice([8, 16, 24]), walls=True, seed=seed, **extras)
    mirrors = {}
    for _ in range(400):
        if not mirrors or rng.random() < 0.08:
            client = stage.join()
            mirrors[client] = Mirror(*told(client, "objects"))
        elif rng.random() < 0.04:
            stage.runner.detach(
                (leaver := rng.choice(list(mirrors))).connection, DisconnectReason.LEFT
            )
            del mirrors[leaver]
        for client in mirrors:
            steer(stage, client, rng.choice(DIRECTIONS))
        stage.clock.advance(rng.random())
        board = msgspec.json.decode(msgspec.json.encode(stage.room.pieces()))
        for client, mirror in mirrors.items():
            for message in client.take():
                if message["type"] == "game":
                    mirror.apply(message["payload"])
            assert mirror.objects == {each["id"]: each for each in board}


def test_a_plain_clients_second_turn_is_judged_against_its_last_real_step():
    stage = snake_stage()
    bot = playing(stage)
    right = TURNS[heading(stage, bot.snake)]
    steer(stage, bot, right, TURNS[right], "North")
    assert told(bot, "error") == [protocol.REVERSAL, protocol.UNKNOWN_DIRECTION]
    stage.clock.advance(1)
    assert heading(stage, bot.snake) == right


async def test_our_page_never_loses_a_quick_double_turn():
    stage = snake_stage()
    page = playing(stage, seat="a", is_page=True)
    right = TURNS[heading(stage, page.snake)]
    steer(stage, page, right, TURNS[right])
    stage.clock.advance(1)
    assert heading(stage, page.snake) == TURNS[right]


def test_commands_during_a_countdown_are_dropped_without_a_word():
    stage = snake_stage()
    bot = stage.join()
    bot.take()
    steer(stage, bot, "north", "nonsense")
    assert bot.heard == []


def test_a_death_is_followed_by_a_countdown_and_a_new_snake_but_no_new_snapshot():
    stage = snake_stage(size=8)
    bots = [stage.join() for _ in range(12)]
    stage.clock.advance(120)
    reborn = max(bots, key=lambda bot: len(told(bot, "snake")))
    assert len(set(told(reborn, "snake"))) > 1
    assert len(told(reborn, "objects")) == 1
    assert any(protocol.NO_ROOM in told(bot, "error") for bot in bots)
    for bot in bots:
        assert len(told(bot, "countdown")) >= len(told(bot, "snake")) + len(told(bot, "error"))


async def test_a_dropped_page_resumes_its_living_snake():
    stage = snake_stage()
    page = playing(stage, seat="a", is_page=True)
    stage.runner.detach(page.connection, DisconnectReason.DROPPED)
    stage.clock.advance(2)
    again = stage.join(seat="a", is_page=True)
    assert (told(again, "snake"), told(again, "countdown")) == ([page.snake], [])


def test_chat_allows_three_lines_and_then_one_in_two_seconds():
    stage = snake_stage()
    talker = stage.join(name="Sam")
    talker.take()
    for line, pause in (("1", 0), ("2", 0), ("3", 0), ("4", 2), ("5", 0), ("6", 0)):
        stage.deliver(talker, Command(line, "broadcast"))
        stage.clock.advance(pause)
    said = [(m["name"], m["payload"]) for m in talker.heard if m["type"] == "broadcast"]
    assert said == [("Sam", line) for line in "1235"]
    assert told(talker, "error") == ["Chat takes one line every 2 seconds."] * 2


def test_the_rate_is_the_last_thirty_seconds_messages_a_second():
    stage = snake_stage()
    bots = [stage.join() for _ in range(3)]
    stage.clock.advance(29.9)
    assert stage.room.activity() == (3, 0)
    stage.clock.advance(0.1)
    room_wide = [message for message in bots[0].heard if message["type"] != "player"]
    assert stage.room.activity() == (3, len(room_wide) // 30)


def test_an_empty_game_does_not_tick():
    stage = snake_stage()
    bot = playing(stage)
    stage.runner.detach(bot.connection, DisconnectReason.LEFT)
    assert stage.room.ticker is None
    assert [each.__struct_config__.tag for each in stage.room.pieces()].count("corpse") == 1
