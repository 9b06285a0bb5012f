"""A quiz as spreadsheets."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Literal

from django.utils import timezone
from django.utils.translation import gettext as _

from buzzar.rules.history import Entry, Result, in_force
from buzzar.rules.round import Mark, Round
from buzzar.screens import milliseconds
from buzzar.storage import State, read_history
from rooms.models import Seat

Table = Literal["rounds", "answers", "points", "ledger"]
Row = Sequence[str | int]

FORMULA_STARTS = tuple("=+-@＝＋－＠")
NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")


def as_csv(rows: Iterator[Row], delimiter: str) -> bytes:
    """With a byte-order mark, without which Excel does not read UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_escape_formula(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _escape_formula(cell: str | int) -> str | int:
    if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) and not NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


class Export:
    """The quiz up to the given state, however far the room has gone on since."""

    def __init__(self, server_id: int, state: str) -> None:
        self.server_id = server_id
        self.quiz = State.read(state).quiz
        rows = Seat.objects.filter(server=server_id).exclude(name="").values_list("pk", "name")
        self.names = defaultdict(lambda: _("Deleted player"), rows)

    def rounds(self) -> Iterator[Row]:
        yield (
            _("Match"),
            _("Round"),
            _("Type"),
            _("Question"),
            _("Opened"),
            _("Players"),
            _("Right"),
        )
        marks = self._marks()
        for past in self._played():
            winners = [
                self.names[user_id]
                for user_id in past.took_part
                if (mark := marks.get((past.serial, user_id))) and mark.right
            ]
            kind = _("Buzzer") if past.type == "Buzz" else _("Written")
            what = (past.match, past.number, kind, past.question, _local(past.opened_at or 0))
            yield *what, len(past.took_part), ", ".join(winners)

    def answers(self) -> Iterator[Row]:
        timing = (_("Place"), _("Gap (ms)"), _("Lag credit (ms)"))
        yield _("Match"), _("Round"), _("Player"), _("Answer"), *timing, _("Mark"), _("Points")
        marks = self._marks()
        for past in self._played():
            given: dict[str, Row] = {who: (text, "", "", "") for who, text in past.answers.items()}
            for place, buzz in enumerate(past.places, 1):
                gap = milliseconds(buzz.at) - milliseconds(past.buzzes[0].at)
                given[buzz.user_id] = ("", place, gap, milliseconds(buzz.credit))
            for user_id, cells in given.items():
                mark = marks.get((past.serial, user_id))
                verdict = (_("right") if mark.right else _("wrong")) if mark else ""
                alias = self.names[user_id]
                yield past.match, past.number, alias, *cells, verdict, mark.points if mark else 0

    def points(self) -> Iterator[Row]:
        team_columns = (_("Team"), _("Team rank"), _("Team points"))
        yield _("Match"), _("Rank"), _("Player"), _("Points"), *team_columns
        past = [r for r in read_history(self.server_id, Result) if r.match < self.quiz.round.match]
        for result in [*past, self.quiz.result()]:
            teams = {team.id: (team.id, team.rank, team.points) for team in result.teams}
            for player in result.players:
                team = teams.get(player.team, ("", "", ""))
                yield result.match, player.rank, self.names[player.id], player.points, *team

    def ledger(self) -> Iterator[Row]:
        yield _("Entry"), _("Match"), _("Round"), _("Time"), _("Player"), _("Points"), _("Reason")
        for entry in self._entries():
            reason = {
                "points": _("by hand"),
                "right": _("right"),
                "wrong": _("wrong"),
                "undo": _("undoes entry %(number)s") % {"number": entry.undoes},
            }[entry.reason]
            where = (entry.number, entry.match, entry.round_number, _local(entry.at))
            for change in entry.changes:
                yield *where, self.names[change.user_id], change.amount, reason

    def _played(self) -> list[Round]:
        current = self.quiz.round
        stored = read_history(self.server_id, Round)
        past = [played for played in stored if played.serial < current.serial]
        return [*past, current] if current.was_played else past

    def _entries(self) -> list[Entry]:
        stored = read_history(self.server_id, Entry)
        return [entry for entry in stored if entry.number <= self.quiz.last_entry]

    def _marks(self) -> dict[tuple[int, str], Mark]:
        """From the ledger, since a mark can be undone after its round is stored."""
        return {
            (entry.round_serial, change.user_id): Mark(
                entry.reason == "right",
                change.amount + (change.former_mark.points if change.former_mark else 0),
            )
            for entry in in_force(self._entries())
            if entry.is_mark
            for change in entry.changes
        }


def _local(at: float) -> str:
    return f"{timezone.localtime(datetime.fromtimestamp(at, UTC)):%Y-%m-%d %H:%M:%S}"
