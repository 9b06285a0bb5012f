"""Who meets whom, and when, on a clock that the test holds."""

import pytest
from django.db import OperationalError

from bench.harness.stage import Stage, settle
from nightwatch.queue import QueueRequest
from nightwatch.rules.matchmaking import Criteria, MatchType, pair
from rooms.transport.close_codes import CloseCode, DisconnectReason

PARK, RELAYED_PARK, FORT = (
    MatchType("N_Park", True),
    MatchType("N_Park", False),
    MatchType("N_Fort", False),
)


def criteria(key=b"", match_types=(PARK,), roles=("Thief", "Guard"), private=False):
    return Criteria(key, match_types, roles, private)


class Queue(Stage):
    def __init__(self):
        super().__init__("nightwatch", options={"service": "queue"})

    def wait(self, waited=0, **fields):
        client = self.join(role=None)
        client.sent_to = []
        client.connection.transfer = lambda server_id, seat: client.sent_to.append(server_id)
        self.deliver(client, QueueRequest(criteria(**fields), waited=waited))
        return client

    async def open_rooms(self):
        await settle()
        while self.writer.waiting:
            self.writer.waiting.pop(0).set_result(7)
            await settle()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (criteria(roles=("Guard", "Thief")), criteria(), (PARK, "Guard")),
        (criteria(), criteria(roles=("Thief",)), (PARK, "Guard")),
        (criteria(roles=("Thief",)), criteria(roles=("Thief",)), None),
        (criteria(match_types=(FORT, PARK)), criteria(match_types=(FORT, PARK)), (PARK, "Thief")),
        (
            criteria(match_types=(PARK, FORT)),
            criteria(match_types=(RELAYED_PARK, FORT)),
            (FORT, "Thief"),
        ),
        (criteria(), criteria(match_types=(RELAYED_PARK,)), None),
        (criteria(b"a"), criteria(b"b", private=True), None),
        (criteria(b"a", private=True), criteria(b"a"), (PARK, "Thief")),
    ],
)
def test_a_pair_needs_a_level_of_one_kind_and_opposite_roles(first, second, expected):
    assert pair(first, second, strangers_may_meet=True) == expected


async def test_equal_keys_meet_at_once_and_strangers_when_both_have_waited_3_seconds():
    queue = Queue()
    stranger = queue.wait(key=b"a")
    queue.clock.advance(5)
    friends = [queue.wait(key=b"b"), queue.wait(key=b"b")]
    late = queue.wait(key=b"c")
    queue.clock.advance(2.9)
    await queue.open_rooms()
    assert [each.sent_to for each in (stranger, *friends, late)] == [[], [7], [7], []]
    queue.clock.advance(0.2)
    await queue.open_rooms()
    assert stranger.sent_to == late.sent_to == [7]


async def test_the_longest_waiter_goes_first_also_from_an_earlier_queue():
    queue = Queue()
    newer, older = queue.wait(roles=("Thief",)), queue.wait(roles=("Thief",), waited=9)
    queue.wait()
    await queue.open_rooms()
    assert (newer.sent_to, older.sent_to) == ([], [7])


async def test_after_20_seconds_alone_comes_the_documents_timeout():
    queue = Queue()
    alone = queue.wait(waited=5)
    queue.clock.advance(14.9)
    assert alone.heard == []
    queue.clock.advance(0.2)
    error = {"Code": 134, "Message": "Timeout: No matching player has been found."}
    assert (alone.heard, alone.closed_with) == ([{"N_Error": error}], CloseCode.GOODBYE)


async def test_a_waiter_is_not_alone_when_a_fitting_stranger_has_just_come():
    queue = Queue()
    early, misfit = queue.wait(key=b"a", waited=19), queue.wait(match_types=(FORT,), waited=19)
    late = queue.wait(key=b"b")
    queue.clock.advance(1.1)
    assert (early.closed_with, misfit.closed_with) == (None, CloseCode.GOODBYE)
    queue.clock.advance(2)
    await queue.open_rooms()
    assert early.sent_to == late.sent_to == [7]


async def test_strangers_who_come_and_go_put_off_the_timeout_by_3_seconds_at_most():
    queue = Queue()
    waiter = queue.wait(key=b"a", waited=19)
    for _ in range(3):
        stranger = queue.wait(key=b"b")
        queue.clock.advance(1.4)
        queue.runner.detach(stranger.connection, DisconnectReason.LEFT)
    assert waiter.heard[0]["N_Error"]["Code"] == 134


@pytest.mark.parametrize("already_paired", [False, True])
async def test_who_leaves_is_no_ghost_and_costs_nobody_their_place(already_paired):
    queue = Queue()
    leaver = queue.wait()
    stayer = queue.wait() if already_paired else None
    queue.runner.detach(leaver.connection, DisconnectReason.DROPPED)
    stayer = stayer or queue.wait()
    await queue.open_rooms()
    assert stayer.sent_to == []
    newcomer = queue.wait()
    await queue.open_rooms()
    assert (leaver.sent_to, stayer.sent_to, newcomer.sent_to) == ([], [7], [7])
    assert queue.room.entries == {}


async def test_if_the_database_fails_waiters_are_told_to_come_back():
    queue = Queue()
    waiters = [queue.wait(), queue.wait()]
    await queue.commit(OperationalError("away"))
    assert [each.closed_with for each in waiters] == [CloseCode.COME_BACK] * 2
