import asyncio
from random import Random

import pytest
from websockets.exceptions import InvalidStatus

from snake.rules.directions import DIRECTIONS
from tests.snake.mirror import Mirror
from tests.support.snake import create_game, eat_something, told
from tests.support.waiting import until


def player(kind, payload):
    return {"type": "player", "payload": {"type": kind, "payload": payload}}


@pytest.mark.two_workers
async def test_a_bot_is_welcomed_counted_down_and_given_a_snake_that_it_can_steer(site):
    bot = await site.socket(f"/ws/games/{(await create_game(site))['id']}")
    assert await bot.next() == player("notice", "welcome to snake-server!")
    assert await bot.next() == player("size", {"width": 30, "height": 30})
    assert len((await bot.next())["payload"]["payload"]) == 30 * 30 // 50
    assert await bot.next() == player("countdown", 5)
    assert (await bot.next())["payload"] == "user joined your game group"
    assert await bot.next() == player("notice", "start")
    snake = (await bot.next())["payload"]["payload"]
    assert await bot.next() == player("snake", snake["id"])

    across = snake["dots"][0][1] == snake["dots"][1][1]
    await bot.send_raw('{"type":"snake","payload":"%s"}\n' % ("south" if across else "east"))
    while True:
        moved = (await bot.find(type="game"))["payload"]["payload"]
        if moved["id"] == snake["id"] and (moved["dots"][0][1] == moved["dots"][1][1]) != across:
            break
    assert not any(" " in text for text in bot.texts if '"dot' in text)


@pytest.mark.two_workers
async def test_unknown_and_full_games_are_refused_at_the_handshake(site):
    path = f"/ws/games/{(await create_game(site, limit=1))['id']}"
    outcomes = await asyncio.gather(*(site.socket(path) for _ in range(20)), return_exceptions=True)
    assert sum(isinstance(outcome, InvalidStatus) for outcome in outcomes) == 19
    with pytest.raises(InvalidStatus):
        await site.socket("/ws/games/999999999")
    assert (await site.http.get(path)).json()["text"] == "web-socket upgrade connection error"


async def test_nonsense_is_ignored_and_only_a_129th_byte_closes(site):
    path = f"/ws/games/{(await create_game(site))['id']}"
    neighbour, sender = await site.socket(path), await site.socket(path)
    await sender.find(type="broadcast")
    for bad in (b"\1", "{", "", "[]", '{"type":"x","payload":""}', '{"payload":5}', "[" * 128):
        await sender.send_raw(bad)
    text = "<&>" + "x" * 92
    await sender.send({"type": "broadcast", "payload": text})
    assert (await sender.next())["payload"] == text
    assert r"\u003c\u0026\u003e" in sender.texts[-1]
    await sender.send({"type": "broadcast", "payload": text + "x"})
    assert await sender.close_code() == 4009
    await neighbour.find(type="broadcast", payload=text)
    assert (await neighbour.find(type="broadcast"))["payload"] == "user left your game group"


@pytest.mark.two_workers
async def test_clients_that_joined_at_any_time_end_with_the_same_board(site, alice):
    room = await alice.create("snake", limit=20, walls="on")
    rng, watchers = Random(1), []

    async def play(socket, mirror):
        """Until somebody says "stop", which is one moment in the stream for all."""
        while (message := await socket.next())["payload"] != "stop":
            if message["type"] == "game":
                mirror.apply(message["payload"])
                if rng.random() < 0.1:
                    await socket.send({"type": "snake", "payload": rng.choice(DIRECTIONS)})
        return mirror.objects

    for _ in range(8):
        socket = await site.socket(room.socket_path)
        mirror = Mirror(await told(socket, "objects"))
        watchers.append(asyncio.create_task(play(socket, mirror)))
        if len(watchers) >= 4:
            await until(lambda: sum('"game"' in text for text in socket.texts) > 25)  # noqa: B023
    await socket.send({"type": "broadcast", "payload": "stop"})
    boards = await asyncio.gather(*watchers)
    assert all(board == boards[0] for board in boards)


@pytest.mark.two_workers
async def test_a_known_players_life_that_ate_is_stored_and_a_hungry_one_is_not(site, alice, bob):
    await alice.rename("Hungry Hanna")
    room = await alice.create("snake")
    await (await bob.enter(room)).close()
    page = await alice.enter(room)
    eaten = await eat_something(page)
    await page.close()
    sql = "select name, points from rooms_score join rooms_player p on p.id = player_id"
    [(name, points)] = await until(lambda: site.query(f"{sql} where server_id = ?", room.id))
    assert name == "Hungry Hanna"
    assert points >= eaten
    assert f'<td class="number">{points}</td>' in (await alice.get("/me")).text
