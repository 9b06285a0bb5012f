import asyncio
import subprocess
import sys
from contextlib import AsyncExitStack
from datetime import date
from uuid import uuid4

import pytest

from bench.harness.proxy import Proxy
from gamesite_client import Chat, Finish, Gamesite, GamesiteError, Gap, Leave, Message
from gamesite_client.frames import to_json
from tests.support.guide import CHECKOUT
from tests.support.waiting import PATIENCE

pytestmark = pytest.mark.timeout(2 * PATIENCE)


@pytest.fixture
async def enter():
    """Seats a new player in this test's game."""
    game = uuid4().hex
    async with AsyncExitStack() as stack:

        async def enter(url, **options):
            room = await Gamesite(url, game, **options).quick_join()
            return await stack.enter_async_context(room)

        yield enter


async def next_of(room, kind):
    async for event in room:
        if isinstance(event, kind):
            return event
    raise AssertionError("The room was left.")


async def refusal(call):
    with pytest.raises(GamesiteError) as caught:
        await call
    return caught.value.code


def test_it_imports_nothing_of_the_site():
    code = "import gamesite_client, sys; assert not {'django', 'rooms'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT / "clients/python", check=True)


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ({1: 2}, "key 1"),
        ([float("nan")], "nan"),
        (2**53, "2\\*\\*53"),
        ({"a": b"x"}, "bytes"),
        ((1, 2), "tuple"),
        (date(2020, 1, 1), "date"),
        ("\ud83d", "surrogate"),
    ],
)
def test_a_value_that_would_change_is_refused_by_name(value, named):
    with pytest.raises(TypeError, match=named):
        to_json(value)


async def test_two_bots_share_state_messages_and_a_result(site, enter):
    ann, bob = await enter(site.url, name="Ann"), await enter(site.url, name="Bob")
    assert [player.name for player in bob.players.values()] == ["Ann", "Bob"]
    assert (ann.is_host, bob.is_host) == (True, False)

    assert sorted(await asyncio.gather(ann.add("coins"), bob.add("coins"))) == [1, 2]
    await ann.set_state({"owner": "Ann", "coins": None}, only_if={"owner": None})
    assert ann.state == {"owner": "Ann"}
    assert await refusal(bob.set_state({"owner": "Bob"}, only_if={"owner": None})) == "changed"
    await bob.set_state({"ready": True}, player_id=bob.me.id)
    await ann.until(lambda: ann.players[bob.me.id].state == {"ready": True})

    await bob.send({"é": [1.5, None]}, to="host")
    await bob.send(b"\x00\xff")
    await bob.chat("Hello")
    assert await next_of(ann, Message) == Message({"é": [1.5, None]}, bob.me.id, "host")
    assert await next_of(ann, Message) == Message(b"\x00\xff", bob.me.id, "all")
    assert await next_of(ann, Chat) == Chat("Hello", bob.me.id)

    ann.set_live({"x": 1})
    ann.set_room_live([2])
    await bob.until(lambda: (bob.players[ann.me.id].live, bob.live) == ({"x": 1}, [2]))

    scores = {ann.me.id: 3, bob.me.id: 1}
    assert await refusal(bob.finish(scores)) == "not_host"
    await ann.finish(scores)
    assert await next_of(bob, Finish) == Finish(scores)

    await ann.leave()
    assert await next_of(bob, Leave) == Leave(ann.me.id, "left")
    assert bob.is_host
    assert await refusal(ann.send(1)) == "closed"


async def test_cards_dice_and_private_state(site, enter):
    ann, bob = await enter(site.url), await enter(site.url)
    anns, bobs = ann.deck("main"), bob.deck("main")
    await anns.create(range(10))
    await anns.deal(2)
    [drawn] = await bobs.draw()
    await bobs.play(drawn)
    await bobs.discard(bobs.hand[0])
    [revealed] = await anns.reveal()
    assert anns.table == [(drawn, bob.me.id), (revealed, None)]
    assert (anns.hand_sizes, anns.remaining) == ({ann.me.id: 2, bob.me.id: 1}, 4)
    assert await refusal(bobs.play(anns.hand[0])) == "not_your_card"
    await anns.clear_table()
    await anns.shuffle()
    assert (anns.remaining, anns.discarded) == (7, 0)

    await bob.set_private_state({"role": "spy"})
    values = await bob.roll(count=2, secret=True)
    assert (await ann.until(lambda: ann.players[bob.me.id].dice))["values"] is None
    assert (ann.private_state, bob.private_state) == ({}, {"role": "spy"})
    await bob.reveal_dice()
    await ann.until(lambda: ann.players[bob.me.id].dice["values"] == values)


async def test_a_wrong_call_fails_alone(site, enter):
    assert await refusal(Gamesite(site.url, "Any").join("NOPE")) == "not_found"
    room = await enter(site.url)
    calls = [room.add("n"), refusal(room.roll(sides="six")), refusal(room.send("x" * 300_000))]
    assert await asyncio.gather(*calls, room.add("n")) == [1, "invalid_message", "too_big", 2]


async def test_a_bot_gives_way_as_the_host(site, enter):
    bot, other = await enter(site.url), await enter(site.url, prefers_host=True)
    await other.until(lambda: other.is_host)
    assert not bot.is_host


async def test_through_cuts_each_call_is_applied_once_and_in_order(site, enter):
    async with Proxy(site.port, delay=0.005) as proxy:
        ann, bob = await enter(proxy.url), await enter(site.url)
        adding = asyncio.gather(*(ann.add("n") for _ in range(300)))
        sending = asyncio.gather(*(bob.send(number) for number in range(300)))
        for count in (1, 250):
            await bob.until(lambda count=count: bob.state.get("n", 0) >= count)
            proxy.cut()
        assert await adding == list(range(1, 301))
        await sending
        assert [(await next_of(ann, Message | Gap)).data for _ in range(300)] == list(range(300))
        await ann.leave()


async def test_after_a_restart_a_bot_has_its_seat_and_secrets(restartable_site, enter):
    room = await enter(restartable_site.url)
    player_id, deck = room.me.id, room.deck("main")
    await deck.create("abc")
    hand = await deck.draw(2)
    await room.set_private_state({"role": "spy"})
    await restartable_site.stop()
    await room.until(lambda: room.status == "reconnecting")
    adding = asyncio.create_task(room.add("n"))
    await restartable_site.start()
    assert await adding == 1
    assert await next_of(room, Gap) == Gap("restart")
    assert (room.me.id, deck.hand, room.private_state) == (player_id, hand, {"role": "spy"})
