"""A Snake room: its hooks, its tick and what it sends."""

from random import Random

from rooms.envelope import Notice
from rooms.exceptions import RefusalError
from rooms.runtime.frames import Frames, joined
from rooms.runtime.hooks import ChatLimit
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer
from snake import protocol
from snake.computers import Computers
from snake.lineup import Contestant, Lineup
from snake.options import Options
from snake.protocol import Beat, Command, Message, Standing, Step, Turn, player
from snake.rounds import Rounds
from snake.rules import Board, Computer, Piece
from snake.steering import Steering

RANKING_SECONDS = 0.4
RATE_SECONDS = 30


class SnakeRoom(Room[Message]):
    chat_limit = ChatLimit(burst=3, seconds=2)

    def load(self, state: str) -> None:
        self.options = options = Options.read(self.config.options)
        self.step_seconds = options.step_ms / 1000
        self.rng = Random(options.seed)
        self.board = Board(options.width, options.height, options.walls, self.rng)
        self.rng.seed()  # The layout repeats, but the play must not.
        self.lineup = Lineup(self)
        self.steering = Steering(self)
        self.computers = Computers(self)
        self.rounds = Rounds(self)
        self.pages: dict[Connection, None] = {}
        self.ticker: Timer | None = None
        self.stepped_at = 0.0
        self.ranking: list[Standing] = []
        self.rate = self.messages = 0

    def on_start(self) -> None:
        self.every(RANKING_SECONDS, self.publish_ranking)
        self.every(RATE_SECONDS, self.measure_rate)

    def on_join(self, member: Member) -> None:
        self.lineup.add(Contestant(member))
        self.steering.add(member)
        self.on_resume(member)
        self.announce(protocol.broadcast(protocol.JOINED))

    def on_resume(self, member: Member) -> None:
        assert member.connection
        self.on_watch(member.connection)
        contestant = self.lineup.contestants[member.id]
        if contestant.snake_id is None:
            self.lineup.count_down(contestant)
        else:
            self.send(member.connection, player("snake", contestant.snake_id))

    def on_watch(self, connection: Connection) -> None:
        size = {"width": self.board.width, "height": self.board.height}
        picture = [
            player("notice", protocol.WELCOME),
            player("size", size),
            player("objects", self.board.pieces()),
        ]
        if connection.client.is_page:
            self.pages[connection] = None
            picture += [
                player("ranking", self.lineup.standings()),
                player("step", Step(self.board.steps, {})),
                self.rounds.news(),
            ]
        self.send(connection, joined(picture))
        self.fit_to_attendance()

    def on_disconnect(self, connection: Connection) -> None:
        self.pages.pop(connection, None)
        if not self.members:
            self.fit_to_attendance()

    def on_leave(self, member: Member) -> None:
        self.steering.remove(member)
        self.lineup.remove(member.id)
        self.announce(protocol.broadcast(protocol.LEFT))
        self.fit_to_attendance()

    def on_dispose(self) -> None:
        self.lineup.score_the_living()

    def decode(self, connection: Connection, data: bytes) -> Message | None:
        is_page = connection.client.is_page
        return protocol.read_page_message(data) if is_page else protocol.read_command(data)

    def on_message(self, connection: Connection, message: Message) -> None:
        sender = connection.member or connection.watcher
        if sender and isinstance(message, Command) and message.type == "broadcast":
            self.chat.post(sender, message.payload)
            return
        if not (member := connection.member):
            return
        snake_id = self.lineup.contestants[member.id].snake_id
        if isinstance(message, Beat):
            self.steering.beat(member, message)
        elif isinstance(message, Turn):
            if snake_id:
                self.steering.turn(member, snake_id, message)
        elif snake_id:
            self.steering.command(connection, snake_id, message.payload)

    def on_chat(self, member: Member, text: str) -> None:
        self.announce(protocol.broadcast(text, name=member.name))

    def format_notice(self, connection: Connection, notice: Notice) -> Frames:
        is_for_all = notice.code == "announcement"
        return (
            protocol.broadcast(notice.message) if is_for_all else player("notice", notice.message)
        )

    def format_error(self, connection: Connection, error: RefusalError) -> Frames:
        # The protocol ignores what it cannot read.
        return joined([]) if error.code == "not_text" else player("error", error.message)

    # Play

    def fit_to_attendance(self) -> None:
        """Computers play for a watcher too, but an empty room stands still."""
        attended = bool(self.members or (self.options.fill_to and self.connections))
        if attended and not self.ticker:
            self.ticker, self.stepped_at = self.every(self.step_seconds, self.tick), self.now()
            self.rounds.start()
        elif self.ticker and not attended:
            self.ticker.cancel()
            self.ticker = None
            self.rounds.stop()
        self.computers.fill(self.options.fill_to - len(self.members) if attended else 0)

    def tick(self) -> None:
        self.stepped_at = self.now()
        unattended = [] if self.config.made_by_api else self.steering.unattended()
        if (foragers := self.computers.snake_ids) or unattended:
            computer = Computer(self.board, self.rng)
            for snake_id in foragers:
                computer.forage(snake_id)
            for snake_id in unattended:
                computer.keep_safe(snake_id)
        scores = self.board.step(self.step_seconds)
        self.publish()
        if self.pages:
            self.broadcast(player("step", Step(self.board.steps, scores)), self.pages)

    # Output

    def publish(self) -> None:
        """Follows every change of the board, so that a snapshot is never ahead of the stream."""
        events, deaths = self.board.drain()
        if events:
            self.announce(protocol.game_events(events), len(events))
        self.lineup.bury(deaths)

    def announce(self, frames: Frames, count: int = 1) -> None:
        self.messages += count
        self.broadcast(frames)

    def tell_page(self, member: Member, frames: Frames) -> None:
        if member.connection in self.pages:
            self.send(member.connection, frames)

    def publish_ranking(self) -> None:
        if self.pages and (ranking := self.lineup.standings()) != self.ranking:
            self.ranking = ranking
            self.broadcast(player("ranking", ranking), self.pages)

    def measure_rate(self) -> None:
        self.rate, self.messages = self.messages // RATE_SECONDS, 0

    # For the REST routes

    def activity(self) -> tuple[int, int]:
        return len(self.members), self.rate

    def pieces(self) -> list[Piece]:
        return self.board.pieces()

    def say(self, text: str) -> None:
        self.announce(protocol.broadcast(text))
