"""What each kind of viewer is shown. Hidden answers are held back here, and nowhere else.

Keys cannot leak, since a `Quiz` holds none.
"""

from __future__ import annotations

from collections import Counter
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import Raw

from buzzar.bluff_screens import own_bluff
from buzzar.protocol import encoded
from buzzar.rules.history import Entry, Result, Standing, in_force
from buzzar.validators import answer_length

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

# A page's view, in parts. Only those that changed are sent.
Parts = dict[str, Raw]
Json = dict[str, Any]

PHONE_ROWS = 5
PODIUM_STEPS = 3
PHONE_PODIUM_NAMES = 24
PHONE_ANSWER_LENGTH = 80
PROJECTOR_ROWS = 48
NAMES_PER_GROUP = 4


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def timestamp(at: float) -> str:
    moment = datetime.fromtimestamp(milliseconds(at) / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Screens:
    """The views of a quiz at one moment. Each is built on first use, and only once."""

    def __init__(self, room: BuzzarRoom) -> None:
        self.config = room.config
        self.members = room.members
        self.quiz = room.quiz
        self.round = room.quiz.round
        self.ledger = room.controller.ledger
        self.connected = room.connected
        self.pack = room.pack_screens
        self.autopilot = room.autopilot

    @property
    def _host_reads_answers(self) -> bool:
        return not (self.round.hidden and self.pack and self.pack.hides_from_host)

    # For plain clients

    def update(self, *, for_host: bool) -> Json:
        readable = (for_host and self._host_reads_answers) or not self.round.hidden
        return {
            "gameCode": self.config.code,
            "type": self.round.type,
            "hideAnswers": self.round.hidden,
            "inputEnabled": self.round.is_open,
            "participants": [
                {**player, "isConnected": player["id"] in self.connected}
                for player in self._players
            ],
            "buzzes": [
                {
                    "user": self._user(buzz.user_id),
                    "buzzedAt": timestamp(buzz.at),
                    "offsetMilliseconds": self._gap(buzz.at),
                }
                for buzz in self.round.places
            ],
            "answers": [
                {"user": self._user(user_id), "text": self.round.describe(text) if readable else ""}
                for user_id, text in self.round.answers.items()
            ],
            "title": self.config.name,
            "description": self.config.description,
            "round": self.round.serial,
            "question": self.round.question,
            "options": self.round.prepared.options if self.round.prepared else [],
            "locked": self.config.locked,
            "finished": self.quiz.finished,
            "teams": self._teams,
            **self._stakes,
        }

    # For our pages

    @cached_property
    def host(self) -> Parts:
        standing = {entry.number for entry in in_force(self.ledger)}
        return self._shared | _parts(
            guide=self.pack and self.pack.guide(self._name),
            outline=self.pack.outline() if self.pack else [],
            stakes=self._stakes,
            players=self._players,
            standings=self._standings(None),
            buzzes=self._buzzes,
            answers=self._groups if self._host_reads_answers else [],
            answered=len(self.round.answers),
            ledger=[self._ledger_line(entry, entry.number in standing) for entry in self.ledger],
        )

    @cached_property
    def projector(self) -> Parts:
        everybody = list(self.quiz.participants)
        shows_all = self.quiz.finished or self.quiz.slide == "scores"
        return self._shared | _parts(
            standings=self._standings(None if shows_all else PROJECTOR_ROWS),
            audio=self.pack.audio() if self.pack else "",
            hasClips=self.pack is not None and self.pack.has_clips,
            newest=[self._name(user_id) for user_id in everybody[-PROJECTOR_ROWS:]],
            counts={
                "players": len(everybody),
                "ranked": len(self._result.players),
                "buzzes": self.round.placed,
                "answers": len(self.round.answers),
            },
            buzzes=self._buzzes[: len(self.round.marks) + PHONE_ROWS * 2],
            answers=self._revealed,
        )

    def phone(self, user_id: str) -> Parts:
        """Small, and the same size however many play."""
        participant = self.quiz.participants[user_id]
        place = self._place_of.get(user_id)
        team = self._team_standing.get(self.quiz.team_name(participant))
        answer, prepared = self.round.answers.get(user_id), self.round.prepared
        you = {
            "alias": self._name(user_id),
            "tags": participant.tags,
            "heckled": participant.heckled,
            "points": participant.points,
            "rank": self._rank_of.get(user_id),
            "team": team and {"name": team.id, "points": team.points, "rank": team.rank},
            "buzzed": user_id in self._buzzers,
            "place": place and {"number": place["place"], "gap": place["gap"]},
            "answer": answer and self.round.describe(answer),
            "choices": prepared.choices(answer or "") if prepared else [],
            "mark": self.round.marks.get(user_id),
            "bluff": own_bluff(self.round, user_id),
        }
        return self._every_phone | _parts(you=you)

    @cached_property
    def _every_phone(self) -> Parts:
        answers = [
            {"text": _shortened(group["text"]), "count": group["count"], "mark": group["mark"]}
            for group in self._revealed[:PHONE_ROWS]
        ]
        return self._shared | _parts(
            answerLength=answer_length(self.round),
            headcount=len(self._result.players),
            standings=self._phone_standings(),
            answers=answers,
        )

    @cached_property
    def _shared(self) -> Parts:
        current, turn = self.round, self.round.turn
        return _parts(
            quiz={
                "title": self.config.name,
                "locked": self.config.locked,
                "finished": self.quiz.finished,
                "creditLag": self.quiz.credits_lag,
                "slide": self.quiz.slide,
            },
            teams=self._teams,
            pack=self._pack,
            prepared=self.pack and self.pack.question(),
            solution=self.pack and self.pack.revealed_solution(self._name),
            round={
                "serial": current.serial,
                "number": current.number,
                "type": current.type,
                "question": current.question,
                "seconds": current.seconds,
                "open": current.is_open,
                "played": current.was_played,
                "hidden": current.hidden,
                "skipped": current.is_skipped,
                "deadline": current.deadline and milliseconds(current.deadline),
                "opensAt": milliseconds(current.opens_at) or None,
            },
            turn=turn and self._user(turn.user_id) | {"won": turn.user_id in current.marks},
        )

    # Their pieces

    @property
    def _pack(self) -> Json | None:
        if not (self.pack and self.autopilot):
            return None
        due = self.autopilot.due and milliseconds(self.autopilot.due)
        return self.pack.summary() | {"due": due, "hasHost": self.autopilot.has_host}

    @property
    def _teams(self) -> list[Json]:
        return [{"id": team_id, "name": name} for team_id, name in self.quiz.teams.items()]

    @property
    def _stakes(self) -> Json:
        return {"rightPoints": self.quiz.right_points, "wrongPoints": self.quiz.wrong_points}

    @cached_property
    def _players(self) -> list[Json]:
        return [
            {
                "id": p.id,
                "alias": self._name(p.id),
                "points": p.points,
                "tags": p.tags,
                "team": self.quiz.team_name(p),
            }
            for p in self.quiz.participants.values()
        ]

    @cached_property
    def _buzzes(self) -> list[Json]:
        places = self.round.places
        return [
            {
                **self._user(buzz.user_id),
                "place": index + 1,
                "gap": self._gap(buzz.at),
                "credit": milliseconds(buzz.credit),
                "close": index > 0 and buzz.is_close_to(places[index - 1]),
                "mark": self.round.marks.get(buzz.user_id),
            }
            for index, buzz in enumerate(places)
        ]

    @cached_property
    def _groups(self) -> list[Json]:
        """With their texts, hidden or not: for the host alone."""
        groups = []
        for ids in self.round.equal_answers():
            marks = {self.round.marks.get(user_id) for user_id in ids}
            # With a speed bonus, equal answers have different points.
            verdicts = {mark and mark.right for mark in marks}
            mark = max(marks, key=lambda each: each.points if each else 0)
            mark = mark if len(verdicts) == 1 else None
            text = self.round.describe(self.round.answers[ids[0]])
            groups.append({"text": text, "ids": ids, "mark": mark})
        return groups

    @cached_property
    def _revealed(self) -> list[Json]:
        if self.round.hidden:
            return []
        groups = [
            {
                "text": group["text"],
                "count": len(group["ids"]),
                "names": [self._name(each) for each in group["ids"][:NAMES_PER_GROUP]],
                "mark": group["mark"],
            }
            for group in self._groups
        ]
        return sorted(groups, key=lambda group: not (group["mark"] and group["mark"].right))

    @cached_property
    def _result(self) -> Result:
        return self.quiz.result()

    @cached_property
    def _rank_of(self) -> dict[str, int]:
        return {standing.id: standing.rank for standing in self._result.players}

    @cached_property
    def _team_standing(self) -> dict[str, Standing]:
        return {standing.id: standing for standing in self._result.teams}

    @cached_property
    def _place_of(self) -> dict[str, Json]:
        return {buzz["id"]: buzz for buzz in self._buzzes}

    @cached_property
    def _buzzers(self) -> set[str]:
        return {buzz.user_id for buzz in self.round.buzzes}

    def _standings(self, limit: int | None) -> Json:
        def row(standing: Standing, name: str, tags: list[str]) -> Json:
            return {"rank": standing.rank, "name": name, "points": standing.points, "tags": tags}

        players, participants = self._result.players[:limit], self.quiz.participants
        return {
            "players": [row(p, self._name(p.id), participants[p.id].tags) for p in players],
            "teams": [row(team, team.id, []) for team in self._result.teams[:limit]],
        }

    def _phone_standings(self) -> Json:
        """At the end: everybody on the podium, up to a limit, and how many share each step."""
        if not self.quiz.finished:
            return self._standings(PHONE_ROWS)
        contenders = self._result.teams or self._result.players
        ranks = Counter(each.rank for each in contenders if each.rank <= PODIUM_STEPS)
        limit = max(PHONE_ROWS, min(ranks.total(), PHONE_PODIUM_NAMES))
        return self._standings(limit) | {"steps": [ranks[n + 1] for n in range(PODIUM_STEPS)]}

    def _ledger_line(self, entry: Entry, stands: bool) -> Json:
        return {
            "number": entry.number,
            "round": entry.round_number,
            "reason": entry.reason,
            "names": [self._name(change.user_id) for change in entry.changes[:NAMES_PER_GROUP]],
            "count": len(entry.changes),
            "amounts": sorted({change.amount for change in entry.changes}),
            "stands": stands,
        }

    def _name(self, user_id: str) -> str:
        """Empty for somebody who was removed."""
        return self.members[user_id].name if user_id in self.members else ""

    def _user(self, user_id: str) -> Json:
        return {"id": user_id, "alias": self._name(user_id)}

    def _gap(self, at: float) -> int:
        return milliseconds(at) - milliseconds(self.round.buzzes[0].at)


def _parts(**values: object) -> Parts:
    return {name: encoded(value) for name, value in values.items()}


def _shortened(text: str) -> str:
    return text if len(text) <= PHONE_ANSWER_LENGTH else f"{text[:PHONE_ANSWER_LENGTH]}…"
