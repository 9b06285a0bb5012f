"""A running quiz. `requests` has what its sockets can ask of it."""

import math
from collections.abc import Callable
from functools import partial
from random import SystemRandom

from django.conf import settings

from buzzar import protocol, requests, storage
from buzzar.autopilot import Autopilot
from buzzar.clock import QuizClock
from buzzar.leagues import recording
from buzzar.pack_screens import PackScreens
from buzzar.protocol import Credentials, Request
from buzzar.rules.controller import QuizController
from buzzar.rules.pack_player import PackPlayer
from buzzar.state import State
from buzzar.subscribers import Subscribers
from rooms.envelope import Notice
from rooms.exceptions import RefusalError
from rooms.models import Role
from rooms.names import name_key
from rooms.runtime.frames import Frames
from rooms.runtime.members import Client, Connection, Member
from rooms.runtime.room import Room
from rooms.transport.close_codes import CloseCode

HAMMER = "🔨"
PRESENCE_SECONDS = 0.5
MOVE_SECONDS = 600
MAX_HOST_KEYS = 20


class BuzzarRoom(Room[Request]):
    state_version = 2
    seat_seconds = math.inf
    seats_per_player = 1

    def load(self, state: str) -> None:
        self.state = State.read(state)
        self.quiz = self.state.quiz
        self.host_keys, entries = storage.read_rows(self.config.id)
        ledger = [entry for entry in entries if entry.match == self.quiz.round.match]
        self.controller = QuizController(self.quiz, ledger)
        self.subscribers = Subscribers(self)
        self.connected: set[str] = set()
        self._was_finished = self.quiz.finished
        self.pack_player = self.pack_screens = self.autopilot = None
        options = self.config.options
        if options.get("pack") and (pack := storage.read_pack(self.config.id)):
            autopilot = options.get("autopilot", False)
            self.pack_player = PackPlayer(self.controller, pack, autopilot, SystemRandom())
            self.pack_screens = PackScreens(self.quiz, self.pack_player)
            self.autopilot = Autopilot(self, self.pack_player)

    def dump(self) -> str:
        self.state.saved_at = self.time()
        return self.state.text()

    def on_start(self) -> None:
        self.clock = QuizClock(self)
        for user_id in list(self.quiz.everybody):
            if member := self.members.get(user_id):
                self.quiz.set_suspended(user_id, False)  # A ban that still holds comes next.
                self._update_heckling(member)
            else:
                self.state.remove(user_id)
        self.clock.start()
        self._update_presence()
        self.every(PRESENCE_SECONDS, self._update_presence)

    def on_group_ready(self) -> None:
        self.changed()

    def on_stall(self) -> None:
        skipped = self.clock.catch_up()
        for user_id in self.state.seen_at:
            self.state.seen_at[user_id] += skipped
        self.changed()

    def on_dispose(self) -> None:
        self.clock.save_countdown()
        if self.connected:
            self.save()  # Heartbeats are not saved one by one.

    def time(self) -> float:
        return self.clock.time()

    def changed(self, only_phone_of: str | None = None) -> None:
        """Stores the quiz, and then shows it."""
        history = self.controller.drain()
        self.state.count_history(history)
        self.save(partial(storage.write_history, self.config.id, history) if history else None)
        if self.quiz.finished and not self._was_finished:
            self.save_result({each.id: each.points for each in self.quiz.participants.values()})
        self._was_finished = self.quiz.finished
        has_new_plan = self.autopilot and self.autopilot.plan()
        self.subscribers.publish(None if has_new_plan else only_phone_of)

    def run_autopilot(self, runs: bool) -> None:
        if not self.autopilot:
            raise RefusalError("no_pack")
        self.autopilot.run(runs)

    def save_to_league(self, write: Callable[..., None], *args: object) -> None:
        """Takes a function of `leagues.recording`."""
        if self.config.options.get("league"):
            self.save(partial(write, self.config.id, *args))

    def shows_media(self, media_id: str) -> bool:
        return self.pack_screens is not None and self.pack_screens.shows_media(media_id)

    def on_reconfigure(self) -> None:
        self.subscribers.publish()

    def format_notice(self, connection: Connection, notice: Notice) -> Frames:
        return protocol.message("buzzar.notice", {"code": notice.code, "message": notice.message})

    # Participants

    def accepts(self, credentials: Credentials) -> bool:
        if credentials.user_id is None:
            return credentials.key_hash is None or credentials.key_hash in self.host_keys
        member = self.members.get(credentials.user_id)
        return member is not None and member.key_hash == credentials.key_hash

    def check_alias_is_free(self, alias: str, own: str = "") -> None:
        if name_key(alias) in self.seating.name_keys and name_key(alias) != name_key(own):
            raise RefusalError("alias_taken")

    def join(self, client: Client, own_ids: list[str]) -> str:
        """`Seating.claim`, but the seat begins at once. A player who has one keeps its name."""
        held = [each for each in own_ids if each in self.members]
        is_new = not held
        # A group's players type no name, so two who share one are told apart by a number.
        client.has_own_name = is_new and not self.config.group_size
        if client.has_own_name:
            self.seating.joining.check(client)
            self.check_alias_is_free(client.name)
        user_id = self.seating.claim(client, held[:1] or own_ids)
        if is_new:
            self.seating.join(client)
        return user_id

    def offer_move(self, user_id: str, code_hash: str) -> None:
        if user_id not in self.members:
            raise RefusalError("unknown_user")
        self.state.move_codes[user_id] = code_hash, self.time() + MOVE_SECONDS
        self.save()

    def move(self, code_hash: str, player_id: int) -> bool:
        """Gives the code's seat to this player, whose page then asks for its key."""
        for user_id, (offered, until) in self.state.move_codes.items():
            if offered == code_hash and self.time() <= until:
                own = [each for each in self.members.values() if each.player_id == player_id]
                for member in (*own, self.members[user_id]):
                    self.seating.reassign(member, player_id)
                del self.state.move_codes[user_id]
                self.save()
                return True
        return False

    def add_host_key(self, key_hash: str, ends_others: bool) -> None:
        # The first is the one most likely to be in a saved link.
        ended = self.host_keys if ends_others else self.host_keys[1 : 2 - MAX_HOST_KEYS]
        self.host_keys = [*(each for each in self.host_keys if each not in ended), key_hash]
        self.save(partial(storage.write_host_key, self.config.id, key_hash, ended))
        for connection in list(self.connections):
            subscriber = self.subscribers.by_connection.get(connection)
            shown = subscriber.credentials.key_hash if subscriber else None
            if connection.client.key_hash in ended or shown in ended:
                self.disconnect(connection, CloseCode.REPLACED, {"cause": "host_link_ended"})

    def on_join(self, member: Member) -> None:
        self.quiz.add(member.id)
        self.mark_seen(member.id)
        self.on_rename(member)

    def on_rename(self, member: Member) -> None:
        if self.quiz.finished or self.quiz.round.match > 1:
            self.save_to_league(recording.rename_seat, member.id, member.name)
        self._update_heckling(member)
        self.changed()

    def on_ban(self, member: Member) -> None:
        self.quiz.set_suspended(member.id, member.banned)
        self.changed()

    def on_leave(self, member: Member) -> None:
        if self.quiz.finished:
            self.save_to_league(recording.remove_seat, self.quiz.round.match, member.id)
        self.state.remove(member.id)
        self.connected.discard(member.id)
        self.changed()

    def on_disconnect(self, connection: Connection) -> None:
        self.subscribers.remove(connection)

    def connections_of(self, member: Member) -> list[Connection]:
        everybody = self.subscribers.by_connection.values()
        plain = [each.connection for each in everybody if each.credentials.user_id == member.id]
        return list(dict.fromkeys([*super().connections_of(member), *plain]))

    def wants_roster(self, page: Connection) -> bool:
        return page.client.role is Role.HOST

    def _update_heckling(self, member: Member) -> None:
        participant = self.quiz.everybody[member.id]
        words = self.config.options.get("target_words", ())
        heckled = any(word in name_key(member.name) for word in words)
        if heckled != participant.heckled:
            others = [tag for tag in participant.tags if tag != HAMMER]
            participant.tags = [HAMMER, *others][: settings.QUIZ_TAGS] if heckled else others
            participant.heckled = heckled

    def _update_presence(self) -> None:
        since = self.time() - settings.QUIZ_HEARTBEAT_SECONDS
        connected = {each for each, seen_at in self.state.seen_at.items() if seen_at > since}
        has_changed, self.connected = connected != self.connected, connected
        if (self.autopilot and self.autopilot.plan()) or has_changed:
            self.subscribers.publish()
        self.subscribers.refresh_hosts()

    def mark_seen(self, user_id: str) -> bool:
        """Whether that participant had been counted as gone."""
        self.state.seen_at[user_id] = self.time()
        is_back = user_id not in self.connected
        self.connected.add(user_id)
        return is_back

    # Commands

    def decode(self, connection: Connection, data: bytes) -> Request:
        request, client = protocol.read_request(*protocol.read_header(data)), connection.client
        if client.key_hash and client.role in (Role.PLAYER, Role.HOST):
            # A page's socket has shown its key, which may be newer than a command in its outbox.
            as_host = isinstance(request.command, protocol.HostCommand) or (
                isinstance(request.command, protocol.Subscribe) and client.role is Role.HOST
            )
            request.credentials = Credentials(client.key_hash, None if as_host else client.seat_id)
        return request

    def on_message(self, connection: Connection, request: Request) -> None:
        requests.receive(self, connection, request)
