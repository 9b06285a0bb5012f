"""Commands that come twice, or before the answer to the one before."""

from buzzar import command_ids
from tests.support.buzzar import StagedQuiz, points, refusals, updates


async def award(quiz, user_id, numbers):
    """Ann's points afterwards, and the refusals."""
    for number in numbers:
        quiz.say(quiz.host, "increaseParticipantPoints", userId=user_id, id=f"award {number}")
        quiz.clock.advance(0.01)
    await quiz.run(1)
    return quiz.room.quiz.participants[user_id].points, refusals(quiz.host)


async def test_201_awards_that_are_sent_again_after_a_restart_count_once():
    quiz = StagedQuiz()
    ann = quiz.player("ann").credentials["userId"]
    await award(quiz, ann, range(201))
    assert await award(StagedQuiz(*quiz.saved()), ann, range(201)) == (201, [])


async def test_a_command_is_refused_rather_than_a_recent_id_forgotten(monkeypatch):
    monkeypatch.setattr(command_ids, "HOST_IDS", 10)
    monkeypatch.setattr(command_ids, "HOST_SECONDS", 60)
    quiz = StagedQuiz()
    ann = quiz.player("ann").credentials["userId"]
    for _ in range(2):
        assert await award(quiz, ann, range(22)) == (20, ["too_many_commands"] * 2)
    await quiz.run(60)
    assert await award(quiz, ann, range(22)) == (22, [])


async def test_choosing_a_type_and_starting_within_a_round_trip_starts_one_question():
    quiz = StagedQuiz()
    quiz.say(quiz.host, "nextRound", round=0, questionType="Question", open=False)
    for _ in range(2):
        quiz.say(quiz.host, "nextRound", round=0, questionType="Question")
    await quiz.run(1)
    current = quiz.room.quiz.round
    assert (current.number, current.type, current.is_open) == (1, "Question", True)
    assert refusals(quiz.host) == ["round_over"]


async def test_a_late_start_does_not_replace_a_question_that_another_host_has_shown():
    quiz = StagedQuiz()
    quiz.say(quiz.host, "nextRound", round=0, questionType="Buzz", question="Who?", open=False)
    quiz.say(quiz.host, "nextRound", round=0, questionType="Buzz")
    quiz.say(quiz.host, "openRound", round=0)
    await quiz.run(1)
    assert (quiz.room.quiz.round.question, quiz.room.quiz.round.is_open) == ("Who?", True)
    assert refusals(quiz.host) == ["round_over"]


async def test_a_mark_uses_the_stakes_that_were_set_before_it():
    quiz = StagedQuiz()
    ann, ben = quiz.player("ann"), quiz.player("ben")
    quiz.say(quiz.client(adminKey="host"), "configure", rightPoints=5, wrongPoints=-2)
    quiz.say(quiz.host, "enableUserInput")
    for player, right in ((ann, False), (ben, True)):
        quiz.say(player, "buzz")
        quiz.say(quiz.host, "mark", userId=player.credentials["userId"], right=right)
    await quiz.run(1)
    assert points(updates(quiz.host)[-1]) == {"ann": -2, "ben": 5}
