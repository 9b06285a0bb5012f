"""A library room on the real database, with its commits in the test's hands."""

import json
from datetime import timedelta
from random import Random

import pytest
from channels.db import database_sync_to_async as in_database
from django.apps import apps
from django.db.models import F

from bench.harness.stage import Stage, settle
from rooms.apps import compact_states
from rooms.lifecycle import built_in_game, store_room
from rooms.models import Server, StateChange
from rooms.relay.queries import stored_data
from rooms.runtime import change_log, queries, store
from rooms.runtime.changes import apply_changes
from rooms.runtime.config import RoomConfig
from rooms.runtime.writer import commit
from tests.support.library import Table

pytestmark = pytest.mark.django_db(transaction=True)

VALUES = [None, None, 1, 2.5, "é\n\0\u2028", [], {"a": None}, "x" * 300]


def running_room(pk):
    server = Server(pk, game=built_in_game("relay"), keep_empty=timedelta(days=1))
    store_room(server)
    return RoomConfig.of(queries.claim_room(pk, "test")[0])


class DatabaseTable(Table):
    def __init__(self):
        Stage.__init__(self, "relay", fence=1, lease="test")
        self.jobs = []
        self.writer.submit = lambda job, then: self.jobs.append((job, then))
        self.writer.submit_together = lambda job, item, then: self.jobs.append(
            (lambda: job([item])[0], lambda outcome, error: then(*outcome))
        )

    async def commit_all(self):
        await settle()
        while self.jobs:
            job, then = self.jobs.pop(0)
            then(*(await in_database(commit)([job]))[0])
            await settle()


def whole(pk=1):
    return change_log.read_states([pk])[pk]


def states_of(saved):
    """The room's state, and each seat's last request, state and private state."""
    data, hub = map(json.loads, saved.split("\n"))
    private = hub.get("private_states", {})
    return data, {key: (*rest, private.get(key, {})) for key, (_, *rest) in hub["sessions"].items()}


def seen_by(socket, seat):
    """The same, as far as this client has been told."""
    data, own, private, n = {}, {}, {}, 0
    for frame in socket.heard:
        n = frame["n"] if frame["t"] == "ack" else n
        if frame["t"] in ("state", "private_state") and frame.get("player") in (None, seat):
            state = private if frame["t"] == "private_state" else own if frame["player"] else data
            state.update(frame["patch"])
    states = [{k: v for k, v in each.items() if v is not None} for each in (data, own, private)]
    return states[0], (n, *states[1:])


@pytest.mark.parametrize("seed", range(3))
async def test_a_crash_at_any_point_leaves_exactly_what_was_acknowledged(seed, monkeypatch):
    monkeypatch.setattr(store, "SMALL_LOG_BYTES", 3000)
    rng, config, table = Random(seed), await in_database(running_room)(1), DatabaseTable()
    sockets = {seat: await table.sit(seat) for seat in "abc"}
    numbers, log_sizes = dict.fromkeys(sockets, 0), []
    for _ in range(200):
        seat, roll = rng.choice("abc"), rng.random()
        if roll < 0.6:
            numbers[seat] += 1
            patch = {key: rng.choice(VALUES) for key in rng.sample(["1", "k", "\n", ""], 2)}
            request = rng.choice(
                [
                    {"t": "set", "patch": patch},
                    {"t": "set", "patch": patch, "player": seat},
                    {"t": "set", "patch": patch, "private": True},
                    {"t": "add", "key": "sum", "player": rng.choice([None, seat])},
                    {"t": "roll"} if roll < 0.1 else {"t": "add", "key": "sum"},
                ]
            )
            table.say(sockets[seat], n=numbers[seat], **request)
            table.clock.advance(0.01)
        elif roll < 0.7:
            await settle()  # A commit begins, and more arrives before it ends.
        elif table.jobs:
            job, then = table.jobs.pop(0)
            then(*(await in_database(commit)([job]))[0])
        data, seats = states_of(await in_database(whole)())
        for seat, socket in sockets.items():
            assert seen_by(socket, seat) == (data, seats[seat])
        log = await in_database(list)(StateChange.objects.values_list("text", flat=True))
        log_sizes.append(sum(map(len, log)))
    assert 0 < max(log_sizes) <= 5000

    table.say(sockets["a"], "set", n=numbers["a"] + 1, patch={"last": 1})
    await table.commit_all()
    server, _seats = await in_database(queries.claim_room)(config.id, "test")
    assert states_of(server.state) == states_of(table.room.dump())
    assert not await StateChange.objects.aexists()


async def test_a_former_owner_stores_and_announces_nothing():
    await in_database(running_room)(1)
    table = DatabaseTable()
    ann = await table.sit("a")
    await Server.objects.aupdate(fence=F("fence") + 1)
    table.say(ann, "set", n=1, patch={"a": 1})
    await table.commit_all()
    assert table.runner.stopping
    assert ann.heard == []
    assert not await StateChange.objects.aexists()


def test_one_statement_stores_for_the_rooms_that_are_still_their_writers(django_assert_num_queries):
    configs = [running_room(pk) for pk in (1, 2, 3)]
    Server.objects.update(state="{}")
    with django_assert_num_queries(1):
        assert change_log.append([(each, '[[[0],{"a":1}]]') for each in configs]) == [True] * 3
    Server.objects.filter(pk=1).update(fence=9)
    queries.release(configs[1], visited=True)
    assert change_log.append([(each, '[[[0],{"a":2}]]') for each in configs]) == [
        False,
        False,
        True,
    ]
    assert change_log.read_states([1, 2, 3]) == {1: '{"a":1}', 2: '{"a":1}', 3: '{"a":2}'}
    assert Server.objects.get(pk=2).state == '{"a":1}'


def test_the_rest_api_and_migrations_see_the_whole_state_after_a_crash():
    config = running_room(1)
    Server.objects.update(state='{"a":1.10}')
    change_log.append([(config, '[[[0],{"b":1e400}]]')])
    assert stored_data(Server.objects.get()) == b'{"a":1.10,"b":1e400}'
    compact_states(apps, plan=["a migration"])
    assert Server.objects.get().state == '{"a":1.10,"b":1e400}'
    assert not StateChange.objects.exists()


def test_a_change_leaves_other_lines_as_they_are():
    log = ['[[[-1,"a",1],{"b":null,"c":[1.0]}]]', '[[[-1,"a"],{"0":7}],[[-1,"new"],{"d":1}]]']
    changed = apply_changes('not JSON\n{"a":[0,{"b":1}]}', log)
    assert changed == 'not JSON\n{"a":[7,{"c":[1.0]}],"new":{"d":1}}'
