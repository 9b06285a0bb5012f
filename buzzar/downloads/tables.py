"""A quiz's results as tables of typed cells. Rows are read from the database as they are used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Literal, get_args

from django.utils import timezone
from django.utils.translation import gettext as _

from buzzar.results import wording
from buzzar.results.secrecy import for_host, without_deleted_bluffs
from buzzar.rules.history import Entry, Result
from buzzar.rules.quiz import Quiz
from buzzar.rules.round import Round
from buzzar.screens import milliseconds
from buzzar.storage import iterate_history
from rooms.models import Seat

TableName = Literal["points", "rounds", "answers", "ledger"]
TABLE_NAMES: tuple[TableName, ...] = get_args(TableName)

# A spreadsheet would round a number with more.
MAX_DIGITS = 15

# A time is in the request's time zone.
Cell = str | int | Decimal | datetime | None
Row = Sequence[Cell]


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: Iterator[Row]


class Tables:
    """The tables of a quiz up to the given state, however far its room has gone on since."""

    def __init__(self, server_id: int, quiz: Quiz) -> None:
        self._server_id = server_id
        self._quiz = quiz
        seats = Seat.objects.filter(server=server_id).exclude(name="")
        self._names = dict(seats.values_list("pk", "name"))
        self._deleted = _("Deleted player")

    def get(self, name: TableName) -> Table:
        match, round_, player, points = _("Match"), _("Round"), _("Player"), _("Points")
        player_id, of_pack = _("Player id"), (_("Pack round"), _("Question type"))
        if name == "points":
            team = (_("Team"), _("Team rank"), _("Team points"))
            columns = [match, _("Rank"), player, points, *team, player_id]
            return Table(points, columns, self._points())
        if name == "rounds":
            columns = [match, round_, _("Type"), _("Question"), _("Opened"), _("Players")]
            columns += [_("Right"), *of_pack, _("Right answer"), _("Tolerance"), _("Skipped")]
            return Table(_("Rounds"), columns, self._rounds())
        if name == "answers":
            buzz = (_("Place"), _("Gap (ms)"), _("Lag credit (ms)"))
            columns = [match, round_, player, _("Answer"), *buzz, _("Mark"), points, player_id]
            columns += [*of_pack, _("Time (ms)"), _("Bluff"), _("Players fooled")]
            return Table(_("Answers"), columns, self._answers())
        columns = [_("Entry"), match, round_, _("Time"), player, points, _("Reason"), player_id]
        return Table(_("Ledger"), columns, self._ledger())

    def _points(self) -> Iterator[Row]:
        for result in self._results():
            teams = {team.id: (team.id, team.rank, team.points) for team in result.teams}
            for each in result.players:
                team = teams.get(each.team, (None, None, None))
                yield result.match, each.rank, self._name(each.id), each.points, *team, each.id

    def _rounds(self) -> Iterator[Row]:
        for played in self._played():
            right = [
                self._name(user_id)
                for user_id in played.took_part
                if (mark := played.marks.get(user_id)) and mark.right
            ]
            kind = _("Buzzer") if played.type == "Buzz" else _("Written")
            what = (kind, played.question, _local(played.opened_at or 0))
            who = (len(played.took_part), ", ".join(right))
            skipped = _("yes") if played.is_skipped and not played.marks else None
            of_pack = (*_section_and_type(played), *_solution(played), skipped)
            yield played.match, played.number, *what, *who, *of_pack

    def _answers(self) -> Iterator[Row]:
        verdicts = {True: _("right"), False: _("wrong")}
        for played in self._played():
            of_pack, times = _section_and_type(played), dict(played.answer_times)
            texts = {text: _answer(played, text) for text in set(played.answers.values())}
            given: dict[str, Row] = {
                # What a deleted player wrote could still tell who they are.
                user_id: (texts[text] if user_id in self._names else None, None, None, None)
                for user_id, text in played.answers.items()
            }
            for place, buzz in enumerate(played.places, 1):
                gap = milliseconds(buzz.at) - milliseconds(played.buzzes[0].at)
                given[buzz.user_id] = (None, place, gap, milliseconds(buzz.credit))
                times[buzz.user_id] = milliseconds(buzz.at) - milliseconds(played.opened_at or 0)
            given |= {each: (None,) * 4 for each in played.bluff_texts if each not in given}
            fooled = wording.fooled_counts(played)
            for user_id, cells in given.items():
                mark = played.marks.get(user_id)
                marked = (verdicts[mark.right], mark.points) if mark else (None, 0)
                who = (played.match, played.number, self._name(user_id))
                bluff = (played.bluff_texts.get(user_id), fooled.get(user_id))
                yield *who, *cells, *marked, user_id, *of_pack, times.get(user_id), *bluff

    def _ledger(self) -> Iterator[Row]:
        reasons = {"points": _("by hand"), "right": _("right"), "wrong": _("wrong")}
        reasons["automatic"] = _("marked automatically")
        undo = _("undoes entry %(number)s")
        for entry in iterate_history(self._server_id, Entry, self._quiz.last_entry + 1):
            reason = undo % {"number": entry.undoes} if entry.undoes else reasons[entry.reason]
            where = (entry.number, entry.match, entry.round_number, _local(entry.at))
            for change in entry.changes:
                yield *where, self._name(change.user_id), change.amount, reason, change.user_id
            if not entry.changes:
                yield *where, None, 0, reason, None

    def _results(self) -> Iterator[Result]:
        yield from iterate_history(self._server_id, Result, self._quiz.round.match)
        yield self._quiz.result()

    def _played(self) -> Iterator[Round]:
        current = self._quiz.round
        for played in iterate_history(self._server_id, Round, current.serial):
            yield for_host(self._quiz, without_deleted_bluffs(played, self._names))
        if current.was_played:
            yield for_host(self._quiz, current)

    def _name(self, user_id: str) -> str:
        return self._names.get(user_id, self._deleted)


def _section_and_type(played: Round) -> Row:
    return played.prepared.section if played.prepared else None, wording.type_name(played)


def _solution(played: Round) -> Row:
    prepared, answer = played.prepared, wording.right_answer(played)
    if not (prepared and prepared.kind == "number" and answer):
        return answer, None
    return _number(answer), _("closest") if prepared.closest else _number(prepared.tolerance or "0")


def _answer(played: Round, text: str) -> Cell:
    is_number = text and played.prepared and played.prepared.kind == "number"
    return _number(text) if is_number else wording.answer_text(played, text)


def _number(text: str) -> Cell:
    return Decimal(text) if sum(map(str.isdigit, text)) <= MAX_DIGITS else text


def _local(at: float) -> datetime:
    return timezone.make_naive(datetime.fromtimestamp(int(at), UTC))
