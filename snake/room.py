from dataclasses import dataclass
from random import Random
from typing import cast

from django.utils.translation import gettext as _

from rooms.refusals import RefusalError
from rooms.runtime.buckets import Bucket
from rooms.runtime.frames import Frames, joined
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer
from snake import protocol
from snake.options import Options
from snake.protocol import Command, Obituary, Standing, player
from snake.rules import DIRECTIONS, Board, Death, Direction, Piece, ReversalError

CHAT_BURST = 3
CHAT_SECONDS = 2
RANKING_SECONDS = 0.4
RATE_SECONDS = 30


@dataclass(eq=False)
class Contestant:
    member: Member
    chat: Bucket
    snake_id: int | None = None
    countdown: Timer | None = None
    best: int = 0


class SnakeRoom(Room[Command]):
    def load(self, state: str) -> None:
        self.options = options = Options.read(self.record.options)
        self.rng = Random(options.seed)
        self.board = Board(options.width, options.height, options.walls, self.rng)
        self.rng.seed()  # The layout repeats, but the play must not.
        self.contestants: dict[str, Contestant] = {}
        self.drivers: dict[int, Contestant] = {}
        self.ticker: Timer | None = None
        self.ranking: list[Standing] = []
        self.rate = self.messages = 0

    def on_start(self) -> None:
        self.every(RANKING_SECONDS, self.publish_ranking)
        self.every(RATE_SECONDS, self.measure_rate)

    def on_join(self, member: Member) -> None:
        chat = Bucket(CHAT_BURST, 1 / CHAT_SECONDS, self.now())
        self.contestants[member.id] = Contestant(member, chat)
        self.ticker = self.ticker or self.every(self.options.step_ms / 1000, self.tick)
        self.on_resume(member)
        self.announce(protocol.broadcast(protocol.JOINED, joined=member.name))

    def on_resume(self, member: Member) -> None:
        contestant = self.contestants[member.id]
        self.send(member.connection, self.snapshot())
        self.tell_page(member, player("ranking", self.standings()))
        if contestant.snake_id is None:
            self.count_down(contestant)
        else:
            self.send(member.connection, player("snake", contestant.snake_id))

    def on_watch(self, connection: Connection) -> None:
        self.send(connection, joined([self.snapshot(), player("ranking", self.standings())]))

    def on_leave(self, member: Member) -> None:
        contestant = self.contestants.pop(member.id)
        if contestant.countdown:
            contestant.countdown.cancel()
        if contestant.snake_id is not None:
            self.board.remove(contestant.snake_id)
            self.publish()
        self.announce(protocol.broadcast(protocol.LEFT, left=member.name))
        if self.ticker and not self.contestants:
            self.ticker.cancel()
            self.ticker = None

    def on_dispose(self) -> None:
        for snake_id, contestant in self.drivers.items():
            self.end_life(contestant, self.board.score(snake_id))

    def on_message(self, connection: Connection, message: Command) -> None:
        if not connection.member:
            return
        contestant = self.contestants[connection.member.id]
        if message.type == "broadcast":
            self.chat(contestant, message.payload)
        elif contestant.snake_id is not None:
            self.steer(connection, contestant.snake_id, message.payload)

    def word_notice(self, code: str, message: str) -> Frames:
        return protocol.broadcast(message) if code == "announcement" else player("notice", message)

    # Play

    def steer(self, connection: Connection, snake_id: int, word: str) -> None:
        direction = cast(Direction, word)
        if word not in DIRECTIONS:
            self.send(connection, player("error", protocol.UNKNOWN_DIRECTION))
        elif connection.visitor.is_page:
            self.board.queue_turn(snake_id, direction)
        else:
            try:
                self.board.steer(snake_id, direction)
            except ReversalError:
                self.send(connection, player("error", protocol.REVERSAL))

    def chat(self, contestant: Contestant, text: str) -> None:
        member = contestant.member
        try:
            if not contestant.chat.take(self.now()):
                message = _("Chat takes one line every %(seconds)d seconds.")
                raise RefusalError("too_fast", message % {"seconds": CHAT_SECONDS})
            self.hear(member, text)
        except RefusalError as refusal:
            self.send(member.connection, player("error", refusal.message))
        else:
            self.announce(protocol.broadcast(text, name=member.name))

    def tick(self) -> None:
        self.board.step(self.options.step_ms / 1000)
        self.publish()

    def count_down(self, contestant: Contestant) -> None:
        if contestant.countdown:
            contestant.countdown.cancel()
        contestant.countdown = self.after(self.options.countdown, self.spawn, contestant)
        self.send(contestant.member.connection, player("countdown", self.options.countdown))

    def spawn(self, contestant: Contestant) -> None:
        connection = contestant.member.connection
        if connection is None:
            return  # Dropped. Resuming starts a new countdown.
        self.send(connection, player("notice", protocol.START))
        snake_id = contestant.snake_id = self.board.spawn()
        if snake_id is None:
            self.send(connection, player("error", protocol.NO_ROOM))
            self.count_down(contestant)
            return
        self.drivers[snake_id] = contestant
        self.publish_ranking()  # First, so that pages know whose the new snake is.
        self.publish()
        self.send(connection, player("snake", snake_id))

    def bury(self, death: Death) -> None:
        contestant = self.drivers[death.snake_id]
        contestant.snake_id = None
        self.end_life(contestant, death.score)
        if death.cause != "left":
            other = self.drivers.get(death.other_id or 0)
            obituary = Obituary(death.score, death.cause, other.member.name if other else None)
            self.tell_page(contestant.member, player("death", obituary))
            self.count_down(contestant)

    def end_life(self, contestant: Contestant, score: int) -> None:
        contestant.best = max(contestant.best, score)
        if score:
            self.record_score(contestant.member, score)

    # Output

    def publish(self) -> None:
        """Follows every change of the board, so that a snapshot is never ahead of the stream."""
        events, deaths = self.board.drain()
        if events:
            self.announce(protocol.game_events(events), len(events))
        for death in deaths:
            self.bury(death)
        for death in deaths:  # Only now, since two snakes can be each other's cause.
            del self.drivers[death.snake_id]

    def announce(self, frames: Frames, count: int = 1) -> None:
        self.messages += count
        self.broadcast(frames)

    def tell_page(self, member: Member, frames: Frames) -> None:
        if member.connection and member.connection.visitor.is_page:
            self.send(member.connection, frames)

    def snapshot(self) -> Frames:
        size = {"width": self.board.width, "height": self.board.height}
        return joined(
            [
                player("notice", protocol.WELCOME),
                player("size", size),
                player("objects", self.board.pieces()),
            ]
        )

    def standings(self) -> list[Standing]:
        standings = []
        for member_id, contestant in self.contestants.items():
            score = self.board.score(contestant.snake_id or 0)
            best = max(score, contestant.best)
            standings.append(Standing(member_id, contestant.snake_id, score, best))
        return sorted(standings, key=lambda each: (-each.score, -each.best))

    def publish_ranking(self) -> None:
        pages = [connection for connection in self.connections if connection.visitor.is_page]
        if pages and (ranking := self.standings()) != self.ranking:
            self.ranking = ranking
            self.broadcast(player("ranking", ranking), pages)

    def measure_rate(self) -> None:
        self.rate, self.messages = self.messages // RATE_SECONDS, 0

    # For the REST routes

    def activity(self) -> tuple[int, int]:
        return len(self.members), self.rate

    def pieces(self) -> list[Piece]:
        return self.board.pieces()

    def say(self, text: str) -> None:
        self.announce(protocol.broadcast(text))
