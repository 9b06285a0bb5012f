"""The chaos run's checker passes a valid history, and fails each corrupted one."""

from random import Random

import pytest

from bench.loads.chaos.faults import FAULT_KINDS, plan_faults
from bench.loads.chaos.history import (
    Award,
    DataRead,
    QuizHistory,
    QuizSession,
    QuizUpdate,
    RelayEvent,
    RelayHistory,
    RelaySession,
    quiz_violations,
    relay_violations,
)


def relay():
    """Ann stays. Ben comes, says three things and goes; Cy takes his seat."""

    def said(who, count):
        return [
            RelayEvent("player_join", who),
            *(RelayEvent("broadcast", who, n + 1) for n in range(count)),
        ]

    received = [*said("ben", 3), RelayEvent("player_leave", "ben"), *said("cy", 2)]
    sessions = [
        RelaySession("ann", [], 0, received, sent_at=[9], receipts=[1]),
        RelaySession("ben", ["ann"], 1, [], sent_at=[2, 3, 4], receipts=[1, 2, 3], is_open=False),
        RelaySession(
            "cy", ["ann"], 5, [RelayEvent("broadcast", "ann", 1)], sent_at=[6, 7], receipts=[1, 2]
        ),
    ]
    # Number 2 was refused, and number 4 was stored although its answer was lost.
    reads = [DataRead(0, 1, [1]), DataRead(2, 3, [1, 3]), DataRead(2.5, 4, [1])]
    return RelayHistory(2, sessions, reads, merged=[1, 3], stored=[1, 3, 4])


def quiz():
    awards = [Award("Ann", 5), Award("Ben", 2), Award("Ann", 1)]
    first = [
        QuizUpdate(1, {"Ann": 5}, 1, ["Ben"]),
        QuizUpdate(2, {"Ann": 5, "Ben": 2}, 1, ["Ben", "Ann"]),
    ]
    second = [
        QuizUpdate(4, {"Ann": 5, "Ben": 2}, 2, []),
        QuizUpdate(5, {"Ann": 6, "Ben": 2}, 2, ["Ann"]),
    ]
    sessions = [QuizSession(0, first, is_open=False), QuizSession(3, second)]
    return QuizHistory(awards, sessions, [("Cy", "id")], {"Cy": "id"}, list(awards))


def test_valid_histories_pass():
    assert [*relay_violations(relay()), *quiz_violations(quiz())] == []


@pytest.mark.parametrize("position", range(8))
@pytest.mark.parametrize("corrupt", ["drop", "repeat", "swap"])
def test_any_message_dropped_repeated_or_swapped_is_found(corrupt, position):
    history = relay()
    received = history.sessions[0].received
    message = received.pop(position)
    if corrupt == "repeat":
        received[position:position] = [message, message]
    elif corrupt == "swap":
        received.insert(position - 1 if message.code != "player_join" else position + 1, message)
    assert any(each.startswith("message missing") for each in relay_violations(history))


@pytest.mark.parametrize(
    ("corrupt", "finding"),
    [
        (lambda history: history.sessions[1].receipts.reverse(), "out of order"),
        (lambda history: setattr(history.sessions[2], "joined_at", 3), "seat given twice"),
        (
            lambda history: history.sessions.append(RelaySession("ben", [], 20, is_open=False)),
            "seat given twice",
        ),
        (lambda history: history.stored.append(3), "merged twice"),
        (lambda history: history.merged.append(2), "data lost"),
        (lambda history: history.reads.append(DataRead(5, 6, [1, 2])), "data lost"),
        (lambda history: history.reads.append(DataRead(5, 6, [1])), "data lost for a time"),
    ],
)
def test_a_corrupted_relay_history_fails(corrupt, finding):
    corrupt(history := relay())
    [violation] = relay_violations(history)
    assert finding in violation


@pytest.mark.parametrize(
    ("corrupt", "finding"),
    [
        (lambda history: history.ledger.pop(), "lost or counted twice"),
        (lambda history: history.ledger.append(Award("Ann", 1)), "lost or counted twice"),
        (
            lambda history: history.sessions[1].updates[1].points.update(Ann=7),
            "lost or counted twice",
        ),
        (lambda history: history.sessions[1].updates[0].points.pop("Ben"), "lost for a time"),
        (lambda history: history.sessions[0].updates.reverse(), "out of order"),
        (lambda history: history.sessions[1].updates.pop(), "message missing"),
        (lambda history: history.sessions[0].updates[1].buzzes.reverse(), "buzz order changed"),
        (lambda history: history.seats_given.append(("Cy", "id")), "seat given twice"),
        (lambda history: history.seats.clear(), "seat lost"),
    ],
)
def test_a_corrupted_quiz_history_fails(corrupt, finding):
    corrupt(history := quiz())
    [violation] = quiz_violations(history)
    assert finding in violation


def test_a_seed_decides_the_faults_and_the_default_one_has_every_kind():
    faults = plan_faults(Random(1), 100, 3, 2)
    assert faults == plan_faults(Random(1), 100, 3, 2) != plan_faults(Random(2), 100, 3, 2)
    assert {fault.kind for fault in faults} == set(FAULT_KINDS)
