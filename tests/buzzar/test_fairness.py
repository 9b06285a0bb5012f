"""Stamped presses, and buzzers that open together."""

from random import Random

import pytest

from bench.harness.messages import merged_view
from buzzar.rules.credit import MAX_CREDIT, credit_for, credit_limit, stamped_credit
from tests.support.buzzar import StagedQuiz, refusals, updates


async def phone(quiz, alias, round_trip=0.0, slow=0.0, view="phone"):
    socket = quiz.player(alias)
    socket.connection.set_round_trips(round_trip, slow)
    quiz.say(socket, "subscribe", view=view)
    await quiz.run(1)
    socket.take()
    return socket


def stamp(quiz, seconds_ago=0.0):
    return (quiz.room.time() - seconds_ago) * 1000


def buzzes(quiz):
    return [quiz.room.members[each.user_id].name for each in quiz.room.quiz.round.places]


def view(socket):
    shown = {}
    for message in socket.heard:
        if message["destination"] == "buzzar.game.view":
            shown = merged_view(shown, message["payload"])
    return shown


async def open_buzzers(quiz, wait=1):
    quiz.say(quiz.host, "nextRound", questionType="Buzz")
    await quiz.run(wait)


def test_no_stamp_and_no_delayed_pong_gains_more_than_the_cap_or_than_was_measured():
    rng = Random(1)
    for _ in range(5000):
        lowest, slow = sorted(rng.choice([0, 0.01, 0.3, 60]) * rng.random() for _ in range(2))
        claimed = rng.choice([0.01, 0.2, 1e300]) * rng.uniform(-1, 1)
        credit = stamped_credit(claimed, lowest, slow)
        assert 0 <= credit <= credit_limit(lowest, slow) <= min(MAX_CREDIT, slow)
        # With no jitter to explain, a stamp gains nothing over a plain client.
        assert stamped_credit(claimed, lowest, lowest) <= credit_for(lowest)
        honest = rng.uniform(0, credit_limit(lowest, slow))
        assert stamped_credit(honest, lowest, slow) == honest


@pytest.mark.parametrize("seed", range(10))
async def test_a_forged_stamp_passes_neither_the_opening_nor_the_cap_nor_a_published_place(seed):
    rng, quiz = Random(seed), StagedQuiz()
    trips = [sorted(rng.choice([0, 0.1, 30]) * rng.random() for _ in range(2)) for _ in range(6)]
    cheats = [await phone(quiz, f"Cheat {n}", *each) for n, each in enumerate(trips)]
    await open_buzzers(quiz, 0)
    current, published = quiz.room.quiz.round, []
    for cheat in cheats:
        await quiz.run(rng.uniform(0, 0.2))
        quiz.say(cheat, "buzz", pressedAt=rng.choice([0, -1e308, 1e308, stamp(quiz, rng.random())]))
        [buzz] = (each for each in current.buzzes if each.user_id == cheat.credentials["userId"])
        assert buzz.at >= max(current.opened_at, quiz.room.time() - MAX_CREDIT)
        assert current.places[: len(published)] == published
        published = current.places
    await quiz.run(1)
    assert len(current.places) == len(cheats)


@pytest.mark.parametrize(
    ("shows", "seconds_ago", "credit"),
    [
        ("phone", 0.13, 0.13),
        ("phone", 0.09, 0.09),
        ("phone", 20, 0.14),  # Sent again after a reconnect, or the phone's clock has slept.
        ("phone", -20, 0.1),
        ("phone", None, 0.1),
        (None, 0.13, 0.1),
    ],
)
async def test_the_credit_of_a_stamp_also_from_another_worker(shows, seconds_ago, credit):
    quiz = StagedQuiz()
    ann = await phone(quiz, "Ann", 0.2, 0.24, shows)
    await open_buzzers(quiz)
    ann.age = 0.02
    quiz.say(ann, "buzz", pressedAt=seconds_ago and stamp(quiz, seconds_ago + ann.age))
    assert quiz.room.quiz.round.buzzes[0].credit == pytest.approx(credit, abs=1e-4)


@pytest.mark.parametrize(("credits_lag", "winner"), [(True, "Far"), (False, "Near")])
async def test_a_place_waits_for_a_press_that_jitter_has_delayed(credits_lag, winner):
    quiz = StagedQuiz()
    far, near = await phone(quiz, "Far", 0.2, 0.3), await phone(quiz, "Near")
    quiz.say(quiz.host, "configure", creditLag=credits_lag)
    await open_buzzers(quiz)
    quiz.say(near, "buzz", pressedAt=stamp(quiz))
    await quiz.run(0.135)
    quiz.say(far, "buzz", pressedAt=stamp(quiz, 0.16))
    await quiz.run(1)
    assert buzzes(quiz)[0] == winner


async def test_a_page_is_told_the_time_while_a_commit_is_under_way_and_does_not_subscribe():
    quiz = StagedQuiz()
    await quiz.run(1)
    quiz.say(quiz.host, "enableUserInput")
    page = quiz.client()
    quiz.say(page, "time", sentAt=1.5)
    payload = {"sentAt": 1.5, "now": pytest.approx(stamp(quiz), abs=0.1)}
    assert page.take() == [{"destination": "buzzar.time", "payload": payload}]
    await quiz.run(1)
    assert page.take() == []


async def test_buzzers_open_once_the_slowest_phone_has_heard_and_a_plain_client_hears_then():
    quiz = StagedQuiz()
    far, near = await phone(quiz, "Far", 0.2, 0.24), await phone(quiz, "Near")
    plain = await phone(quiz, "Plain", view=None)
    # This change makes the next one wait for the phones' next update.
    quiz.say(quiz.host, "nextRound", questionType="Buzz", seconds=10, open=False)
    await quiz.run()
    plain.take()
    quiz.say(quiz.host, "openRound")
    await quiz.run(0.101)
    shown = view(far)["round"]
    assert shown == view(near)["round"]
    assert 140 < shown["opensAt"] - stamp(quiz) < 200
    assert shown["deadline"] - shown["opensAt"] == pytest.approx(10_000, abs=1)
    await quiz.run(0.18)
    assert updates(plain) == []
    await quiz.run(0.02)
    assert [state["inputEnabled"] for state in updates(plain)] == [True]


async def test_a_correction_opens_the_buzzers_together_again():
    quiz = StagedQuiz()
    far = await phone(quiz, "Far", 0.2, 0.2)
    await open_buzzers(quiz)
    quiz.say(far, "buzz")
    await quiz.run(1)
    for right in (True, False):
        quiz.say(quiz.host, "mark", userId=far.credentials["userId"], right=right)
        await quiz.run(0.1)
    assert view(far)["round"]["opensAt"] > stamp(quiz)


@pytest.mark.parametrize(("shows", "round_trip"), [("phone", 0.004), (None, 0.2)])
async def test_with_no_slow_phone_page_buzzers_open_at_once(shows, round_trip):
    quiz = StagedQuiz()
    ann = await phone(quiz, "Ann", round_trip, round_trip, shows)
    await open_buzzers(quiz, 0)
    assert quiz.room.quiz.round.opened_at == quiz.room.time()
    quiz.say(ann, "buzz")
    await quiz.run(1)
    assert (refusals(ann), buzzes(quiz)) == ([], ["Ann"])
