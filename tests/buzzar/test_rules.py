from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from buzzar.rules.controller import QuizController
from buzzar.rules.credit import MAX_CREDIT, credit_for
from buzzar.rules.errors import RuleError
from buzzar.rules.history import Entry
from buzzar.rules.quiz import Participant, Quiz
from buzzar.rules.round import Buzz, Mark, Round, answer_key
from buzzar.rules.teams import Team, identify_teams

RIGHT, WRONG = Mark(True, 3), Mark(False, -1)


def new_controller(kind="Buzz", names="abc"):
    controller = QuizController(Quiz({name: Participant(name) for name in names}), [])
    controller.next_round(kind)
    controller.open(10)
    return controller


def buzzed(*names):
    controller = new_controller()
    for at, name in enumerate(names, 11):
        controller.quiz.round.buzz(name, at, 0)
    controller.quiz.round.settle(99)
    return controller


def points(controller):
    return [participant.points for participant in controller.quiz.participants.values()]


def refused(code):
    return pytest.raises(RuleError, match=code)


def test_the_credit_is_half_the_round_trip_up_to_the_cap():
    assert [credit_for(seconds) for seconds in (0, 0.2, 0.3, 60)] == [0, 0.1, 0.15, 0.15]


def test_buzzes_go_by_the_press_and_ties_by_arrival():
    current = new_controller().quiz.round
    for name, arrival, credit in (("a", 11, 0), ("b", 11.0625, 0.125), ("c", 11.125, 0.125)):
        current.buzz(name, arrival, credit)
    assert [buzz.user_id for buzz in current.buzzes] == ["b", "a", "c"]


def test_no_buzz_is_credited_to_before_the_round_began():
    current = new_controller().quiz.round
    current.buzz("a", 10.0625, 0.15)
    assert current.buzzes == [Buzz("a", 10, 0.0625)]


def test_a_buzz_that_is_credited_to_before_the_close_counts():
    current = new_controller().quiz.round
    current.close(12)
    assert current.buzz("a", 12.05, 0.1)
    with refused("input_disabled"):
        current.buzz("b", 12.05, 0.04)


@pytest.mark.parametrize("seed", range(20))
def test_published_places_never_change_and_a_full_hold_gives_the_true_order(seed):
    rng = Random(seed)
    presses = [(1 + rng.random(), rng.uniform(0, MAX_CREDIT), str(n)) for n in range(40)]
    for hold in (0.01, MAX_CREDIT):
        current, published = Round(), []
        current.open(0)
        for pressed, lag, name in sorted(presses, key=lambda press: press[0] + press[1]):
            current.settle(pressed + lag - hold)
            current.buzz(name, pressed + lag, lag)
            assert current.places[: len(published)] == published
            published = current.places
        assert current.buzzes == sorted(current.buzzes, key=lambda buzz: buzz.at)
    assert [buzz.user_id for buzz in current.buzzes] == [name for *_, name in sorted(presses)]


def test_the_doubt_about_a_gap_grows_with_the_credit():
    first = Buzz("a", 1, 0)
    assert Buzz("b", 1.015, 0).is_close_to(first)
    assert not Buzz("b", 1.04, 0).is_close_to(first)
    assert Buzz("b", 1.04, 0.15).is_close_to(first)


def test_wrong_passes_the_turn_and_keeps_that_player_out_and_right_ends_the_round():
    controller = buzzed("a", "b")
    current = controller.quiz.round
    controller.mark("a", WRONG, 20)
    assert not current.buzz("a", 21, 0)
    assert (current.turn.user_id, current.is_open) == ("b", True)
    controller.mark("b", RIGHT, 22)
    assert (points(controller), current.is_open) == ([-1, 3, 0], False)


def test_taking_back_a_right_mark_opens_the_buzzers_again_with_the_time_that_was_left():
    controller = buzzed("a")
    current = controller.quiz.round
    current.seconds = 30
    controller.mark("a", RIGHT, 20)
    controller.undo(None, 50)
    controller.mark("a", WRONG, 51)
    assert (current.is_open, current.deadline) == (True, 70)
    controller.mark("a", RIGHT, 52)
    controller.mark("a", WRONG, 53)
    assert current.is_open
    controller.undo(None, 54)
    assert not current.is_open


def test_taking_back_a_right_mark_leaves_closed_what_the_host_had_closed():
    controller = buzzed("a")
    controller.quiz.round.close(19)
    controller.mark("a", RIGHT, 20)
    controller.undo(None, 21)
    assert not controller.quiz.round.is_open


def test_the_undo_of_a_removed_players_points_is_in_the_ledger():
    controller = new_controller()
    controller.award("a", 5, 20)
    controller.quiz.remove("a")
    controller.undo(None, 21)
    assert [(each.user_id, each.amount) for each in controller.drain()[-1].changes] == [("a", -5)]


def test_a_new_mark_replaces_the_old_and_undo_walks_back():
    controller = buzzed("a")
    for mark in (RIGHT, RIGHT, WRONG):
        controller.mark("a", mark, 20)
    assert points(controller)[0] == -1
    with refused("marked_again"):
        controller.undo(1, 21)
    controller.undo(None, 21)
    assert (points(controller)[0], controller.quiz.round.marks) == (3, {"a": RIGHT})
    controller.undo(None, 21)
    assert (points(controller)[0], controller.quiz.round.marks) == (0, {})
    with refused("nothing_to_undo"):
        controller.undo(None, 21)


@pytest.mark.parametrize("other", ["PARIS", " paris! ", "Ｐａｒｉｓ", "Paris.", "Paris…"])
def test_answers_are_equal_whatever_the_case_width_or_closing_punctuation(other):
    assert answer_key(other) == answer_key("Paris")


@pytest.mark.parametrize("pair", [("-5", "5"), ("3.14", "314"), ("C++", "C#"), ("?", "!")])
def test_signs_keep_answers_apart(pair):
    assert answer_key(pair[0]) != answer_key(pair[1])


@pytest.mark.parametrize("pair", [("10²", "102"), ("2ⁿ", "2n"), ("101₂", "1012"), ("ℝ", "R")])
def test_powers_and_other_notation_keep_answers_apart(pair):
    assert answer_key(pair[0]) != answer_key(pair[1])


def test_equal_answers_are_marked_together_once_closed_and_are_then_final():
    controller = new_controller("Question")
    current = controller.quiz.round
    for name, text in (("a", "Rome"), ("a", "Paris"), ("b", "Rome"), ("c", "paris!")):
        current.answer(name, text)
    with refused("input_enabled"):
        controller.mark("c", RIGHT, 20)
    current.close(20)
    controller.mark("c", RIGHT, 20)
    assert points(controller) == [3, 0, 3]
    current.hidden = False
    controller.open(21)
    assert current.hidden
    current.answer("b", "Oslo")
    with refused("already_marked"):
        current.answer("a", "Oslo")


def test_only_rounds_that_opened_are_numbered_and_kept():
    controller = buzzed("a")
    controller.quiz.round.close(20)
    controller.change_type("Question", 21)
    controller.enable_input(22)
    controller.enable_input(23)
    assert (controller.quiz.round.number, controller.quiz.round.serial) == (2, 3)
    assert [(type(past), past.took_part) for past in controller.drain()] == [(Round, ["a"])]


def test_teams_are_dealt_evenly_and_add_up():
    controller = new_controller(names="abcdefg")
    quiz = controller.quiz
    quiz.set_teams([Team("Red"), Team("Blue"), Team("Green")])
    quiz.assign("a", "Blue")
    quiz.deal_teams(Random(1))
    quiz.set_teams([Team("Red", 1), Team("Navy", 2)])
    teams = Counter(map(quiz.team_name, quiz.participants.values()))
    assert teams == {"Red": 3, "Navy": 2, "": 2}
    controller.award("a", 5, 20)
    assert [(t.rank, t.id, t.points) for t in quiz.result().teams] == [
        (1, "Navy", 5),
        (2, "Red", 0),
    ]


def test_a_team_keeps_its_players_whatever_its_name_and_position_and_its_id_is_not_used_again():
    quiz = new_controller().quiz
    quiz.set_teams([Team("Red"), Team("Blue")])
    quiz.assign("a", 1)
    quiz.assign("b", 2)
    quiz.set_teams([Team("Red", 2), Team("Blue", 1)])
    assert [each.team for each in quiz.result().players] == ["Blue", "Red", ""]
    quiz.set_teams([Team("Blue", 1), Team("Red")])
    assert [each.team for each in quiz.result().players] == ["Blue", "", ""]
    with refused("unknown_team"):
        quiz.assign("b", 2)
    with refused("unknown_team"):
        quiz.set_teams([Team("Green", 2)])
    with refused("unclear_teams"):
        quiz.set_teams([Team("Green", 1), Team("Pink", 1)])


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["Blue", "Red"], [2, 1]),
        (["Red team", "Blue team"], [1, 2]),
        (["Owls", "Foxes"], [1, 2]),
        (["Navy", "Red"], [2, 1]),
        (["Red", "Blue", "Green"], [1, 2, None]),
    ],
)
def test_names_without_ids_find_their_teams(names, ids):
    assert [team.id for team in identify_teams(names, {1: "Red", 2: "Blue"}, {1, 2})] == ids


@pytest.mark.parametrize("names", [["Blue team", "Red team"], ["Navy"], ["Red", "Navy", "Green"]])
def test_names_without_ids_are_refused_if_players_might_change_sides(names):
    with refused("unclear_teams"):
        identify_teams(names, {1: "Red", 2: "Blue"}, {1, 2})


def test_a_team_without_players_cannot_win():
    controller = new_controller()
    controller.quiz.set_teams([Team("Red"), Team("Empty")])
    controller.quiz.assign("a", "Red")
    controller.award("a", -1, 20)
    controller.finish(21)
    assert [(team.rank, team.id) for team in controller.quiz.result().teams] == [(1, "Red")]


def test_equal_points_share_a_rank():
    controller = new_controller()
    for name in "bc":
        controller.award(name, 2, 20)
    ranks = [(each.rank, each.id) for each in controller.quiz.result().players]
    assert ranks == [(1, "b"), (1, "c"), (3, "a")]


@pytest.mark.parametrize("seed", range(20))
def test_the_ledger_always_adds_up_to_the_points(seed):
    rng, controller, entries = Random(seed), new_controller(names="abcde"), []
    quiz = controller.quiz
    acts = [
        lambda who, now: quiz.round.buzz(who, now, 0.1) and quiz.round.settle(now),
        lambda who, now: quiz.round.answer(who, rng.choice("xXy")),
        lambda who, now: controller.mark(who, rng.choice([RIGHT, WRONG]), now),
        lambda who, now: controller.award(who, rng.randint(-9, 9), now),
        lambda who, now: controller.undo(rng.choice([None, quiz.last_entry - 2]), now),
        lambda who, now: quiz.round.close(now),
        lambda who, now: controller.open(now),
        lambda who, now: controller.change_type(rng.choice(["Buzz", "Question"]), now),
        lambda who, now: controller.finish(now),
        lambda who, now: rng.choice([controller.rematch, controller.resume])(),
        lambda who, now: who in quiz.participants and quiz.remove(who),
    ]
    for now, act in enumerate(rng.choices(acts, [9, 9, 12, 3, 5, 3, 3, 2, 0.2, 3, 0.1], k=400), 11):
        with suppress(RuleError):
            who = rng.choice([*quiz.participants] or ["a"])
            act(who, now)
        entries += [past for past in controller.drain() if isinstance(past, Entry)]
    totals = Counter()
    for entry in entries:
        for change in entry.changes if entry.match == quiz.round.match else ():
            totals[change.user_id] += change.amount
    assert entries
    assert points(controller) == [totals[name] for name in quiz.participants]


def test_enabling_input_keeps_a_question_that_was_shown_in_advance():
    controller = new_controller()
    controller.next_round("Question", "Capital of Peru?", 30)
    controller.enable_input(20)
    assert (controller.quiz.round.question, controller.quiz.round.deadline) == (
        "Capital of Peru?",
        50,
    )
    controller.quiz.round.close(21)
    controller.enable_input(22)
    assert (controller.quiz.round.question, controller.quiz.round.deadline) == ("", None)


def test_repeating_the_type_keeps_the_round_and_its_answers():
    controller = new_controller("Question")
    controller.quiz.round.answer("a", "Lima")
    controller.change_type("Question", 20)
    assert (controller.quiz.round.serial, controller.quiz.round.answers) == (1, {"a": "Lima"})


def test_neither_a_newcomer_nor_a_change_of_team_alters_a_final_result():
    controller = new_controller()
    quiz = controller.quiz
    quiz.set_teams([Team("Owls"), Team("Foxes")])
    controller.award("a", 5, 20)
    controller.award("b", -1, 20)
    controller.finish(21)
    final = quiz.result()
    quiz.add("d")
    for change in (
        lambda: quiz.assign("a", "Foxes"),
        lambda: quiz.set_teams([]),
        lambda: quiz.deal_teams(Random(0)),
    ):
        with refused("finished"):
            change()
    assert quiz.result() == final
    controller.rematch()
    assert [each.id for each in quiz.result().players] == ["a", "b", "c", "d"]
