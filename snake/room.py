"""A Snake room: its hooks, its tick and what it sends."""

from random import Random

from rooms.envelope import Notice
from rooms.exceptions import RefusalError
from rooms.runtime.frames import Frames, joined
from rooms.runtime.hooks import ChatLimit
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer
from snake import protocol, steering
from snake.group_round import GroupRound
from snake.manager import MemberState, SnakeManager
from snake.options import Options
from snake.protocol import Command, Heartbeat, Message, Standing, Step, Turn, player
from snake.rounds import Rounds
from snake.rules.board import Board
from snake.rules.computer import Computer
from snake.rules.pieces import Piece

RANKING_SECONDS = 0.4
RATE_SECONDS = 30


class SnakeRoom(Room[Message]):
    chat_limit = ChatLimit(burst=3, seconds=2)

    def load(self, state: str) -> None:
        self.options = options = Options.read(self.config.options)
        self.step_seconds = options.step_ms / 1000
        self.rng = Random(options.seed)
        self.board = Board(options.width, options.height, options.walls, self.rng)
        self.rng.seed()  # The seed is only for the layout. Play must differ every time.
        self.snakes = SnakeManager(self)
        self.rounds = GroupRound(self, state) if self.config.group_size else Rounds(self)
        self.pages: dict[Connection, None] = {}
        self.ticker: Timer | None = None
        self.stepped_at = 0.0
        self.ranking: list[Standing] = []
        self.rate = self.messages = 0

    def dump(self) -> str:
        return self.rounds.dump()

    def on_start(self) -> None:
        for member in self.members.values():  # Only a group's room remembers any.
            self.snakes.add(state := MemberState(member))
            state.autopilot = steering.new_autopilot(self.now())
        self.every(RANKING_SECONDS, self.publish_ranking)
        self.every(RATE_SECONDS, self.measure_rate)

    def on_join(self, member: Member) -> None:
        self.snakes.add(state := MemberState(member))
        if member.connection and member.connection.client.is_page:
            state.autopilot = steering.new_autopilot(self.now())
        self.on_resume(member)
        self.broadcast_counted(protocol.broadcast(protocol.JOINED))

    def on_group_ready(self) -> None:
        self.rounds.start()
        for state in self.snakes.by_member.values():
            self.snakes.count_down(state)

    def on_resume(self, member: Member) -> None:
        assert member.connection
        self.on_watch(member.connection)
        state = self.snakes.by_member[member.id]
        if state.snake_id is None:
            self.snakes.count_down(state)
        else:
            self.send(member.connection, player("snake", state.snake_id))

    def on_watch(self, connection: Connection) -> None:
        size = {"width": self.board.width, "height": self.board.height}
        snapshot = [
            player("notice", protocol.WELCOME),
            player("size", size),
            player("objects", self.board.pieces()),
        ]
        if connection.client.is_page:
            self.pages[connection] = None
            snapshot += [
                player("ranking", self.snakes.standings()),
                player("step", Step(self.board.steps, {})),
                self.rounds.status_frame(),
            ]
        self.send(connection, joined(snapshot))
        self.update_ticking()

    def on_disconnect(self, connection: Connection) -> None:
        self.pages.pop(connection, None)
        if not self.members:
            self.update_ticking()

    def on_leave(self, member: Member) -> None:
        self.snakes.remove(member.id)
        self.broadcast_counted(protocol.broadcast(protocol.LEFT))
        self.update_ticking()

    def on_stall(self) -> None:
        """The pages' clocks ran on meanwhile."""
        self.broadcast(joined([player("stall", None), self.rounds.status_frame()]), self.pages)
        for state in self.snakes.by_member.values():
            if state.snake_id is None and state.member.connection in self.pages:
                self.snakes.send_countdown(state)

    def on_dispose(self) -> None:
        self.snakes.record_living_scores()
        if self.config.group_size:
            self.save()

    def decode(self, connection: Connection, data: bytes) -> Message | None:
        is_page = connection.client.is_page
        return protocol.read_page_message(data) if is_page else protocol.read_command(data)

    def on_message(self, connection: Connection, message: Message) -> None:
        sender = connection.member or connection.watcher
        if sender and isinstance(message, Command) and message.type == "broadcast":
            self.chat.post(sender, message.payload)
            return
        if not connection.member:
            return
        state = self.snakes.by_member[connection.member.id]
        if isinstance(message, Heartbeat):
            steering.answer_heartbeat(self, state, message)
        elif isinstance(message, Turn):
            steering.apply_turn(self, state, message)
        elif state.snake_id:
            steering.apply_command(self, connection, state.snake_id, message.payload)

    def on_chat(self, member: Member, text: str) -> None:
        self.broadcast_counted(protocol.broadcast(text, name=member.name))

    def format_notice(self, connection: Connection, notice: Notice) -> Frames:
        is_for_all = notice.code == "announcement"
        return (
            protocol.broadcast(notice.message) if is_for_all else player("notice", notice.message)
        )

    def format_error(self, connection: Connection, error: RefusalError) -> Frames:
        # The protocol ignores what it cannot read.
        return joined([]) if error.code == "not_text" else player("error", error.message)

    # Play

    def update_ticking(self) -> None:
        """An empty room does not tick. A room with computers also ticks for a watcher."""
        is_active = bool(self.members or (self.options.fill_to and self.connections))
        if is_active and not self.ticker:
            self.ticker, self.stepped_at = self.every(self.step_seconds, self.tick), self.now()
            self.rounds.start()
        elif self.ticker and not is_active:
            self.ticker.cancel()
            self.ticker = None
            self.rounds.stop()
        self.snakes.set_computer_count(self.options.fill_to - len(self.members) if is_active else 0)

    def tick(self) -> None:
        self.stepped_at = self.now()
        computer_ids = [each.snake_id for each in self.snakes.computers if each.snake_id]
        autopilot_ids = [] if self.config.made_by_api else steering.snakes_on_autopilot(self)
        if computer_ids or autopilot_ids:
            computer = Computer(self.board, self.rng)
            for snake_id in computer_ids:
                computer.seek_food(snake_id)
            for snake_id in autopilot_ids:
                computer.avoid_danger(snake_id)
        scores = self.board.step(self.step_seconds)
        self.publish()
        if self.pages:
            self.broadcast(player("step", Step(self.board.steps, scores)), self.pages)

    # Output

    def publish(self) -> None:
        """Call after every change of the board, so that no snapshot is ahead of the events."""
        events, deaths = self.board.drain()
        if events:
            self.broadcast_counted(protocol.game_events(events), len(events))
        self.snakes.handle_deaths(deaths)

    def broadcast_counted(self, frames: Frames, count: int = 1) -> None:
        """Broadcasts `count` messages, and adds them to the `rate` that the REST API reports."""
        self.messages += count
        self.broadcast(frames)

    def publish_ranking(self) -> None:
        if self.pages and (ranking := self.snakes.standings()) != self.ranking:
            self.ranking = ranking
            self.broadcast(player("ranking", ranking), self.pages)

    def measure_rate(self) -> None:
        self.rate, self.messages = self.messages // RATE_SECONDS, 0

    # For the REST routes

    def activity(self) -> tuple[int, int]:
        return len(self.members), self.rate

    def pieces(self) -> list[Piece]:
        return self.board.pieces()

    def broadcast_text(self, text: str) -> None:
        self.broadcast_counted(protocol.broadcast(text))
