"""The results page, and what a pack adds to the downloads."""

import io
from random import Random

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from buzzar import storage
from buzzar.downloads.csv_file import csv_chunks
from buzzar.downloads.tables import TABLE_NAMES, Tables
from buzzar.downloads.workbook import write_workbook
from buzzar.results.match import ROWS_PER_READ
from buzzar.rules.controller import QuizController
from buzzar.rules.pack import PackContent, PackRound, Question
from buzzar.rules.pack_player import PackPlayer
from buzzar.rules.quiz import Quiz as QuizState
from buzzar.rules.teams import Team
from buzzar.state import State
from buzzar.views import results
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Seat, Server
from tests.support.accounts import Browser
from tests.support.buzzar import Quiz
from tests.support.people import Person
from tests.support.quiz_nights import host_quiz, table_rows, text_of

CHOICE = Question(text="Capital?", options=["Sydney", "Canberra"], right=[1])
TEXT = Question(type="text", text="Island?", answers=["Iceland", "Ísland"], points=2)
NUMBER = Question(type="number", text="Pi?", answers=["3.14"], tolerance="0.1", points=3)
TRUTH = Question(type="true_false", text="Flat?", answers=["false"])
ORDER = Question(type="order", text="Sort", options=["One", "Two"])
BUZZER = Question(type="buzzer", text="88 keys?", answers=["Piano"], points=5)
POLL = Question(type="poll", text="Fun?", options=["Yes", "No"])


class Played:
    """A stored quiz that the test plays by its rules. The page gets its state without a room."""

    def __init__(self, monkeypatch, rounds, autopilot):
        self.owner = Browser().named("Host")
        self.server = Server(game=built_in_game("buzzar"), name="Quiz", owner=self.owner.player)
        open_room(self.server, "127.0.0.1")
        self.quiz = QuizState()
        self.controller = QuizController(self.quiz, [])
        pack = PackContent(rounds=[PackRound("", name, each) for name, each in rounds.items()])
        self.player = PackPlayer(self.controller, pack, autopilot, Random(1))
        for name in ("Ann", "Ben", "Cat"):
            Seat.objects.create(id=name.lower(), server=self.server, name=name)
            self.quiz.add(name.lower())
        monkeypatch.setattr(results, "ask", lambda server, method: State(self.quiz).text())

    def ask(self, reveals=True, **answers):
        while not self.quiz.round.is_open:
            self.player.advance(100)
        current = self.quiz.round
        for seconds, (user_id, text) in enumerate(answers.items(), 1):
            if current.type == "Buzz":
                current.buzz(user_id, 100 + seconds, 0)
                current.settle(200)
            else:
                stored = current.prepared.read_answer(text, None, ".")
                current.answer(user_id, stored, 100 + seconds)
        if reveals:
            self.controller.reveal(110)

    def page(self, **query):
        storage.write_history(self.server.pk, self.controller.drain())
        return self.owner.get(f"/rooms/{self.server.pk}/results", query).text

    def tables(self):
        storage.write_history(self.server.pk, self.controller.drain())
        return [Tables(self.server.pk, self.quiz).get(name) for name in TABLE_NAMES]

    def everything(self):
        pages = [self.page(show=part, player="ben") for part in results.PARTS]
        return str([*pages, *(list(table.rows) for table in self.tables())])


@pytest.fixture
def play(db, monkeypatch):
    return lambda autopilot=False, **rounds: Played(monkeypatch, rounds, autopilot)


@pytest.fixture
def night(play):
    night = play(Places=[CHOICE, TEXT], Mixed=[NUMBER, TRUTH, ORDER, BUZZER, POLL])
    night.quiz.set_teams([Team("Red"), Team("Blue")])
    for user_id, team in (("ann", "Red"), ("ben", "Red"), ("cat", "Blue")):
        night.quiz.assign(user_id, team)
    night.ask(ann="B", ben="B", cat="B")
    night.ask(ann="iceland", ben="Malta", cat="malta!")
    night.ask(ann="3.2", ben="-1000.5")
    night.ask(ann="true", ben="true")
    night.ask(ann="One, Two", ben="One, Two", cat="Two, One")
    night.ask(cat="", ben="")
    night.controller.mark_at_stake("cat", False, 111)
    night.controller.mark_at_stake("ben", True, 112)
    night.ask(ann="Yes", ben="Yes", cat="No")
    night.controller.award("cat", 10, 113)
    return night


def test_the_page_shows_how_each_question_did(night):
    text = text_of(night.page())
    assert "Hardest 4. Flat? 0% right 2. Island? 33% right 3. Pi? 33% right Easiest" in text
    assert "Easiest 1. Capital? 100% right 5. Sort 67% right Places" in text
    assert "3 of 3 answered: 3 right, 0 wrong Sydney 0 Canberra ✓ right 3" in text
    assert "Right answer: Iceland / Ísland Commonest wrong answers Malta 2 Mixed" in text
    assert "Right answer: 3.14 ± 0.1 Commonest wrong answers -1000.5 1" in text
    assert "Right answer: One → Two Commonest wrong answers Two → One 1" in text
    assert "Right answer: Piano Won by Ben" in text
    assert "7. Fun? Poll 3 of 3 answered Yes 2 No 1" in text


def test_the_page_shows_how_each_player_and_team_did(night):
    page = night.page(show="players")
    # Rank, name, points, the two rounds, other points, right and wrong.
    assert [" ".join(row) for row in table_rows(page, "players")] == [
        "1 Cat Blue 11 1 0 10 1 3",
        "2 Ann Red 7 3 4 0 4 1",
        "2 Ben Red 7 1 6 0 3 3",
    ]
    assert " ".join(table_rows(page, "teams")[0]) == "1 Red 14 4 10 0 7 4"
    marks = [" ".join(row) for row in table_rows(night.page(show="grid"), "marks")]
    assert (marks[0], marks[2]) == ("Red 2/2 1/2 1/2 0/2 2/2 1/1 ○", "Cat ✓ ✗ – – ✗ ✗ ○")
    answers = text_of(night.page(show="answers", team="Red"))
    assert "Ann: iceland 1.0 s ✓ right +2 Ben: Malta 2.0 s ✗ wrong" in answers


def test_each_match_has_its_own_results_and_an_undo_shows_at_once(night):
    night.controller.finish(120)
    night.controller.rematch()
    assert "7 questions" in night.page()
    night.ask(ann="A", ben="B")
    night.ask(reveals=False)
    assert "2 questions · 3 players Not finished" in text_of(night.page())
    assert table_rows(night.page(show="players"), "players")[0][1:] == ["Ben Red", *"1110"]
    night.controller.undo(None, 130)
    assert {row[-2] for row in table_rows(night.page(show="players"), "players")} == {"0"}
    assert table_rows(night.page(show="players", match=1), "players")[0][2] == "11"
    assert "7 questions" in night.page(match=1)


def test_a_removed_player_is_in_no_figure_and_a_deleted_ones_answers_are_not_shown(night):
    night.quiz.remove("cat")
    assert "2 of 2 answered: 1 right, 1 wrong" in text_of(night.page())
    Seat.objects.filter(pk="ben").update(name="")
    assert "malta" not in night.page().lower() + night.page(show="answers", player="ben").lower()


def test_the_workbook_names_rounds_and_types_and_has_numbers_as_numbers(night):
    write_workbook(night.tables(), file := io.BytesIO())
    book = openpyxl.load_workbook(file)
    assert [row[7:11] for row in book["Rounds"].values] == [
        ("Pack round", "Question type", "Right answer", "Tolerance"),
        ("Places", "Multiple choice", "Canberra", None),
        ("Places", "Typed answer", "Iceland / Ísland", None),
        ("Mixed", "Number", 3.14, 0.1),
        ("Mixed", "True or false", "False", None),
        ("Mixed", "Put in order", "One → Two", None),
        ("Mixed", "Buzzer", "Piano", None),
        ("Mixed", "Poll", None, None),
    ]
    bens = {row[1]: (row[3], row[-3]) for row in book["Answers"].values if row[2] == "Ben"}
    assert (bens[1], bens[3], bens[6]) == (("Canberra", 2000), (-1000.5, 2000), (None, 2000))
    for delimiter, cell in ((",", ",-1000.5,"), (";", ';"-1000,5";')):
        assert cell in b"".join(csv_chunks(night.tables()[2], delimiter)).decode()


def test_on_autopilot_nothing_shows_before_its_reveal_not_even_by_skipping(play):
    later = Question(type="text", text="Later?", answers=["Never"])
    night = play(autopilot=True, Places=[TEXT, BUZZER, later])
    night.ask(reveals=False, ben="Malta")
    for step in (lambda now: None, night.player.advance, night.player.skip):
        step(105)
        shown = night.everything()
        assert "Island?" in shown
        assert [word for word in ("Iceland", "Malta", "Piano", "Later?") if word in shown] == []
    night.ask(ben="Organ")
    shown = night.everything()
    assert ("Piano" in shown, "Organ" in shown, "Iceland" in shown) == (True, True, False)


def test_a_later_page_reads_only_its_own_rounds(play):
    night = play(Places=[CHOICE] * 200)
    for _ in range(200):
        night.ask(ann="B")
    night.page()
    with CaptureQueriesContext(connection) as queries:
        assert night.page(page=3).count("Capital?") == results.QUESTIONS_PER_PAGE
        assert table_rows(night.page(show="players"), "players")[0][2] == "200"
    reads = [query for query in queries if '"buzzar_quizevent"."data"' in query["sql"]]
    assert len(reads) == results.QUESTIONS_PER_PAGE / ROWS_PER_READ


async def test_only_the_creator_and_the_holder_of_a_host_key_see_the_results(site, alice, bob):
    quiz, host = await host_quiz(alice, visibility="public")
    url, ann = f"{quiz.url}results", await quiz.player("Ann")
    await host.do("nextRound", questionType="Question")
    await ann.do("answer", text="Oslo")
    assert "Commonest answers Oslo 1" in text_of((await alice.get(url)).text)
    assert (await bob.get(url)).status_code == 403
    assert (await bob.post(url, secret=ann.credentials["userKey"])).status_code == 403
    other = await Quiz.create(site)
    assert (await bob.post(url, secret=f"{other.code}.{other.key}")).status_code == 403

    opened = await bob.post(url, secret=f"{site.url}/buzzar/host#{quiz.code}.{quiz.key}")
    assert opened.headers["Location"] == url
    assert "Oslo" in (await bob.get(url)).text
    assert (await Person(site).get(url)).status_code == 403
    await alice.ask(f"{quiz.url}quiz/host-key", alone="true")
    assert (await bob.get(url)).status_code == 403
