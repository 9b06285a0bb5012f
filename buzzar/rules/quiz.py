"""A quiz as it stands: its participants, teams and round."""

from collections import ChainMap, Counter
from random import Random
from typing import Literal

from msgspec import Struct, field

from buzzar.rules.errors import RuleError
from buzzar.rules.history import (
    Result,
    Standing,
    ranked,
)
from buzzar.rules.round import Round
from buzzar.rules.teams import NO_TEAM, Team

Slide = Literal["round", "scores", "join", "title"]


class Participant(Struct):
    id: str
    points: int = 0
    tags: list[str] = []
    team: int = NO_TEAM
    # Their alias holds one of the host's target words.
    heckled: bool = False
    # They joined after the finish, and are no part of its result.
    came_late: bool = False
    # How many of their bluffs have been among a question's options.
    bluffs_shown: int = 0


class Progress(Struct):
    """How far a quiz is through its pack."""

    # The position of the question that comes next.
    next: int = 0
    # The index of the pack's round whose title was shown last.
    titled: int | None = None
    # By position: the ledger entry that first marked that question in this match.
    scored: dict[int, int] = {}
    autopilot: bool = False
    is_paused: bool = False
    # The host's own questions in this match are numbered on from the pack's last.
    total: int = 0
    extra_questions: int = 0


class Quiz(Struct):
    participants: dict[str, Participant] = {}
    # Those who are banned. They keep their points, in case the ban ends.
    suspended: dict[str, Participant] = {}
    round: Round = field(default_factory=Round)
    # Their names by their ids, which never repeat.
    teams: dict[int, str] = {}
    last_team: int = NO_TEAM
    finished: bool = False
    credits_lag: bool = True
    slide: Slide = "join"
    last_entry: int = 0
    # What a mark is worth, unless it says otherwise.
    right_points: int = 1
    wrong_points: int = 0
    # None without a pack.
    progress: Progress | None = None

    @property
    def everybody(self) -> ChainMap[str, Participant]:
        return ChainMap(self.suspended, self.participants)

    def participant(self, user_id: str) -> Participant:
        if user_id not in self.participants:
            raise RuleError("unknown_user")
        return self.participants[user_id]

    def add(self, user_id: str) -> None:
        self.participants[user_id] = Participant(user_id, came_late=self.finished)

    def check_running(self) -> None:
        if self.finished:
            raise RuleError("finished")

    def remove(self, user_id: str) -> None:
        self.set_suspended(user_id, True)
        del self.suspended[user_id]

    def set_suspended(self, user_id: str, suspended: bool) -> None:
        if suspended and user_id in self.participants:
            self.suspended[user_id] = self.participants.pop(user_id)
            self.round.forget(user_id)
        elif not suspended and user_id in self.suspended:
            self.participants[user_id] = self.suspended.pop(user_id)

    def team_name(self, participant: Participant) -> str:
        return self.teams.get(participant.team, "")

    def result(self) -> Result:
        """A team that has no players is no part of a final one."""
        players = [each for each in self.participants.values() if not each.came_late]
        totals: Counter[int] = Counter()
        for participant in players:
            totals[participant.team] += participant.points
        teams = [team for team in self.teams if team in totals or not self.finished]
        return Result(
            self.round.match,
            ranked([Standing(0, p.id, p.points, self.team_name(p)) for p in players]),
            ranked([Standing(0, self.teams[team], totals[team]) for team in teams]),
        )

    def set_teams(self, teams: list[Team]) -> None:
        """The players of a team that is left out have none."""
        self.check_running()
        ids = [team.id for team in teams if team.id is not None]
        if not self.teams.keys() >= set(ids):
            raise RuleError("unknown_team")
        if len(set(ids)) < len(ids):
            raise RuleError("unclear_teams")
        self.teams = {}
        for team in teams:
            self.last_team += team.id is None
            self.teams[team.id or self.last_team] = team.name
        for participant in self.everybody.values():
            if participant.team not in self.teams:
                participant.team = NO_TEAM

    def assign(self, user_id: str, team: int | str) -> None:
        """By the team's id or its name. 0 and "" are no team."""
        self.check_running()
        found = next((each for each, name in self.teams.items() if team in (each, name)), NO_TEAM)
        if team and not found:
            raise RuleError("unknown_team")
        self.participant(user_id).team = found

    def deal_teams(self, rng: Random) -> None:
        """Each participant without a team goes, by lot, to the smallest."""
        self.check_running()
        if not self.teams:
            raise RuleError("unknown_team")
        sizes = Counter(participant.team for participant in self.participants.values())
        free = [participant for participant in self.participants.values() if not participant.team]
        rng.shuffle(free)
        for participant in free:
            participant.team = min(self.teams, key=sizes.__getitem__)
            sizes[participant.team] += 1
