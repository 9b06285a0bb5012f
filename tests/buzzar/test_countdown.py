"""A timed question's end, also when the server stops on the way."""

import time

import pytest

from buzzar.clock import RECONNECT_SECONDS, SAVE_SECONDS
from buzzar.rules.round import LAST_CALL_SECONDS
from tests.support.buzzar import StagedQuiz, refusals, updates


@pytest.fixture
def sleep(monkeypatch):
    """Moves the time of day on, and not the room's clock."""

    def move_on(seconds):
        now = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: now)

    move_on(0)
    return move_on


async def ask(seconds, elapsed):
    quiz = StagedQuiz()
    ann = quiz.player("ann")
    quiz.say(quiz.host, "nextRound", questionType="Question", seconds=seconds)
    await quiz.run(elapsed)
    return quiz, ann


async def answer(quiz, player, text, **fields):
    """The refusals."""
    player.take()
    quiz.say(player, "answer", text=text, **fields)
    await quiz.run()
    return refusals(player)


def seconds_left(quiz):
    return quiz.room.quiz.round.deadline - quiz.room.time()


async def test_what_stood_in_the_box_is_taken_just_after_the_deadline_within_its_limit():
    quiz, ann = await ask(20, 20.5)
    assert await answer(quiz, ann, "Paris") == ["input_disabled"]
    assert await answer(quiz, ann, "x" * 501, lastCall=True) == []
    await quiz.run(LAST_CALL_SECONDS)
    assert await answer(quiz, ann, "Rome", lastCall=True) == ["input_disabled"]
    assert [each["text"] for each in updates(quiz.host)[-1]["answers"]] == ["x" * 500]


async def test_no_answer_is_taken_late_once_the_others_were_revealed():
    quiz, ann = await ask(20, 20.5)
    for command in ("revealAnswers", "hideAnswers"):
        quiz.say(quiz.host, command)
    assert await answer(quiz, ann, "Copied", lastCall=True) == ["input_disabled"]


async def test_an_answer_that_arrived_in_time_counts_however_long_it_waited():
    quiz, ann = await ask(20, 25)
    ann.age = 5.5
    assert await answer(quiz, ann, "Paris") == []


async def test_a_mark_for_an_answer_that_has_just_changed_is_refused():
    quiz, ann = await ask(20, 19)
    await answer(quiz, ann, "Paris")
    await quiz.run(1.5)
    await answer(quiz, ann, "Rome", lastCall=True)
    quiz.say(quiz.host, "mark", userId=ann.credentials["userId"], right=True, text="Paris")
    await quiz.run()
    assert refusals(quiz.host) == ["answer_changed"]


async def test_a_freeze_costs_no_answer_time_and_phones_get_the_new_deadline(sleep):
    quiz, ann = await ask(30, 5)
    quiz.say(ann, "subscribe", view="phone")
    sleep(65)
    quiz.room.on_stall()
    await quiz.run(0.1)
    view = ann.take()[-1]["payload"]
    assert view["round"]["deadline"] == pytest.approx((time.time() + 25) * 1000, abs=1)
    assert view["round"]["deadline"] - view["now"] == pytest.approx(25_000, abs=101)
    await quiz.run(24.8)
    assert await answer(quiz, ann, "Paris") == []
    await quiz.run(0.3)
    assert not updates(quiz.host)[-1]["inputEnabled"]


async def test_a_crash_gives_back_the_time_that_was_last_saved(sleep):
    quiz, _ann = await ask(60, 0)
    for _ in range(41):
        await quiz.run(0.5)
    stored = quiz.room.state.text()
    sleep(3600)
    assert 39.5 <= seconds_left(StagedQuiz(stored, quiz.saved()[1])) <= 39.5 + SAVE_SECONDS


@pytest.mark.parametrize("elapsed", [19.5, 20.5])
async def test_after_a_restart_phones_have_time_to_send_what_they_hold(sleep, elapsed):
    quiz, ann = await ask(20, elapsed)
    saved = quiz.saved()
    sleep(3600)
    restarted = StagedQuiz(*saved)
    await restarted.run(RECONNECT_SECONDS - 1)
    phone = restarted.client(**ann.credentials)
    assert await answer(restarted, phone, "Paris", lastCall=True) == []


async def test_a_restart_does_not_open_a_question_whose_time_was_over(sleep):
    quiz, ann = await ask(20, 0)
    for _ in range(25):
        await quiz.run(1)
    sleep(3600)
    restarted = StagedQuiz(quiz.room.state.text(), quiz.saved()[1])
    phone = restarted.client(**ann.credentials)
    assert await answer(restarted, phone, "Paris", lastCall=True) == ["input_disabled"]
