"""What a host can download, and the quota on what a quiz stores for it."""

import csv
import io
import os
import sys
from datetime import datetime
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import openpyxl
import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bench.harness.timing import wait_until
from buzzar import storage
from buzzar.downloads import streaming, workbook
from buzzar.downloads.csv_file import csv_chunks
from buzzar.downloads.tables import Table, Tables
from buzzar.models import QuizEvent
from buzzar.rules.controller import QuizController
from buzzar.rules.quiz import Quiz as QuizState
from buzzar.rules.round import Mark
from buzzar.state import ROW_BYTES, State
from rooms.exceptions import RefusalError
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Server
from tests.support.buzzar import Quiz, StagedQuiz, points


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


async def sheets(quiz):
    response = await quiz.export(None, format="xlsx")
    assert response.status_code == 200, response.text
    return openpyxl.load_workbook(io.BytesIO(response.content))


# The tables


async def test_after_a_rematch_the_points_are_as_the_podium_showed_them(site):
    quiz = await Quiz.create(site)
    host = await quiz.host()
    ann, ben, cat = [await quiz.player(name) for name in ("Ann", "Ben", "Cat")]
    for player, amount in ((ann, 9), (ben, 5), (cat, 1)):
        await host.do("addPoints", userId=player.id, points=amount)
    await host.do("finish")
    await host.do("removeParticipant", userId=ann.id)
    await host.do("renameParticipant", userId=ben.id, alias="Benno")
    await quiz.join("Latecomer")
    screen = await quiz.viewer("projector")
    podium = columns(screen.state["standings"]["players"], "rank", "name", "points")
    assert podium == [(1, "Benno", 5), (2, "Cat", 1)]
    await host.do("rematch")
    await host.do("removeParticipant", userId=cat.id)
    first = [row for row in await quiz.table("points") if row["Match"] == "1"]
    assert [(int(row["Rank"]), row["Player"], int(row["Points"])) for row in first] == podium


async def test_the_tables_tell_two_players_of_one_name_apart_by_their_id(site):
    quiz = await Quiz.create(site)
    host, first = await quiz.host(), await quiz.player("Ann")
    await host.do("addPoints", userId=first.id, points=3)
    await host.do("removeParticipant", userId=first.id)
    second = await quiz.player("Ann")
    await host.do("nextRound", questionType="Question")
    await second.do("answer", text="Oslo")
    await host.do("addPoints", userId=second.id, points=1)
    for name, ids in (("ledger", [first, second]), ("answers", [second]), ("points", [second])):
        rows = columns(await quiz.table(name), "Player", "Player id")
        assert rows == [("Ann", player.id) for player in ids]


async def test_an_undo_is_in_the_ledger_although_its_player_has_been_removed(site):
    quiz = await Quiz.create(site)
    host, ann = await quiz.host(), await quiz.player("Ann")
    await host.do("addPoints", userId=ann.id, points=3)
    await host.do("removeParticipant", userId=ann.id)
    await host.do("undo")
    assert columns(await quiz.table("ledger"), "Player", "Points", "Reason") == [
        ("Ann", "3", "by hand"),
        ("Ann", "-3", "undoes entry 1"),
    ]


async def test_a_mark_that_is_undone_in_a_later_round_gives_way_to_the_one_before_it(site):
    quiz = await Quiz.create(site)
    host, ann = await quiz.host(), await quiz.player("Ann")
    await host.do("nextRound", questionType="Question")
    await ann.do("answer", text="Oslo")
    await host.do("disableUserInput")
    await host.do("mark", userId=ann.id, right=True, points=2)
    await host.do("mark", userId=ann.id, right=False, points=-1)
    await host.do("nextRound", questionType="Buzz", open=False)
    for mark, right in ((("right", "2"), "Ann"), (("", "0"), "")):
        await host.do("undo")
        assert columns(await quiz.table("answers"), "Mark", "Points") == [mark]
        assert columns(await quiz.table("rounds"), "Right") == [(right,)]


async def test_somebody_who_deleted_their_data_is_in_no_download(site, bob):
    quiz = await Quiz.create(site, listed=True)
    seat = (await bob.ask(f"/rooms/{quiz.id}/quiz/seat", alias="Roberta")).json()
    host, phone = await quiz.host(), await quiz.caller(seat)
    await host.do("nextRound", questionType="Question")
    await phone.do("answer", text="Roberta knows")
    await host.do("disableUserInput")
    await host.do("mark", userId=phone.id, right=True)
    await host.do("finish")
    await host.do("rematch")
    await bob.post("/me/delete")
    await host.sees(lambda state: state["participants"] == [])
    for sheet in await sheets(quiz):
        text = str(list(sheet.values))
        assert "Deleted player" in text
        assert "Roberta" not in text


# The formats


@pytest.mark.two_workers
async def test_the_workbook_has_a_sheet_for_each_table_and_keeps_text_as_text(site):
    quiz = await Quiz.create(site)
    host = await quiz.host()
    await host.do("nextRound", questionType="Question", question="=2+2")
    answers = ["x;=1+1;", "007", "3/4", "=1+1", "{=1+1}", "https://example.com", "<r>&</r>", "5"]
    for number, text in enumerate(answers):
        player = await quiz.player(f"={number}")
        await player.do("answer", text=text)
    await host.do("addPoints", userId=player.id, points=-4)
    book = await sheets(quiz)
    assert book.sheetnames == ["Points", "Rounds", "Answers", "Ledger"]
    assert [cell.value for cell in book["Answers"]["D"]] == ["Answer", *answers]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {(t, None) for t in "snd"}
    entry, match, round_number, at, *rest = list(book["Ledger"].values)[1]
    assert (entry, match, round_number, *rest) == (1, 1, 1, "=7", -4, "by hand", player.id)
    assert at == datetime.fromisoformat((await quiz.table("ledger"))[0]["Time"])


def read_back(texts, written_with, read_with):
    table = Table("", ["Round", "Answer", "Points"], iter((1, text, -1) for text in texts))
    content = b"".join(csv_chunks(table, written_with)).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(content), delimiter=read_with))[1:]


@pytest.mark.parametrize("written_with", ",;")
@pytest.mark.parametrize("read_with", ",;")
def test_no_cell_of_a_csv_file_is_a_formula_under_either_separator(written_with, read_with):
    texts = ["x;=1+1;", "x,=1+1,", 'x;"=1+1"', 'x",@A1,"', "; +A1", ",-A1;＝1", "=1", "-1+1"]
    cells = [cell for row in read_back(texts, written_with, read_with) for cell in row]
    starts = {cell.lstrip('" ')[:1] for cell in cells if cell != "-1"}
    assert starts.isdisjoint("=+-@＝")


@pytest.mark.parametrize(("delimiter", "decimal", "other"), [",.,", ";,."])
def test_csv_guards_only_text_that_would_become_another_number_or_a_date(delimiter, decimal, other):
    altered = ["007", "3/4", "1-2", "12:30", "1e5", "50%", "(5)", "1" * 16, f"1{other}5"]
    kept = ["1969", "-5", "0", f"1{decimal}5", "Apollo 11", "a-ha", "Ann, Ben", "e", "..."]
    rows = read_back(altered + kept, delimiter, delimiter)
    assert [row[1] for row in rows] == [f"'{text}" for text in altered] + kept


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
async def test_a_downloaded_workbooks_temporary_file_is_closed(site):
    def unnamed_files():
        descriptors = Path(f"/proc/{site.process.pid}/fd").iterdir()
        return sum(os.path.realpath(each).endswith("(deleted)") for each in descriptors)

    quiz, before = await Quiz.create(site), unnamed_files()
    for _ in range(3):
        await quiz.export(None, format="xlsx")
    assert await wait_until(lambda: unnamed_files() <= before, 10)


async def test_a_csv_file_needs_a_table(site):
    response = await (await Quiz.create(site)).export(None)
    assert (response.status_code, response.json()["code"]) == (400, "bad_request")
    assert "table" in response.json()["message"]


# What a download costs


def quiz_with_a_buzz():
    server = Server(game=built_in_game("buzzar"), name="Quiz", limit=500)
    open_room(server, "127.0.0.1")
    controller = QuizController(quiz := QuizState(), [])
    quiz.add("ann")
    controller.enable_input(1)
    quiz.round.buzz("ann", 2, 0)
    quiz.round.settle(3)
    return server, quiz, controller


@pytest.mark.django_db
def test_a_table_reads_only_its_own_records_and_only_as_far_as_it_has_been_sent():
    server, quiz, controller = quiz_with_a_buzz()
    for flip in range(2000):
        controller.mark("ann", Mark(flip % 2 == 1, 1), 4)
    controller.next_round("Buzz")
    storage.write_history(server.pk, controller.drain())
    tables = Tables(server.pk, quiz)

    with CaptureQueriesContext(connection) as queries:
        assert len(list(tables.get("rounds").rows)) == 1
    assert all("'round'" in query["sql"] for query in queries)
    chunks = csv_chunks(tables.get("ledger"), ",")
    with CaptureQueriesContext(connection) as queries:
        start = next(chunks) + next(chunks)
    rows_read = len(queries) * storage.ROWS_PER_READ[storage.Entry]
    assert start.count(b"\n") <= rows_read + 1 < 2000
    assert (start + b"".join(chunks)).count(b"\n") == 2001


def test_a_workbook_that_would_be_too_large_is_refused_and_leaves_no_file(monkeypatch, tmp_path):
    monkeypatch.setattr(workbook, "MAX_TEXT_BYTES", 100)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    endless = Table("Answers", ["Answer"], iter(lambda: ["Oslo"], None))
    with pytest.raises(RefusalError, match="Download the CSV files"):
        workbook.write_workbook([endless], io.BytesIO())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.django_db(transaction=True)
async def test_an_address_that_keeps_downloads_open_is_refused_more_and_others_are_not():
    streams = [
        streaming.Stream(iter([b"a", b"b"]), "192.0.2.1")
        for _ in range(streaming.MAX_OPEN_PER_ADDRESS)
    ]
    assert {await anext(stream) for stream in streams} == {b"a"}
    streaming.Stream.check_limit("192.0.2.2")
    with pytest.raises(RefusalError, match="Too many downloads"):
        streaming.Stream.check_limit("192.0.2.1")
    for stream in streams:
        stream.close()
    streaming.Stream.check_limit("192.0.2.1")


# The quota


async def test_a_quiz_at_its_quota_refuses_more_also_after_a_restart_and_loses_nothing(start_site):
    site = await start_site(quiz_history_bytes=3000)
    quiz = await Quiz.create(site)
    host, ann = await quiz.host(), await quiz.player("Ann")
    await host.do("nextRound", questionType="Question")
    await ann.do("answer", text="Oslo")
    refusals = [await host.attempt("addPoints", userId=ann.id, points=1) for _ in range(20)]
    given = refusals.count(None)
    assert refusals == [None] * given + ["history_full"] * (20 - given)
    sizes = [len(data) + ROW_BYTES for (data,) in site.query("SELECT data FROM buzzar_quizevent")]
    assert sum(sizes[:-1]) < 3000 <= sum(sizes)
    await site.kill()
    await site.start()

    host = await quiz.host()
    assert await host.attempt("increaseParticipantPoints", userId=ann.id) == "history_full"
    await host.do("disableUserInput")
    assert await host.attempt("mark", userId=ann.id, right=True) == "history_full"
    assert await host.attempt("nextRound", questionType="Buzz") == "history_full"
    await host.do("undo")
    await host.do("finish")
    assert await host.attempt("rematch") == "history_full"
    assert points(await host.look()) == {"Ann": given - 1}
    assert columns(await quiz.table("answers"), "Answer") == [("Oslo",)]
    assert (await sheets(quiz))["Ledger"].max_row == 1 + given + 1


async def test_finishing_and_going_back_uses_none_of_the_quota():
    quiz = StagedQuiz()
    quiz.player("Ann")
    for command in ("finish", "resume", "finish"):
        quiz.say(quiz.host, command)
    assert (quiz.room.quiz.finished, quiz.room.state.history_bytes) == (True, 0)


@pytest.mark.django_db
def test_an_upgraded_quiz_has_its_history_counted_its_undo_applied_and_can_be_rematched():
    server, quiz, controller = quiz_with_a_buzz()
    controller.mark("ann", Mark(True, 1), 4)
    controller.next_round("Buzz")
    controller.undo(None, 5)
    controller.finish(6)
    # As it was stored before: the round keeps the mark, and the finish has written the result.
    with patch.object(storage, "_undo_stored_marks"):
        storage.write_history(server.pk, [*controller.drain(), quiz.result()])
    Server.objects.update(state=State(quiz).text(), state_version=2)

    import_module("buzzar.migrations.0004_history_bytes").forwards(apps, None)
    sizes = [len(event.data) + ROW_BYTES for event in QuizEvent.objects.all()]
    assert (len(sizes), sum(sizes)) == (3, State.read(Server.objects.get().state).history_bytes)
    controller.rematch()
    storage.write_history(server.pk, controller.drain())
    tables = Tables(server.pk, quiz)
    assert [row[6] for row in tables.get("rounds").rows] == [""]
    assert [row[0] for row in tables.get("points").rows] == [1, 2]
