"""Bluff questions, on a clock that the test controls and on a real server."""

import json
from collections import Counter
from unittest.mock import patch

import pytest

from buzzar.results.secrecy import without_deleted_bluffs
from buzzar.rules.bluff_text import bluff_key, is_true, shown_form
from buzzar.rules.pack import Question
from rooms.moderation.policy import policy
from tests.buzzar.test_pack_rooms import author, hosted
from tests.buzzar.test_playing_a_pack import Night
from tests.support.buzzar import points, updates
from tests.support.moderation import block_words, impose
from tests.support.quiz_nights import text_of
from tests.support.sheets import questions

BLUFF = Question(
    type="bluff",
    text="Scotland’s animal?",
    answers=["Unicorn!", "Einhorn"],
    options=["Stag", "", "Otter", "Eagle", "the unicorn", "Seal"],
    seconds=40,
    points=100,
    explanation="Heraldry",
)


class Bluffing(Night):
    @property
    def options(self):
        return self.quiz.round.prepared.options

    def write(self, *bluffs):
        """Asks the question, and goes on to its options. Each bluff is a socket and a text."""
        self.advance()
        for socket, text in bluffs:
            self.say(socket, "answer", text=text)
        self.advance(2)

    def pick(self, socket, text):
        self.say(socket, "answer", choices=[self.options.index(text)])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (' "a  Dragon!" ', "A DRAGON"),
        ("Rock-’n’-roll, baby…", "ROCK N ROLL BABY"),
        ("the U.S.A.", "THE USA"),
        ("-3.5% at 1:30 (C++)", "-3.5% AT 1:30 C++"),
        ("「ねこ」。", "ねこ"),
    ],
)
def test_every_option_is_shown_in_one_style(text, shown):
    assert shown_form(text) == shown
    assert bluff_key(text) == bluff_key(shown)


@pytest.mark.parametrize(
    ("truth", "same", "different"),
    [
        ("A unicorn", ["UNICORNS", "unicron", "the white unicorn", "uni\u200dcörn"], ["corn"]),
        ("1,912", ["1912", "1.912"], ["1913", "-1912"]),
        ("Emu", ["emus", "an emu"], ["emo", "lemur"]),
        ("Beer", ["cold beer"], ["bear", "deer"]),
    ],
)
def test_what_counts_as_the_true_answer(truth, same, different):
    assert [each for each in same + different if is_true(each, [truth])] == same


async def test_points_for_the_truth_and_for_fooling_and_their_undo():
    night = Bluffing(BLUFF)
    cy, dee = night.player("Cy"), night.player("Dee")
    night.write((night.ann, "a dragon"), (cy, "Drägon."), (night.bob, "otter"))
    late = night.player("Late")
    assert len({bluff_key(each) for each in night.options}) == len(night.options) == 5
    dragon = next(each for each in night.options if "GON" in each)
    assert await night.error_of(cy, "answer", text=dragon.lower()) == "own_bluff"
    for socket, text in ((night.ann, "UNICORN"), (night.bob, dragon), (dee, dragon)):
        night.pick(socket, text)
    night.say(late, "answer", text="Otter!")
    night.advance(2)
    assert night.points == [200, 50, 100, 0, 0]
    night.say(night.host, "mark", userId=dee.credentials["userId"], right=True)
    assert night.points == [200, 150, 100, 100, 0]
    night.say(night.host, "undo")
    assert night.points == [200, 50, 100, 0, 0]
    night.say(night.host, "undo")
    assert (night.points, night.quiz.round.marks) == ([0] * 5, {})


async def test_a_team_mate_who_is_fooled_earns_nothing():
    night = Bluffing(BLUFF)
    cy = night.player("Cy")
    night.say(night.host, "setTeams", teams=["Red", "Blue"])
    for socket, team in ((night.ann, "Red"), (night.bob, "Red"), (cy, "Blue")):
        night.say(socket, "chooseTeam", team=team)
    night.write((night.ann, "dragon"))
    night.pick(night.bob, "DRAGON")
    night.pick(cy, "DRAGON")
    night.advance(2)
    assert night.points == [50, 0, 0]


async def test_bluffs_that_are_refused():
    night = Bluffing(BLUFF)
    night.advance()
    night.say(night.ann, "answer", text="dragon")
    for text, code in (
        ("einhorn", "true_answer"),
        ("?!", "empty_answer"),
        ("x" * 61, "bad_answer"),
    ):
        assert await night.error_of(night.ann, "answer", text=text) == code
    for number in range(10):
        night.say(night.bob, "answer", text=str(number))
    assert await night.error_of(night.bob, "answer", text="unicorn") == "too_many_bluffs"
    assert list(night.quiz.round.answers.values()) == ["dragon", "9"]
    assert await night.error_of(night.host, "revealAnswers") == "options_not_shown"
    serial = night.quiz.round.serial
    night.advance(2)
    assert await night.error_of(night.bob, "answer", text="A", round=serial) == "round_over"


async def test_no_frame_marks_the_truth_before_the_reveal():
    night = Bluffing(BLUFF, autopilot=True)
    viewer, screen = night.client(), night.client()
    night.say(viewer, "subscribe")
    for socket, view in ((screen, "projector"), (night.bob, "phone"), (night.host, "host")):
        night.say(socket, "subscribe", view=view)

    async def frames():
        await night.run(0.5)
        return json.dumps([each.take() for each in (viewer, screen, night.bob, night.host)])

    night.say(night.host, "configure", paused=True)
    night.advance()
    night.say(night.ann, "answer", text="Dragon")
    night.advance()
    seen = (await frames()).lower()
    assert not any(word in seen for word in ["unicorn", "dragon", "otter"])
    night.advance()
    night.pick(night.bob, "UNICORN")
    night.advance()
    await night.run(5)
    seen = await frames()
    assert "DRAGON" in seen
    assert not any(word in seen for word in ("Unicorn", "Dragon", "Heraldry", '"right"', "authors"))
    assert night.points == [0, 0]
    night.advance()
    assert '"authors": ["Ann"]' in await frames()


async def test_a_crowd_gets_nine_options_and_takes_turns():
    night = Bluffing(*[BLUFF] * 5, limit=500)
    crowd = [night.ann, night.bob, *(night.player(f"P{number}") for number in range(38))]
    shown = Counter()
    for _question in range(5):
        night.write(*((socket, f"Lie {number}") for number, socket in enumerate(crowd)))
        shown.update(night.options)
        lie = next(each for each in night.options if each != "UNICORN")
        for socket in crowd:
            night.pick(socket, lie)
        night.advance(3)
    assert shown == {"UNICORN": 5} | {f"LIE {number}": 1 for number in range(40)}
    assert sorted(night.points)[-6:] == [0] + [500] * 5


async def test_the_host_removes_a_bluff_in_either_phase():
    night = Bluffing(BLUFF)
    cy = night.player("Cy")
    night.advance()
    night.say(night.ann, "answer", text="Rude")
    night.say(night.bob, "answer", text="Ruder")
    night.say(night.host, "removeBluff", text="rude")
    assert await night.error_of(night.ann, "answer", text="Rude 2") == "bluff_removed"
    night.advance(2)
    assert "RUDE" not in night.options
    place = night.options.index("RUDER")
    night.pick(cy, "RUDER")
    assert await night.error_of(night.host, "removeBluff", text="UNICORN") == "unknown_bluff"
    night.say(night.host, "removeBluff", text="RUDER")
    await night.run(0.5)
    state = updates(night.host)[-1]
    assert (state["options"][place], state["answers"]) == ("", [])
    assert await night.error_of(cy, "answer", choices=[place]) == "unknown_option"
    assert "ruder" not in night.saved()[0].lower()


async def test_the_bluff_of_a_removed_or_deleted_player_goes_with_them():
    night = Bluffing(BLUFF)
    night.write((night.ann, "dragon"), (night.bob, "haggis"))
    night.say(night.host, "removeParticipant", userId=night.ann.credentials["userId"])
    assert {"DRAGON", "HAGGIS"} & set(night.options) == {"HAGGIS"}
    night.advance(2)
    in_results = without_deleted_bluffs(night.quiz.round, known=())
    assert ("HAGGIS" in in_results.prepared.options, in_results.bluff_texts) == (False, {})


@pytest.mark.parametrize("steps", range(1, 6))
async def test_a_restart_keeps_the_phase_the_bluffs_and_the_options(steps):
    night = Bluffing(BLUFF)
    night.advance()
    night.say(night.ann, "answer", text="dragon")
    night.advance(steps - 1)
    await night.run()
    again = Bluffing(BLUFF, saved=night.saved())
    assert (again.action, again.options) == (night.action, night.options)
    again.advance(5 - steps)
    assert again.quiz.round.bluff_texts == {night.ann.credentials["userId"]: "dragon"}
    assert not again.quiz.round.hidden


async def test_autopilot_takes_a_late_draft_and_waits_for_the_reveal():
    night = Bluffing(BLUFF, autopilot=True)
    night.advance()
    await night.wait(41)
    night.say(night.ann, "answer", text="dragon", lastCall=True)
    await night.wait(4)
    night.pick(night.ann, "UNICORN")
    night.pick(night.bob, "DRAGON")
    await night.wait(15)
    assert (night.points, night.quiz.finished) == ([150, 0], False)
    await night.wait(3)
    assert night.quiz.finished


async def test_autopilot_waits_for_a_muted_players_pick_but_not_for_their_bluff():
    night = Bluffing(BLUFF, autopilot=True)
    _, bob = night.quiz.participants
    with patch.object(policy, "find_mute", lambda player_id, seat="": seat == bob or None):
        night.advance()
        night.say(night.ann, "answer", text="dragon")
        await night.wait(5)
        night.pick(night.ann, "UNICORN")
        await night.wait(5)
    assert night.quiz.round.is_open
    assert len(night.quiz.round.answers) == 1


def test_a_sheet_gives_the_true_answer_and_decoys():
    rows = "Bluff\tOne?\tStag\tUnicorn\tB\nbluff\tTwo?\t3\t7\t2 | two\nBLUFF\tThree?\t\t\ttrue\n"
    read = questions(f"Type\tQuestion\tA\tB\tAnswer\n{rows}".encode())
    read += questions(b"Type,Question,Answer,Decoy 1,Decoy 2\nbluff,Four?,Emu,Cat,Dog\n")
    assert [(each.type, each.answers, each.options) for each in read] == [
        ("bluff", ["Unicorn"], ["Stag"]),
        ("bluff", ["2", "two"], ["3", "7"]),
        ("bluff", ["true"], []),
        ("bluff", ["Emu"], ["Cat", "Dog"]),
    ]


async def test_plain_clients_play_under_moderation_and_the_results_tell_it(site, boss):
    http, uid = await author(site)
    quiz = await hosted(site, http, uid, [BLUFF])
    host = await quiz.host()
    ann, bob, rude = [await quiz.player(name) for name in ("Ann", "Bob", "Rude")]
    await block_words(boss, "snargle")
    await host.do("advance")
    assert await rude.attempt("answer", text="s.n.a.r.g.l.e") == "blocked_word"
    await rude.do("answer", text="an insult")
    await ann.do("answer", text="<b>Dragon")
    await impose(boss, "mute", room=quiz.id, seat=rude.id)
    await rude.socket.find(destination="buzzar.notice")
    for _step in ("close", "options"):
        await host.do("advance")
    state = await bob.look()
    assert (state["type"], state["inputEnabled"], state["answers"]) == ("Question", True, [])
    assert "AN INSULT" not in state["options"]
    await bob.do("answer", text="ABCDE"[state["options"].index("<B>DRAGON")])
    await rude.do("answer", text="unicorn")
    await host.do("revealAnswers")
    assert points(await host.look()) == {"Ann": 50, "Bob": 0, "Rude": 100}

    evidence = (await boss.get(f"/admin/rooms/server/{quiz.id}/change/")).text
    assert "an insult" in evidence
    columns = ("Player", "Answer", "Points", "Bluff", "Players fooled")
    assert [tuple(row[each] for each in columns) for row in await quiz.table("answers")] == [
        ("Bob", "<B>DRAGON", "0", "", ""),
        ("Rude", "UNICORN", "100", "", ""),
        ("Ann", "", "50", "<b>Dragon", "1"),
    ]
    results = f"/rooms/{quiz.id}/results"
    assert "&lt;B&gt;DRAGON Bluff by Ann 1" in text_of((await http.get(results)).text)
    own = text_of((await http.get(f"{results}?show=answers&player={ann.id}")).text)
    assert "The bluff “&lt;b&gt;Dragon” fooled 1 player." in own
