"""A running quiz. `hosting` has the host's commands, and `door` the ways in."""

import time
from functools import partial

from django import db
from django.conf import settings

from buzzar import hosting, protocol, storage, texts
from buzzar.audience import Audience, Follower
from buzzar.protocol import Measured, Request
from buzzar.refusals import refusal
from buzzar.rules.errors import RuleError
from buzzar.rules.history import Entry
from buzzar.rules.quiz import UNDO_DEPTH, Quizmaster
from buzzar.rules.round import credit_for
from rooms.names import name_key
from rooms.refusals import RefusalError
from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer

HAMMER = "🔨"
ROLL_CALL_SECONDS = 0.5
# Delays below this are noise, and not worth holding a buzz for.
NEGLIGIBLE_SECONDS = 0.003


class BuzzarRoom(Room[Request | Measured]):
    has_lasting_seats = True

    def load(self, state: str) -> None:
        self.state = storage.State.read(state)
        self.quiz, self.keyring = self.state.quiz, self.state.keyring
        self.master = Quizmaster(self.quiz, self._read_ledger() if self.quiz.last_entry else [])
        self.audience = Audience(self)
        self.connected: set[str] = set()
        self._alarm: Timer | None = None
        for user_id, seat in self.keyring.seats.items():
            alias = self.quiz.participants[user_id].alias
            self.restore_member(Member(user_id, alias, seat.player_id))

    def _read_ledger(self) -> list[Entry]:
        try:
            entries = storage.read_past(self.record.id, Entry, UNDO_DEPTH)
        finally:
            db.connection.close()  # No request ends in this thread to do it.
        return [entry for entry in entries if entry.match == self.quiz.round.match]

    def dump(self) -> str:
        for user_id, seat in self.keyring.seats.items():
            seat.player_id = self.members[user_id].player_id  # A guest may have signed in.
        return self.state.text()

    def on_start(self) -> None:
        self._epoch = time.time() - self.now()
        self._call_the_roll()
        self.every(ROLL_CALL_SECONDS, self._call_the_roll)
        self._keep_time()

    def on_dispose(self) -> None:
        if self.connected:
            self.save()  # Heartbeats are not saved one by one.

    def time(self) -> float:
        """The time of day, on a clock that does not jump while the room runs."""
        return self._epoch + self.now()

    def changed(self) -> None:
        """Stores the quiz, and then shows it."""
        past = self.master.drain()
        self.save(partial(storage.write_past, self.record.id, past) if past else None)
        self.audience.publish()

    def on_reconfigure(self) -> None:
        self.audience.publish()

    def word_notice(self, code: str, message: str) -> Frames:
        return protocol.message("buzzar.notice", {"code": code, "message": message})

    # Participants

    def free_alias(self, wanted: str, own: str = "") -> str:
        alias = texts.accept_alias(wanted)
        if self.is_name_taken(alias) and name_key(alias) != name_key(own):
            raise refusal("alias_taken")
        return alias

    def on_join(self, member: Member) -> None:
        self.quiz.add(member.id, member.name)
        self.connected.add(member.id)
        self.on_rename(member)

    def on_rename(self, member: Member) -> None:
        participant = self.quiz.participants[member.id]
        words = self.record.options.get("target_words", ())
        heckled = any(word in name_key(member.name) for word in words)
        if heckled != participant.heckled:
            others = [tag for tag in participant.tags if tag != HAMMER]
            participant.tags = [HAMMER, *others][: settings.QUIZ_TAGS] if heckled else others
        participant.alias, participant.heckled = member.name, heckled
        self.changed()

    def on_remove(self, member: Member, code: Close, message: str) -> None:
        for follower in list(self.audience.followers.values()):
            if follower.claim.user_id == member.id:
                self.dismiss(follower.connection, code, message)

    def on_leave(self, member: Member) -> None:
        self.quiz.remove(member.id)
        del self.keyring.seats[member.id]
        self.connected.discard(member.id)
        self.dismiss_stale_keys(Close.REMOVED)
        self.changed()

    def dismiss_stale_keys(self, code: Close, message: str = "") -> None:
        for follower in list(self.audience.followers.values()):
            if not self.keyring.honours(follower.claim):
                self.dismiss(follower.connection, code, message)

    def on_disconnect(self, connection: Connection) -> None:
        self.audience.followers.pop(connection, None)

    def _call_the_roll(self) -> None:
        since = self.time() - settings.QUIZ_HEARTBEAT_SECONDS
        connected = {each for each, seat in self.keyring.seats.items() if seat.seen_at > since}
        if connected != self.connected:
            self.connected = connected
            self.audience.publish()
        self.audience.refresh_hosts()

    # Commands

    def on_message(self, connection: Connection, message: Request | Measured) -> None:
        if isinstance(message, Request):
            try:
                self._handle(connection, message)
            except RuleError as error:
                self.send(connection, protocol.error(refusal(error.code), message.id))
            except RefusalError as error:
                self.send(connection, protocol.error(error, message.id))
        if follower := self.audience.followers.get(connection):
            follower.round_trip, follower.transit = message.round_trip, connection.message_age

    def _handle(self, connection: Connection, request: Request) -> None:
        if not self.keyring.honours(request.claim):
            raise refusal("wrong_key")
        follower = self._follow(connection, request)
        is_back = self._hear_from(request.claim.user_id)
        try:
            has_changed = self._apply(follower, request)
        except (RuleError, RefusalError):
            if is_back:
                self.audience.publish()
            raise
        if has_changed:
            self.changed()
        elif is_back:
            self.audience.publish()
        elif connection in self.audience.followers and not self._is_held(request):
            self.audience.answer(follower)
        if request.id is not None or self._is_held(request):
            self.send(connection, protocol.ack(request.id))

    def _follow(self, connection: Connection, request: Request) -> Follower:
        claim = request.claim
        follower = self.audience.followers.setdefault(connection, Follower(connection, claim))
        follower.round_trip = request.round_trip
        if isinstance(request.command, protocol.Subscribe):
            follower.claim, follower.view, follower.shown = claim, request.command.view, {}
        elif not follower.claim.is_host:
            follower.claim = claim
        if claim.user_id is not None:
            follower.user_ids.add(claim.user_id)
            if not follower.claim.is_host and not connection.member:
                self.bind(connection, self.members[claim.user_id])
        return follower

    def _hear_from(self, user_id: str | None) -> bool:
        """Whether that participant had been counted as gone."""
        if user_id is None:
            return False
        self.keyring.seats[user_id].seen_at = self.time()
        is_back = user_id not in self.connected
        self.connected.add(user_id)
        return is_back

    def _apply(self, follower: Follower, request: Request) -> bool:
        """Whether there is something new to show to all."""
        command, claim = request.command, request.claim
        if isinstance(command, protocol.Heartbeat):
            follower.awake = command.awake
        if isinstance(command, protocol.Heartbeat | protocol.Subscribe):
            return False
        if self.keyring.has_done(claim, request.id):
            return False
        if command.is_for_one_round and request.round not in (None, self.quiz.round.serial):
            raise refusal("round_over")
        user_id = claim.user_id or ""
        match command:
            case protocol.HostCommand():
                hosting.obey(self, command)
            case protocol.Answer(text):
                answer = texts.accept_answer(text)
                # The right answer to a question can be any word.
                self.hear(self.members[user_id], answer, check_words=False)
                self.quiz.round.answer(user_id, answer)
            case protocol.ChooseTeam(team):
                if self.quiz.participant(user_id).team:
                    raise refusal("has_team")
                self.quiz.assign(user_id, team)
            case protocol.Buzz():
                if not self._buzz(user_id, follower.connection, request):
                    return False
        if request.id is not None:
            self.keyring.note_done(claim, request.id)
        return self._advance() or not isinstance(command, protocol.Buzz)

    # The buzzer and the clock

    def _buzz(self, user_id: str, connection: Connection, request: Request) -> bool:
        arrival = self.time() - connection.message_age - request.waited
        credit = credit_for(request.round_trip) if self.quiz.credits_lag else 0.0
        is_new = self.quiz.round.buzz(user_id, arrival, credit)
        if is_new:
            self.save()
            self.audience.forget_screens()
        return is_new

    def _is_held(self, request: Request) -> bool:
        current = self.quiz.round
        waiting = [buzz.user_id for buzz in current.buzzes[current.placed :]]
        return isinstance(request.command, protocol.Buzz) and request.claim.user_id in waiting

    def _keep_time(self) -> None:
        if self._advance():
            self.changed()

    def _advance(self) -> bool:
        """Does what is due, sets the alarm for what is not, and says whether anything was."""
        current, now = self.quiz.round, self.time()
        hold = self.audience.longest_delay(with_credit=self.quiz.credits_lag)
        has_changed = current.settle(now - hold if hold > NEGLIGIBLE_SECONDS else float("inf"))
        if current.deadline and current.deadline <= now:
            current.close(now)
            has_changed = True
        waiting = current.first_waiting
        due = [moment for moment in (current.deadline, waiting and waiting.at + hold) if moment]
        if self._alarm:
            self._alarm.cancel()
        # A millisecond late, so that rounding cannot make it ring just too early.
        self._alarm = self.after(min(due) - now + 0.001, self._keep_time) if due else None
        return has_changed
