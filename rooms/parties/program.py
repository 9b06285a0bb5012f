"""What a party plays next: the leader's pick, the queue, or the winner of a vote."""

from collections.abc import Callable
from random import Random
from typing import Any

from django.conf import settings

from rooms.envelope import Refused
from rooms.exceptions import RefusalError
from rooms.games import GameKind
from rooms.parties import rules
from rooms.parties.attendance import Attendance
from rooms.parties.game_rooms import party_games
from rooms.parties.playing import Playing
from rooms.parties.state import PartyState, Pick, Vote
from rooms.runtime.frames import json_frame
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer

MAX_QUEUE = 10
VOTE_SECONDS = 20
# Long enough to see which game has won.
AFTER_VOTE_SECONDS = 3


class Program:
    def __init__(
        self,
        party: Room[Any],
        state: PartyState,
        attendance: Attendance,
        on_change: Callable[[], None],
    ) -> None:
        self._party = party
        self._state = state
        self._attendance = attendance
        self._on_change = on_change
        self.playing = Playing(party, state, on_change, self._after_game)
        # For the vote or the countdown, which never run together.
        self._timer: Timer | None = None
        self._due = 0.0

    @property
    def seconds_left(self) -> float | None:
        return max(0, self._due - self._party.now()) if self._timer else None

    def resume(self) -> None:
        """A vote or a countdown starts again, since its pages need time to reconnect."""
        self.playing.resume()
        if self._state.vote:
            self._set_timer(VOTE_SECONDS, self._end_vote)
        elif self._state.is_counting_down:
            self._count_down(settings.PARTY_BREAK_SECONDS)

    def cancel(self) -> None:
        self._state.vote, self._state.is_counting_down = None, False
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def check_idle(self) -> None:
        if self.playing.is_under_way or self._state.vote:
            raise RefusalError("party_is_busy")

    # Picks

    def play(self, pick: Pick) -> None:
        self.check_idle()
        kind, people = find_game(pick.game), self._attendance.present()
        if not fits(kind, len(people)):
            raise RefusalError("too_few_players")
        self.cancel()
        leader = self._party.members.get(self._state.leader) or self._party.members[people[0]]
        self.playing.open(kind, pick, people, leader.address)

    def enqueue(self, pick: Pick) -> None:
        find_game(pick.game)
        if len(self._state.queue) >= MAX_QUEUE:
            raise RefusalError("queue_is_full")
        self._state.queue.append(pick)

    def dequeue(self, pick_id: int) -> None:
        self._state.queue = [each for each in self._state.queue if each.id != pick_id]
        if self._state.is_counting_down and not self._state.queue:
            self.cancel()

    def start_queue(self) -> None:
        if self._state.queue:
            self.play(self._state.queue[0])

    def _count_down(self, seconds: float) -> None:
        self._state.is_counting_down = True
        self._set_timer(seconds, self._end_countdown)

    def _end_countdown(self) -> None:
        self.cancel()
        try:
            self.start_queue()
        except RefusalError as refusal:
            self._announce(refusal)
        self._on_change()

    def _after_game(self, refusal: RefusalError | None) -> None:
        if refusal:
            self._announce(refusal)
        elif self._state.queue:
            self._count_down(settings.PARTY_BREAK_SECONDS)
        self._on_change()

    # Votes

    def call_vote(self) -> None:
        self.check_idle()
        count = len(self._attendance.present())
        if not (games := [slug for slug, kind in party_games().items() if fits(kind, count)]):
            raise RefusalError("too_few_players")
        if len(self._state.queue) >= MAX_QUEUE:
            raise RefusalError("queue_is_full")
        self.cancel()
        self._state.vote, self._state.shows_podium = Vote(self._state.new_id(), games), False
        self._set_timer(VOTE_SECONDS, self._end_vote)

    def cast(self, vote_id: int, member_id: str, game: str) -> None:
        vote = self._state.vote
        if not vote or vote.id != vote_id:
            raise RefusalError("vote_is_over")
        if game not in vote.games:
            raise RefusalError("not_for_parties")
        vote.ballots[member_id] = game
        if set(self._attendance.present()) <= set(vote.ballots):
            self._end_vote()

    def _end_vote(self) -> None:
        state = self._state
        assert state.vote
        winner = rules.vote_winner(state.vote.games, state.vote.ballots.values(), Random())
        self.cancel()
        state.queue.insert(0, Pick(state.new_id(), winner, state.leader))
        self._count_down(AFTER_VOTE_SECONDS)
        self._on_change()

    def _set_timer(self, seconds: float, action: Callable[[], None]) -> None:
        self._timer, self._due = self._party.after(seconds, action), self._party.now() + seconds

    def _announce(self, refusal: RefusalError) -> None:
        self._party.broadcast(json_frame(Refused(refusal.code, refusal.params)))


def find_game(slug: str) -> GameKind:
    if not (kind := party_games().get(slug)):
        raise RefusalError("not_for_parties")
    return kind


def fits(kind: GameKind, people: int) -> bool:
    """There are never too many, since they can play in several rooms."""
    return kind.players is not None and people >= kind.players.min
