"""A short quiz for a group, with no host."""

from unittest.mock import patch

import pytest

from bench.harness.stage import Stage, client
from buzzar import storage
from buzzar.packs.catalogue import starters
from buzzar.packs.media.cleanup import sweep
from buzzar.packs.store import read_room_pack
from buzzar.rules.pack import PackContent, PackRound, Question
from rooms.lifecycle import end_rooms
from rooms.models import Server
from rooms.runtime.room import Room
from tests.support.groups import open_for_group


def evening(count, **options):
    """The questions of each quiz."""
    earlier = []
    for _ in range(count):
        server = open_for_group("buzzar", 2, earlier_rooms=earlier, **options)
        yield list(read_room_pack(server.pk).questions())
        earlier.append(server.pk)
        end_rooms(Server.objects.all())
        sweep()


@pytest.mark.django_db
def test_an_evening_repeats_no_question_and_gives_two_players_no_bluff():
    asked = [question for quiz in evening(6) for question in quiz]
    assert len({question.text for question in asked}) == len(asked) == 54
    assert "bluff" not in {question.type for question in asked}


@pytest.mark.django_db
def test_a_chosen_pack_is_used_up_before_it_repeats():
    quizzes = list(evening(4, choices={"pack": "wild-things"}))
    assert [len(quiz) for quiz in quizzes] == [9, 9, 2, 9]
    asked = {question.text for quiz in quizzes[:3] for question in quiz}
    assert asked == {question.text for question in starters()["wild-things"].questions()}


async def test_it_waits_for_the_group_and_reports_once_across_restarts():
    question = Question(text="Yes?", type="true_false", answers=["true"], seconds=5)
    pack = PackContent(rounds=[PackRound(questions=[question])])

    def start(*saved, **fields):
        options = {"pack": "Yes", "autopilot": True}
        return Stage("buzzar", *saved, options=options, group_size=2, **fields)

    def arrive(seat):
        if seat not in stage.room.members:
            claim = client(seat, name="Ada", player_id=ord(seat))
            stage.room.join(claim, [seat])
        stage.join(seat=seat, player_id=ord(seat), is_page=True)

    def wait(seconds):
        for _ in range(seconds):
            for seat in stage.room.members:
                stage.room.mark_seen(seat)
            stage.clock.advance(1)

    with (
        patch.object(storage, "read_pack", return_value=pack),
        patch.object(Room, "save_result") as save_result,
    ):
        stage = start()
        arrive("a")
        wait(15)
        assert stage.room.quiz.slide == "join"
        arrive("b")
        wait(5)
        assert stage.room.quiz.round.is_open
        assert [each.name for each in stage.room.members.values()] == ["Ada", "Ada 2"]
        stage.room.controller.award("b", 3, stage.room.time())
        for _ in range(2):
            stage = start(*stage.saved(), stage="playing")
            arrive("a")
            wait(30)
    save_result.assert_called_once_with({"a": 0, "b": 3})
