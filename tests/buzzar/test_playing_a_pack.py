"""A room that plays a pack, on a clock that the test controls."""

import json

import pytest

from buzzar.rules.pack import PackContent, PackRound, Question
from tests.support.buzzar import StagedQuiz

CHOICE = Question(
    text="Capital?", options=["Sydney", "Canberra"], right=[1], seconds=20, explanation="Since 1913"
)
TEXT = Question(type="text", text="Island?", answers=["Iceland"], points=2)
BUZZER = Question(type="buzzer", text="88 keys?", answers=["Piano"], points=3)
POLL = Question(type="poll", text="Fun?", options=["Yes", "No"])


class Night(StagedQuiz):
    def __init__(self, *questions, name="", speed_bonus=False, saved=(), **fields):
        self.pack = PackContent(speed_bonus=speed_bonus, rounds=[PackRound("", name, [*questions])])
        super().__init__(*saved, pack=self.pack, **{"owner_id": 1} | fields)
        self.quiz = self.room.quiz
        if not saved:
            self.ann, self.bob = self.player("Ann"), self.player("Bob")

    def advance(self, times=1):
        for _ in range(times):
            self.say(self.host, "advance")

    @property
    def action(self):
        return self.room.pack_player.action

    @property
    def points(self):
        return [each.points for each in self.quiz.participants.values()]

    async def error_of(self, socket, command, **payload):
        self.say(socket, command, **payload)
        await self.run()
        errors = [each for each in socket.take() if each["destination"] == "buzzar.error"]
        return errors[-1]["payload"]["code"] if errors else None

    async def wait(self, seconds):
        """With phones that stay connected."""
        for _ in range(seconds):
            for socket in (self.ann, self.bob):
                self.say(socket, "heartbeat")
            await self.run(1)


async def test_one_command_leads_through_the_whole_pack():
    night, actions = Night(CHOICE, POLL, BUZZER, name="Places"), []
    while not night.quiz.finished:
        actions.append(night.action)
        night.advance()
    asking = ["question", "close", "reveal"]
    assert actions == ["title", *asking, "standings", *asking, *asking, "finish"]


async def test_two_presses_for_one_step_take_one():
    night = Night(CHOICE)
    step = night.room.pack_player.step
    night.say(night.host, "advance", step=step)
    assert await night.error_of(night.host, "advance", step=step) == "step_over"
    assert night.quiz.round.is_open


async def test_answers_are_marked_at_the_close_and_then_cannot_change():
    night = Night(CHOICE)
    night.advance()
    night.say(night.ann, "answer", choices=[1])
    await night.run(20.5)
    assert night.points == [1, 0]
    assert await night.error_of(night.bob, "answer", text="B", lastCall=True) == "input_disabled"
    assert await night.error_of(night.host, "openRound") == "marked_question"


async def test_the_speed_bonus_uses_the_corrected_time_of_the_last_change():
    night = Night(CHOICE, speed_bonus=True)
    slow = night.player("Slow", round_trip=0.2)
    night.advance()
    night.say(night.bob, "answer", choices=[0])
    await night.run(5)
    night.say(night.ann, "answer", choices=[1])
    await night.run(0.1)
    night.say(slow, "answer", choices=[1])
    await night.run(4.9)
    night.say(night.ann, "answer", choices=[1])
    night.say(night.bob, "answer", choices=[1])
    night.advance(2)
    assert night.points == [175, 150, 175]


async def test_the_speed_bonus_believes_a_stamp_as_far_as_a_buzz_does():
    night = Night(CHOICE, speed_bonus=True)
    night.advance()
    for player, seconds_ago in ((night.ann, 0.12), (night.bob, 4)):
        player.connection.set_round_trips(0.2, 0.3)
        night.say(player, "subscribe", view="phone")
        await night.run(5)
        night.say(player, "answer", choices=[1], pressedAt=(night.room.time() - seconds_ago) * 1000)
    assert list(night.room.quiz.round.answer_times.values()) == [4880, 9850]


async def test_a_near_miss_waits_for_the_host_who_can_overrule_any_mark():
    night = Night(TEXT)
    night.advance()
    night.say(night.ann, "answer", text="iceland.")
    night.advance()
    night.say(night.bob, "answer", text="Icland", lastCall=True)
    await night.run(3.1)
    ann, bob = night.quiz.participants
    assert (night.points, bob in night.quiz.round.marks) == ([2, 0], False)
    night.say(night.host, "mark", userId=bob, right=True)
    night.say(night.host, "mark", userId=ann, right=False)
    assert night.points == [0, 2]
    assert [each.reason for each in night.room.controller.ledger] == ["automatic", "right", "wrong"]


async def test_a_buzzer_question_earns_its_own_points():
    night = Night(BUZZER)
    night.advance()
    night.say(night.bob, "buzz")
    night.say(night.host, "mark", userId=night.bob.credentials["userId"], right=True)
    assert (night.points, night.action) == ([0, 3], "reveal")


async def test_a_skipped_question_earns_nothing_until_the_host_goes_back_to_it():
    night = Night(CHOICE, TEXT)
    night.advance()
    night.say(night.ann, "answer", choices=[1])
    night.say(night.host, "skip")
    await night.run(5)
    assert (night.quiz.round.question, night.points) == ("Island?", [0, 0])
    night.say(night.host, "back")
    night.say(night.host, "back")
    night.advance()
    night.say(night.ann, "answer", choices=[1])
    night.advance(2)
    assert night.points == [1, 0]


@pytest.mark.parametrize(("undoes", "points"), [(False, [1, 0]), (True, [0, 1])])
async def test_a_question_that_is_asked_again_counts_once(undoes, points):
    night = Night(CHOICE, TEXT)
    for socket in (night.ann, night.bob):
        night.advance()
        night.say(socket, "answer", choices=[1])
        night.advance(2)
        if socket is night.ann:
            if undoes:
                night.say(night.host, "undo")
            night.say(night.host, "goTo", number=1)
    assert night.points == points


async def test_the_host_puts_in_a_question_and_the_pack_goes_on():
    night = Night(CHOICE, TEXT)
    night.advance()
    night.say(night.ann, "answer", choices=[1])
    night.say(night.host, "nextRound", questionType="Buzz", question="Mine", open=False)
    assert (night.points, night.action) == ([1, 0], "open")
    night.advance(2)
    assert night.action == "standings"
    night.advance(2)
    assert night.quiz.round.question == "Island?"


async def test_a_rematch_starts_the_pack_again():
    night = Night(CHOICE)
    for _match in range(2):
        night.advance()
        night.say(night.ann, "answer", choices=[1])
        night.advance(3)
        assert (night.quiz.finished, night.points) == (True, [1, 0])
        night.say(night.host, "rematch")


@pytest.mark.parametrize("steps", range(9))
async def test_a_restart_resumes_at_the_same_step(steps):
    night = Night(CHOICE, TEXT, name="Places")
    night.advance(steps)
    again = Night(CHOICE, TEXT, name="Places", saved=night.saved())
    assert again.room.pack_player.step == night.room.pack_player.step
    assert again.quiz.slide == night.quiz.slide


async def test_autopilot_plays_to_the_end_once_its_host_starts_it():
    unmarkable = Question(type="buzzer", text="Sing!")
    night = Night(CHOICE, unmarkable, BUZZER, name="Places", autopilot=True)
    await night.wait(60)
    assert night.quiz.slide == "join"
    for _double_click in range(2):
        night.room.run_autopilot(True)
    await night.wait(5)
    for socket in (night.ann, night.bob):
        night.say(socket, "answer", choices=[1])
    await night.wait(3)
    assert night.points == [1, 1]
    night.say(night.host, "configure", paused=True)
    await night.wait(60)
    night.say(night.host, "configure", paused=False)
    await night.wait(17)
    night.say(night.ann, "answer", text="piano")
    night.say(night.bob, "answer", text="piani")
    await night.wait(15)
    assert (night.quiz.finished, night.points) == (True, [4, 1])


async def test_without_a_host_autopilot_starts_by_itself_and_waits_while_nobody_plays():
    night = Night(CHOICE, TEXT, autopilot=True, owner_id=None)
    await night.wait(21)
    assert night.quiz.round.is_open
    await night.run(600)
    assert night.quiz.round.question == "Capital?"


@pytest.mark.parametrize("autopilot", [False, True])
async def test_no_answer_and_no_later_question_reaches_anybody_before_its_moment(autopilot):
    first = Question(type="text", text="First", answers=["answer-1"], explanation="why-1")
    second = Question(
        type="number", text="text-2", answers=["987654"], picture="picture2", audio="audio2"
    )
    night = Night(first, second, autopilot=autopilot)
    watchers = [night.ann, night.client(), night.client()]
    night.say(night.bob, "subscribe", view="phone")
    night.say(watchers[1], "subscribe")
    # Asking for the host's view without the key gives the projector's.
    night.say(watchers[2], "subscribe", view="host")
    watchers.append(night.bob)
    if autopilot:
        watchers += [night.host, page := night.client(**night.host.credentials)]
        night.say(page, "subscribe", view="host")
    secrets, first_seen = ["answer-1", "why-1", "text-2", "picture2", "audio2", "987654"], {}
    while not night.quiz.finished:
        action = night.action, night.quiz.progress.next
        night.advance()
        if action == ("question", 0):
            night.say(night.ann, "answer", text="answer-1")
        await night.run(0.3)
        heard = json.dumps([each.take() for each in watchers])
        shown = [each for each in secrets if each in heard or night.room.shows_media(each)]
        first_seen = dict.fromkeys(shown, action) | first_seen
    assert first_seen == {
        **dict.fromkeys(secrets[:2], ("reveal", 1)),
        **dict.fromkeys(secrets[2:5], ("question", 1)),
        "987654": ("reveal", 2),
    }


async def test_the_ledger_has_the_packs_numbers_and_own_questions_come_after_its_last():
    night = Night(CHOICE, TEXT, BUZZER)

    def give_a_point():
        night.say(night.host, "addPoints", userId=night.ann.credentials["userId"], points=1)

    for _match in range(2):
        night.say(night.host, "skip")
        night.advance()
        give_a_point()
        night.say(night.host, "nextRound", questionType="Buzz", question="Mine")
        night.say(night.host, "disableUserInput")
        night.say(night.host, "openRound")
        give_a_point()
        night.say(night.host, "goTo", number=1)
        night.advance()
        give_a_point()
        assert [entry.round_number for entry in night.room.controller.ledger] == [2, 4, 1]
        night.say(night.host, "finish")
        night.say(night.host, "rematch")


@pytest.mark.parametrize("untimed", [TEXT, BUZZER])
async def test_autopilot_closes_a_question_that_it_finds_open_without_a_time_limit(untimed):
    night = Night(untimed, CHOICE)
    night.advance()
    night.say(night.host, "configure", autopilot=True)
    await night.wait(29)
    assert night.action == "close"
    await night.wait(20)
    assert night.quiz.round.question == "Capital?"


async def test_autopilot_waits_for_a_host_who_has_taken_back_the_finish():
    night = Night(CHOICE, autopilot=True)
    night.advance(3)
    await night.wait(11)
    assert night.quiz.finished
    night.say(night.host, "resume")
    await night.wait(30)
    assert not night.quiz.finished
    night.say(night.host, "finish")
    night.say(night.host, "rematch")
    assert not night.quiz.progress.is_paused


async def test_a_question_gives_no_points_again_while_any_of_its_marks_stands():
    night = Night(TEXT, CHOICE)
    night.advance()
    night.say(night.ann, "answer", text="Iceland")
    night.say(night.bob, "answer", text="Icelnad")
    night.advance(2)
    night.say(night.host, "mark", userId=night.bob.credentials["userId"], right=True)
    night.say(night.host, "undo", entry=1)
    night.say(night.host, "goTo", number=1)
    night.advance()
    night.say(night.bob, "answer", text="Iceland")
    night.advance(2)
    assert night.points == [0, 2]
