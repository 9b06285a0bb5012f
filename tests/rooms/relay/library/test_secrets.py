"""Private state, decks and dice."""

import json
from collections import Counter
from random import Random

import pytest

from bench.harness.stage import settle
from rooms.transport.close_codes import DisconnectReason
from tests.support.library import Table

CARDS = [f"card-{number:02}" for number in range(30)]


def hand_of(table, seat):
    return [json.loads(card) for card in table.room.hub.decks.by_name["d"].hands.get(seat, [])]


def last(client, t):
    return [frame for frame in client.heard if frame["t"] == t][-1]


@pytest.mark.parametrize("seed", range(3))
async def test_through_any_moves_no_card_is_lost_and_nobody_gets_one_that_is_not_theirs(seed):
    rng, table = Random(seed), Table()
    table.room.hub.decks.rng = rng
    clients = {seat: await table.sit(seat) for seat in "abc"}
    await table.ask(clients["a"], "create", deck="d", cards=CARDS)
    may_know = {seat: set() for seat in ("a", "b", "c", "watcher", "plain")}
    outsiders = {}
    for step in range(150):
        if step % 50 == 49:
            table = Table(*table.saved(), fence=step)
            table.room.hub.decks.rng = rng
            clients, outsiders = {seat: table.join(seat=seat, query={}) for seat in "abc"}, {}
        outsiders = outsiders or {
            "watcher": table.join(seat="w", role="watcher", query={}),
            "plain": table.join(),
        }
        seat, move = rng.choice("abc"), rng.choice(["deal", "draw", "draw", "play", "discard"])
        move = rng.choice([move, move, "reveal", "shuffle", "clear_table", "drop", "leave"])
        if move in ("drop", "leave"):
            reason = DisconnectReason.DROPPED if move == "drop" else DisconnectReason.LEFT
            table.runner.detach(clients[seat].connection, reason)
            query = {"epoch": table.room.config.fence, "seq": rng.randrange(400)}
            clients[seat] = table.join(seat=seat, query=query)
            await table.commit_all()
        else:
            await table.commit_all()
            clients[seat].heard = [each for each in clients[seat].heard if "n" not in each]
            card = rng.choice(hand_of(table, seat) * 20 + CARDS)
            is_held = card in hand_of(table, seat)
            answer = await table.ask(clients[seat], move, deck="d", cards=[card])
            if move in ("play", "discard"):
                assert answer == (None if is_held else "not_your_card")

        deck = table.room.hub.decks.by_name["d"]
        assert sorted(map(json.loads, deck.cards())) == CARDS
        for name, client in (clients | outsiders).items():
            may_know[name] |= {*hand_of(table, name), *(json.loads(c) for c, _by in deck.table)}
            text = json.dumps(client.take())
            assert {card for card in CARDS if card in text} <= may_know[name]
        assert b"card" not in bytes(table.room.view().data)
    assert may_know["watcher"] < may_know["a"] | may_know["b"] | may_know["c"]
    await table.commit_all()


async def test_every_order_of_a_deck_and_every_side_of_a_die_is_about_as_likely(table):
    ann, orders = await table.sit("a"), Counter()
    assert type(table.room.hub.decks.rng).__name__ == "SystemRandom"
    table.room.hub.decks.rng = table.room.requests.rng = Random(1)
    for n in range(1, 601):
        table.say(ann, "create", n=n, deck="d", cards=[1, 2, 3])
        table.clock.advance(0.001)
        orders[tuple(table.room.hub.decks.by_name["d"].pile)] += 1
    sides = Counter(await table.ask(ann, "roll", count=100))
    assert (len(orders), sorted(sides)) == (6, [1, 2, 3, 4, 5, 6])
    assert 70 < min(orders.values()) <= max(orders.values()) < 130


async def test_a_bad_move_is_refused_whole(table):
    ann, bob = await table.sit("a"), await table.sit("b")
    card = {"rank": 1, "suit": "x"}
    await table.ask(ann, "create", deck="d", cards=[card] * 3)
    await table.ask(bob, "draw", deck="d")
    before = table.room.dump().partition('"decks"')[2]
    refusals = [
        *((bob, t, {"cards": [1]}, "not_host") for t in ("create", "deal", "reveal", "shuffle")),
        (bob, "clear_table", {}, "not_host"),
        (bob, "play", {"cards": [card, card]}, "not_your_card"),
        (bob, "play", {"cards": [{"rank": True, "suit": "x"}]}, "not_your_card"),
        (ann, "discard", {"cards": [card]}, "not_your_card"),
        (ann, "deal", {"count": 2}, "not_enough_cards"),
        (ann, "deal", {"players": ["b", "nobody"]}, "unknown_player"),
        (bob, "draw", {"count": -1}, "out_of_range"),
        (bob, "draw", {"deck": "other"}, "unknown_deck"),
        (ann, "create", {"deck": "other", "cards": [0] * 998}, "deck_too_big"),
        (ann, "create", {"cards": ["é" * 33_000]}, "deck_too_big"),
        (ann, "create", {"deck": "x" * 51, "cards": [0]}, "deck_too_big"),
        (bob, "roll", {"count": 101}, "out_of_range"),
        (bob, "roll", {"sides": 0}, "out_of_range"),
        (bob, "reveal_dice", {}, "no_dice"),
        (ann, "set", {"patch": {"a": 1}, "private": True, "player": "b"}, "forbidden"),
        (ann, "set", {"patch": {"a": "x" * 600}, "private": True}, "state_too_big"),
    ]
    for client, t, fields, code in refusals:
        assert await table.ask(client, t, **{"deck": "d"} | fields) == code, (t, fields)
    assert table.room.dump().partition('"decks"')[2] == before
    assert await table.ask(bob, "play", deck="d", cards=[{"suit": "x", "rank": 1.0}]) is None
    answers = [await table.ask(ann, "create", deck=str(n), cards=[0]) for n in range(16)]
    assert answers == [None] * 15 + ["deck_too_big"]


async def test_a_leavers_hand_is_discarded_unseen_and_is_theirs_again_until_a_shuffle(table):
    ann, bob = await table.sit("a"), await table.sit("b")
    await table.ask(ann, "create", deck="d", cards=CARDS)
    drawn = await table.ask(bob, "draw", deck="d", count=2)
    for expected in (drawn, []):
        table.say(bob, "leave")
        await table.commit_all()
        view = {"remaining": 28, "discarded": 2, "hands": {}, "table": []}
        assert (last(ann, "deck")["action"], last(ann, "deck")["view"]) == ("leave", view)
        if not expected:
            await table.ask(ann, "shuffle", deck="d")
        bob = await table.sit("b")
        assert bob.welcome["snapshot"]["hands"] == {"d": expected}
    assert last(ann, "deck")["view"]["remaining"] == 30
    assert "card-" not in json.dumps(ann.heard)


@pytest.mark.parametrize("t", ["add", "draw", "roll", "finish"])
async def test_a_request_is_answered_only_once_stored_and_a_restart_never_doubles_it(table, t):
    ann = await table.sit("a")
    await table.ask(ann, "create", deck="d", cards=CARDS)
    request = {"n": 2, "key": "coins", "deck": "d", "scores": {"a": 1}}
    ann.take()
    table.say(ann, t, **request)
    await settle()
    assert ann.take() == []
    await table.commit_all()
    assert ann.take()[-1] == {"t": "ack", "n": 2}

    later = Table(*table.saved(), fence=2)
    ann = await later.sit("a")
    later.say(ann, t, **request)
    assert (ann.take(), later.room.dump()) == ([{"t": "ack", "n": 2}], table.room.dump())


async def test_a_room_that_is_used_again_has_no_cards_or_result_left(table):
    ann = await table.sit("a")
    await table.ask(ann, "create", deck="d", cards=CARDS)
    await table.ask(ann, "finish", scores={"a": 1})
    table.say(ann, "leave")
    table.room.reset(b"{}")
    snapshot = (await table.sit("b")).welcome["snapshot"]
    assert (snapshot["decks"], snapshot["result"]) == ({}, None)
