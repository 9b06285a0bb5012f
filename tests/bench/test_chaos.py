"""The chaos run's checker passes a sound history, and fails each doctored one."""

from random import Random

import pytest

from bench.loads.chaos.faults import KINDS, plan
from bench.loads.chaos.history import (
    Award,
    Heard,
    QuizHistory,
    Reading,
    RelayHistory,
    Stay,
    Update,
    Visit,
    quiz_violations,
    relay_violations,
)


def relay():
    """Ann stays. Ben comes, says three things and goes; Cy takes his seat."""

    def said(who, count):
        return [Heard("player_join", who), *(Heard("broadcast", who, n + 1) for n in range(count))]

    heard = [*said("ben", 3), Heard("player_leave", "ben"), *said("cy", 2)]
    visits = [
        Visit("ann", [], 0, heard, sent_at=[9], receipts=[1]),
        Visit("ben", ["ann"], 1, [], sent_at=[2, 3, 4], receipts=[1, 2, 3], is_open=False),
        Visit("cy", ["ann"], 5, [Heard("broadcast", "ann", 1)], sent_at=[6, 7], receipts=[1, 2]),
    ]
    # Number 2 was refused, and number 4 was stored although its answer was lost.
    readings = [Reading(0, 1, [1]), Reading(2, 3, [1, 3]), Reading(2.5, 4, [1])]
    return RelayHistory(2, visits, readings, merged=[1, 3], stored=[1, 3, 4])


def quiz():
    awards = [Award("Ann", 5), Award("Ben", 2), Award("Ann", 1)]
    first = [Update(1, {"Ann": 5}, 1, ["Ben"]), Update(2, {"Ann": 5, "Ben": 2}, 1, ["Ben", "Ann"])]
    second = [Update(4, {"Ann": 5, "Ben": 2}, 2, []), Update(5, {"Ann": 6, "Ben": 2}, 2, ["Ann"])]
    stays = [Stay(0, first, is_open=False), Stay(3, second)]
    return QuizHistory(awards, stays, [("Cy", "id")], {"Cy": "id"}, list(awards))


def test_sound_histories_pass():
    assert [*relay_violations(relay()), *quiz_violations(quiz())] == []


@pytest.mark.parametrize("position", range(8))
@pytest.mark.parametrize("doctor", ["drop", "repeat", "swap"])
def test_any_message_dropped_repeated_or_swapped_is_found(doctor, position):
    history = relay()
    heard = history.visits[0].heard
    message = heard.pop(position)
    if doctor == "repeat":
        heard[position:position] = [message, message]
    elif doctor == "swap":
        heard.insert(position - 1 if message.code != "player_join" else position + 1, message)
    assert any(each.startswith("message missing") for each in relay_violations(history))


@pytest.mark.parametrize(
    ("doctor", "finding"),
    [
        (lambda room: room.visits[1].receipts.reverse(), "out of order"),
        (lambda room: setattr(room.visits[2], "seated_at", 3), "seat given twice"),
        (lambda room: room.visits.append(Visit("ben", [], 20, is_open=False)), "seat given twice"),
        (lambda room: room.stored.append(3), "merged twice"),
        (lambda room: room.merged.append(2), "data lost"),
        (lambda room: room.readings.append(Reading(5, 6, [1, 2])), "data lost"),
        (lambda room: room.readings.append(Reading(5, 6, [1])), "data lost for a time"),
    ],
)
def test_a_doctored_relay_history_fails(doctor, finding):
    doctor(history := relay())
    [violation] = relay_violations(history)
    assert finding in violation


@pytest.mark.parametrize(
    ("doctor", "finding"),
    [
        (lambda night: night.ledger.pop(), "lost or counted twice"),
        (lambda night: night.ledger.append(Award("Ann", 1)), "lost or counted twice"),
        (lambda night: night.stays[1].updates[1].points.update(Ann=7), "lost or counted twice"),
        (lambda night: night.stays[1].updates[0].points.pop("Ben"), "lost for a time"),
        (lambda night: night.stays[0].updates.reverse(), "out of order"),
        (lambda night: night.stays[1].updates.pop(), "message missing"),
        (lambda night: night.stays[0].updates[1].buzzes.reverse(), "buzz order changed"),
        (lambda night: night.seats_given.append(("Cy", "id")), "seat given twice"),
        (lambda night: night.seats.clear(), "seat lost"),
    ],
)
def test_a_doctored_quiz_history_fails(doctor, finding):
    doctor(history := quiz())
    [violation] = quiz_violations(history)
    assert finding in violation


def test_a_seed_decides_the_faults_and_the_default_one_has_every_kind():
    faults = plan(Random(1), 100, 3, 2)
    assert faults == plan(Random(1), 100, 3, 2) != plan(Random(2), 100, 3, 2)
    assert {fault.kind for fault in faults} == set(KINDS)
