"""The room on its own, with the clock and the commits in the test's hands."""

import json
import tracemalloc
from random import Random

from msgspec import Raw

from bench.harness.stage import settle
from rooms.relay.library.state import State
from rooms.transport.close_codes import CloseCode, DisconnectReason
from tests.support.library import Table


def kinds(client):
    return [frame["t"] for frame in client.take()]


async def test_state_waits_for_its_commit_and_a_message_only_for_state_ahead_of_it(table):
    ann, bob = await table.sit("a"), await table.sit("b")
    table.say(ann, "send", n=1, data=1)
    table.say(ann, "set", n=2, patch={"a": 1})
    table.say(ann, "send", n=3, data=2)
    await settle()
    table.say(ann, "set", n=4, patch={"a": 2})
    assert kinds(bob) == ["message"]
    await table.commit()
    assert kinds(bob) == ["state", "message"]


async def test_a_request_that_comes_again_is_done_once_even_after_a_restart(table):
    ann, bob = await table.sit("a"), await table.sit("b")
    for _again in range(2):
        table.say(ann, "send", n=1, data=1)
        table.say(ann, "set", n=2, patch={"a": 1})
    table.say(bob, "set", n=1, patch={"a": 2})
    await table.commit_all()
    assert kinds(bob) == ["message", "state", "state", "ack"]

    later = Table(*table.saved(), fence=2)
    ann = await later.sit("a", epoch=1, seq=3)
    later.say(ann, "set", n=2, patch={"a": 1})
    assert (ann.welcome["n"], later.room.hub.state.text) == (2, b'{"a":2}')
    assert [each["connected"] for each in ann.welcome["snapshot"]["players"]] == [True, False]


async def test_a_refusal_that_was_missed_is_replayed(table):
    ann = await table.sit("a")
    table.say(ann, "send", n=1, data=1, to="nobody")
    again = table.join(seat="a", query={"epoch": 1, "seq": ann.welcome["seq"]})
    assert [frame.get("code") for frame in again.heard] == ["unknown_player", None, None]


async def test_a_hidden_host_is_replaced_once_it_has_let_go_or_must_have(table):
    ann = await table.sit("a", hidden=True)
    assert table.host == "a"
    bob = await table.sit("b")
    assert (kinds(ann), table.host) == (["player", "yield"], "a")
    table.say(ann, "yielded")
    assert table.host == "b"

    table.say(bob, "ping", hidden=True)
    for _second in range(6):
        assert table.host == "b"
        table.say(ann, "ping")
        table.say(bob, "ping", hidden=True)
        table.clock.advance(1)
    assert table.host == "a"


async def test_a_host_who_drops_is_replaced_at_once_and_a_silent_one_in_seconds(table):
    ann, bob, cat = [await table.sit(seat) for seat in "abc"]
    table.runner.detach(ann.connection, DisconnectReason.DROPPED)
    hosts = [table.host]
    for _second in range(11):
        table.say(cat, "ping")
        table.clock.advance(1)
        hosts.append(table.host)
    assert "".join(hosts) == "bbbbbbcccccc"
    assert ("nudge" in kinds(bob), bob.closed_with) == (True, CloseCode.TOO_SLOW)
    assert list(table.room.members) == ["a", "b", "c"]


async def test_the_hosts_lock_keeps_plain_clients_out_and_ends_with_the_last_player(table):
    ann = await table.sit("a")
    table.say(ann, "lock", n=1, locked=True)
    await table.commit_all()
    assert (table.join().closed_with, table.room.view().open) == (CloseCode.ROOM_LOCKED, False)
    table.say(ann, "leave")
    assert table.room.view().open


async def test_memory_stays_within_the_limits_while_a_player_is_away(table, settings):
    settings.PLAYER_STATES_BYTES = 100_000
    clients = [await table.sit(seat) for seat in "abcd"]
    table.runner.detach(clients.pop().connection, DisconnectReason.DROPPED)
    replay, rng = table.room.hub.replay, Random(1)
    tracemalloc.start()
    for n in range(1, 400):
        client, text = rng.choice(clients), "x" * rng.randrange(20_000)
        player = rng.choice([None, client.connection.member.id])
        table.say(client, "set", n=2 * n, patch={str(n): text, str(n - 99): None}, player=player)
        table.say(client, "send", n=2 * n + 1, data=text)
        table.clock.advance(0.02)
        await table.commit_all()
        for each in clients:
            each.take()
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    states = [len(seat.state.text) for seat in table.room.hub.sessions.values()]
    assert 1_000_000 < replay.size <= settings.REPLAY_BYTES
    assert max(states) <= settings.PLAYER_STATE_BYTES
    assert sum(states) <= 100_000
    assert len(table.room.hub.state.text) <= settings.ROOM_DATA_BYTES
    assert used < 2 * (settings.REPLAY_BYTES + settings.ROOM_DATA_BYTES + 100_000)


async def test_events_that_everybody_has_confirmed_are_forgotten(table):
    ann, bob = await table.sit("a"), await table.sit("b")
    for n in range(1, 6):
        table.say(ann, "send", n=n, data=n)
    replay = table.room.hub.replay
    table.say(ann, "ping", seq=replay.seq)
    table.say(bob, "ping", seq=replay.seq - 2)
    table.clock.advance(1)
    assert len(replay) == 2


def test_a_states_size_is_known_without_writing_it_out():
    rng, state, model = Random(2), State(), {}
    for _step in range(500):
        keys = rng.sample(["a", "é", 'q"', ""], rng.randrange(4))
        patch = {key: rng.choice([None, None, 0, "text", [None]]) for key in keys}
        state.apply({key: Raw(json.dumps(value).encode()) for key, value in patch.items()})
        model = {key: value for key, value in (model | patch).items() if value is not None}
        assert (json.loads(state.text), state.size) == (model, len(state.text))
