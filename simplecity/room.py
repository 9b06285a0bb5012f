import msgspec
from django.conf import settings

from rooms.envelope import Notice
from rooms.exceptions import RefusalError
from rooms.runtime.frames import Frames, frame, json_frame
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.transport.close_codes import CloseCode
from rooms.transport.token_bucket import TokenBucket
from simplecity import protocol
from simplecity.options import Options
from simplecity.protocol import Request
from simplecity.publisher import PagePublisher
from simplecity.rules import City
from simplecity.rules.grid import MIN_SIDE, neighbours
from simplecity.session import COMMANDS, Access, Outcome, SavedSession, Session
from simplecity.ticker import Ticker
from simplecity.undo import UndoHistory

# How often growth is saved. Edits are saved at once.
PROGRESS_SECONDS = 20
# Commands of our own pages.
SHOW_OVERLAY = "showOverlay"
UNDO = "undo"


class Saved(msgspec.Struct):
    session: SavedSession
    builders: dict[str, int]
    unaware: dict[str, int] = {}


class CityRoom(Room[Request]):
    state_version = 2

    def load(self, state: str) -> None:
        options = Options.read(self.config.options)
        self.session = Session(options.size, options.seed)
        # By member id, for those who have built here: the peak to exceed for a new score.
        self.builders: dict[str, int] = {}
        # By member id, for those who have yet to hear that their city was cleared: its peak.
        self.unaware: dict[str, int] = {}
        if state:
            saved = msgspec.json.decode(state, type=Saved)
            self.session.restore(saved.session)
            self.builders, self.unaware = saved.builders, saved.unaware
        else:
            self.session.start_game()
        neighbours(options.size)  # Fills a slow cache here, off the event loop.
        self.history = UndoHistory(self.session)
        self.publisher = PagePublisher(self, self.session, self.history)
        self.ticker = Ticker(self.every, self.tick)
        self.buckets: dict[Connection, TokenBucket] = {}
        self.has_progress = False

    def dump(self) -> str:
        self.has_progress = False
        saved = Saved(self.session.saved(), self.builders, self.unaware)
        return msgspec.json.encode(saved).decode()

    def on_start(self) -> None:
        self.every(PROGRESS_SECONDS, self.save_progress)

    def on_join(self, member: Member) -> None:
        self.on_resume(member)

    def on_resume(self, member: Member) -> None:
        if member.connection:
            self.on_watch(member.connection)
            if member.id in self.unaware:
                self.send(member.connection, cleared_frame(self.unaware.pop(member.id)))
                self.has_progress = True

    def on_watch(self, connection: Connection) -> None:
        burst, rate = settings.MESSAGE_BURST, settings.MESSAGES_PER_SECOND
        self.buckets[connection] = TokenBucket(burst, rate, self.now())
        if connection.client.is_page:
            self.publisher.add(connection)
        self.update_ticker()

    def on_disconnect(self, connection: Connection) -> None:
        self.buckets.pop(connection, None)
        self.publisher.discard(connection)
        self.update_ticker()

    def on_leave(self, member: Member) -> None:
        self.publisher.remove_builder(member)
        self.history.forget(member)
        self.save_peak(member, self.session.city)
        if not member.seat_id:
            self.builders.pop(member.id, None)  # A plain client's id is never used again.

    def on_dispose(self) -> None:
        for member in self.members.values():
            self.save_peak(member, self.session.city)
        self.save_progress()

    def decode(self, connection: Connection, data: bytes) -> Request | None:
        return protocol.read_request(data)

    def on_message(self, connection: Connection, message: Request) -> None:
        if connection.client.is_page and message.method == SHOW_OVERLAY:
            self.publisher.show_overlay(connection, "".join(message.arguments))
            return
        city = self.session.city
        outcome = self.answer(connection, message)
        if outcome.changed:
            self.save()
            self.update_ticker()
            self.publisher.publish_soon()
        if outcome.edit and connection.member:
            self.publisher.record_edit(connection.member, *outcome.edit)
            if outcome.edit.tiles > 0:
                self.history.record(connection.member, outcome.edit.area)
            if connection.member.player_id is not None:
                self.builders.setdefault(connection.member.id, self.session.running.peak)
        if city and self.session.city is not city:
            self.after_quit(city, connection)
        self.reply(connection, message, outcome)
        if outcome.shuts_down:
            self.disconnect(connection, CloseCode.GOODBYE)

    def after_quit(self, city: City, owner: Connection) -> None:
        """Scores the city, and tells the others what became of it, now or when they return."""
        for member in self.members.values():
            self.save_peak(member, city)
        present = {key for key, member in self.members.items() if member.connection}
        self.unaware |= dict.fromkeys({*self.builders, *self.members} - present, city.peak)
        pages = [each for each in self.connections if each.client.is_page and each is not owner]
        self.broadcast(cleared_frame(city.peak), pages)
        self.builders.clear()
        self.history.clear()
        self.publisher.reset_builders()

    def format_notice(self, connection: Connection, notice: Notice) -> Frames:
        return frame(protocol.notice(notice.message).encode())

    def format_error(self, connection: Connection, error: RefusalError) -> Frames | None:
        line = protocol.unsolicited(protocol.error(protocol.NOT_TEXT.problem))
        return None if connection.client.is_page else frame(line.encode())

    def answer(self, connection: Connection, request: Request) -> Outcome:
        if connection.client.is_page and request.method == UNDO:
            return self.history.undo(connection.member)
        command = COMMANDS.get(request.method)
        # A heavy command counts toward the rate limit in proportion to the map's area.
        weight = (self.session.side / MIN_SIDE) ** 2
        if command and command.heavy and not self.buckets[connection].take(self.now(), weight):
            return Outcome(protocol.error("too many requests for a map this large: slow down"))
        return self.session.answer(request, self.access_of(connection))

    def access_of(self, connection: Connection) -> Access:
        if connection.member is None:
            return Access.WATCHER
        return Access.OWNER if self.is_owner(connection.member.player_id) else Access.BUILDER

    def reply(self, connection: Connection, request: Request, outcome: Outcome) -> None:
        if not outcome.reply:
            return
        if connection.client.is_page:  # A page reads only JSON.
            reply = {"type": "reply", "method": request.method, "text": outcome.reply}
            self.send(connection, json_frame(reply))
        else:
            self.send(connection, frame(f"{request.uuid} {outcome.reply}".encode()))

    def update_ticker(self) -> None:
        """Time passes only while a seated member is connected. Watchers do not count."""
        is_active = any(connection.member for connection in self.connections)
        self.ticker.set_interval(self.session.interval if is_active else None)

    def tick(self) -> None:
        self.session.tick()
        self.has_progress = True
        self.publisher.publish()
        if plain := [each for each in self.connections if not each.client.is_page]:
            self.broadcast(frame(self.session.tick_line().encode()), plain)

    def save_progress(self) -> None:
        if self.has_progress:
            self.save_in_background()

    def save_peak(self, member: Member, city: City | None) -> None:
        if city and city.peak > self.builders.get(member.id, city.peak):
            # One score for a player, however many tabs they build in.
            for each in (member, *self.members.values()):
                if each.player_id == member.player_id and each.id in self.builders:
                    self.builders[each.id] = city.peak
            self.save_score(member, city.peak)


def cleared_frame(peak: int) -> Frames:
    return json_frame({"type": "cleared", "peak": peak})
