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
from bench.loads.chaos.pack_history import Answer, PackHistory, pack_violations
from bench.loads.chaos.party_history import (
    MatchHistory,
    PartyHistory,
    PartySession,
    Reading,
    Standings,
    party_violations,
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


def pack():
    """Ben's answer to the second question was stored, but its acknowledgement was lost."""
    answers = [Answer(1, "Ann", "Right"), Answer(1, "Ben", "Wrong"), Answer(2, "Ben", "Right")]
    first = [QuizUpdate(1, {}, 1, []), QuizUpdate(2, {"Ann": 1}, 1, [])]
    second = [QuizUpdate(4, {"Ann": 1}, 2, []), QuizUpdate(5, {"Ann": 1, "Ben": 1}, 2, [])]
    sessions = [QuizSession(0, first, is_open=False), QuizSession(3, second)]
    return PackHistory("Right", answers[:2], sessions, answers, [(1, "Ann", 1), (2, "Ben", 1)])


def party():
    first = MatchHistory(
        {"ann": 12, "ben": 11, "cy": 10},
        [Reading("add", 2, 2, 3), Reading("set", 3, 2, 3)],
        [("ann", ["a"]), ("ben", ["b"]), ("ann", ["a", "c"])],
        {("ann", "a"), ("ben", "b"), ("ann", "c")},
    )
    second = MatchHistory({"ann": 20, "ben": 22, "cy": 21})
    after = [{}, {"ann": 100, "ben": 60, "cy": 20}, {"ann": 120, "ben": 160, "cy": 80}]
    sessions = [
        PartySession(0, [Standings(1, 0, {}), Standings(2, 1, after[1])], is_open=False),
        PartySession(3, [Standings(4, 1, dict(after[1])), Standings(5, 2, after[2])]),
    ]
    return PartyHistory([first, second], sessions, [10, 11, 12, 20, 21, 22])


def test_valid_histories_of_a_pack_and_a_party_pass():
    assert [*pack_violations(pack()), *party_violations(party())] == []


@pytest.mark.parametrize(
    ("corrupt", "finding"),
    [
        (lambda h: h.stored.pop(1), "answer lost"),
        (lambda h: h.acknowledged.append(Answer(2, "Ben", "Wrong")), "answer lost"),
        (lambda h: h.ledger.pop(), "ledger"),
        (lambda h: h.ledger.append((1, "Ann", 1)), "ledger"),
        (lambda h: h.sessions[1].updates[1].points.update(Ann=2), "counted twice"),
        (lambda h: h.sessions[0].updates.reverse(), "point lost"),
        (lambda h: h.sessions[1].updates[0].points.clear(), "lost for a time"),
        (lambda h: h.sessions[1].updates.pop(), "message missing"),
    ],
)
def test_a_corrupted_pack_history_fails(corrupt, finding):
    corrupt(history := pack())
    [violation] = pack_violations(history)
    assert finding in violation


@pytest.mark.parametrize(
    ("corrupt", "finding"),
    [
        (lambda h: h.sessions[1].views[0].points.update(ann=200), "counted twice"),
        (lambda h: h.sessions[1].views.append(Standings(6, 3, {})), "counted twice"),
        (lambda h: h.sessions[1].views.pop(), "result missing"),
        (lambda h: h.sessions[0].views.reverse(), "out of order"),
        (lambda h: h.sessions[1].views.insert(0, Standings(3.5, 0, {})), "lost for a time"),
        (lambda h: h.stored_scores.pop(), "score lost"),
        (lambda h: h.stored_scores.append(10), "score stored twice"),
        (lambda h: h.matches[0].readings.append(Reading("add", 4, 3, 3)), "add applied twice"),
        (lambda h: h.matches[0].readings.append(Reading("set", 2, 3, 3)), "set lost"),
        (lambda h: h.matches[0].hands.append(("ann", ["c", "a"])), "card lost"),
        (lambda h: h.matches[0].hands.append(("cy", ["a"])), "card dealt twice"),
        (lambda h: h.matches[0].cards_seen.add(("ben", "a")), "card shown"),
        (lambda h: h.matches[0].cards_seen.add(("ben", "undealt")), "card shown"),
    ],
)
def test_a_corrupted_party_history_fails(corrupt, finding):
    corrupt(history := party())
    [violation] = party_violations(history)
    assert finding in violation


def test_a_seed_decides_the_faults_and_the_default_one_has_every_kind():
    faults = plan_faults(Random(1), 100, 3, 2)
    assert faults == plan_faults(Random(1), 100, 3, 2) != plan_faults(Random(2), 100, 3, 2)
    assert {fault.kind for fault in faults} == set(FAULT_KINDS)
