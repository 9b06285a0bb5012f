"""What a crowd costs: one player's action must not touch every socket."""

from unittest.mock import patch

from bench.harness.messages import merged_view
from buzzar import subscribers
from buzzar.screens import Screens
from tests.support.buzzar import StagedQuiz


async def crowd(kind):
    quiz = StagedQuiz(limit=50)
    phones = [quiz.player(f"Player {number}") for number in range(20)]
    for phone in phones:
        quiz.say(phone, "subscribe", view="phone")
    quiz.say(quiz.host, "nextRound", questionType=kind)
    await quiz.run(1)
    return quiz, phones


def view(socket):
    shown = {}
    for message in socket.heard:
        if message["destination"].startswith("buzzar.game."):
            shown = merged_view(shown, message["payload"])
    return shown


def counted(target, name):
    return patch.object(target, name, autospec=True, side_effect=getattr(target, name))


async def test_a_hidden_answer_is_shown_to_its_writer_and_the_host_and_touches_no_other_phone():
    quiz, (ann, *_others) = await crowd("Question")
    tablet = quiz.client(**ann.credentials)
    quiz.say(tablet, "subscribe", view="phone")
    await quiz.run(1)
    with counted(Screens, "phone") as built:
        for text in ("O", "Os", "Oslo"):
            quiz.say(ann, "answer", text=text)
        await quiz.run(1)
    assert {call.args[1] for call in built.call_args_list} == {ann.credentials["userId"]}
    assert [view(each)["you"]["answer"] for each in (ann, tablet)] == ["Oslo", "Oslo"]
    assert view(quiz.host)["answers"][0]["text"] == "Oslo"


async def test_an_answer_that_is_written_in_the_open_reaches_every_phone():
    quiz, phones = await crowd("Question")
    quiz.say(quiz.host, "revealAnswers")
    await quiz.run(1)
    quiz.say(phones[0], "answer", text="Oslo")
    await quiz.run(1)
    assert {view(phone)["answers"][0]["text"] for phone in phones} == {"Oslo"}


async def test_a_phone_that_reconnects_between_the_answers_of_others_gets_its_screen():
    quiz, (ann, ben, *_others) = await crowd("Question")
    for text in ("O", "Os"):
        quiz.say(ann, "answer", text=text)
    again = quiz.client(**ben.credentials)
    quiz.say(again, "subscribe", view="phone")
    await quiz.run(1)
    assert view(again)["you"]["alias"] == "Player 1"


async def test_a_burst_of_answers_or_buzzes_looks_at_each_phones_lag_at_most_once():
    for kind, command in (("Question", "answer"), ("Buzz", "buzz")):
        quiz, phones = await crowd(kind)
        await quiz.run(1)
        with counted(subscribers, "credit_limit") as looked:
            for phone in phones:
                quiz.say(phone, command, text="Oslo")
        await quiz.run(1)
        assert looked.call_count <= len(phones)
        assert len(quiz.room.quiz.round.took_part) == len(phones)


async def test_the_first_places_are_shown_at_once_and_the_host_is_sent_each_buzz_only_once():
    quiz, phones = await crowd("Buzz")
    host, projector = quiz.client(adminKey="host"), quiz.client()
    quiz.say(host, "subscribe", view="host")
    quiz.say(projector, "subscribe", view="projector")
    quiz.say(quiz.host, "configure", rightPoints=2)  # Both have just had an update.
    await quiz.run()
    phones[-1].take()
    for count, phone in enumerate(phones[:-1], 1):
        quiz.say(phone, "buzz")
        await quiz.run()
        assert [len(view(each)["buzzes"]) for each in (host, projector)] == [min(count, 3)] * 2
    await quiz.run(0.04)
    assert len(host.heard[-1]["payload"]["moreBuzzes"]) == 16
    assert [each["place"] for each in view(host)["buzzes"]] == list(range(1, 20))
    assert phones[-1].take() == []

    quiz.say(quiz.host, "mark", userId=phones[0].credentials["userId"], right=False)
    quiz.say(phones[-1], "buzz")
    await quiz.run(1)
    assert [bool(each["mark"]) for each in view(host)["buzzes"]] == [True] + [False] * 19
