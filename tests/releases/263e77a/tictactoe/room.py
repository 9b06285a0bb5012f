from typing import Annotated, Literal

import msgspec

from rooms.runtime.frames import json_frame
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from tictactoe import rules

Move = Annotated[int, msgspec.Meta(ge=0, le=8)] | Literal["again"]


class Seat(msgspec.Struct):
    name: str
    player_id: int | None
    mark: str
    wins: int = 0


class State(msgspec.Struct):
    board: str = rules.EMPTY
    seats: dict[str, Seat] = {}


class TicTacToeRoom(Room[Move]):
    def load(self, state: str) -> None:
        self.state = msgspec.json.decode(state or "{}", type=State)

    def dump(self) -> str:
        return msgspec.json.encode(self.state).decode()

    def on_start(self) -> None:
        for member_id, seat in self.state.seats.items():
            self.expect(Member(member_id, seat.name, seat.player_id))

    def on_join(self, member: Member) -> None:
        mark = "O" if any(seat.mark == "X" for seat in self.state.seats.values()) else "X"
        self.state.seats[member.id] = Seat(member.name, member.player_id, mark)
        self.change_to(self.state.board)

    def on_leave(self, member: Member) -> None:
        del self.state.seats[member.id]
        self.change_to(rules.EMPTY)

    def on_resume(self, member: Member) -> None:
        self.show()

    def on_watch(self, connection: Connection) -> None:
        self.show()

    def on_message(self, connection: Connection, move: Move) -> None:
        if not (member := connection.member):
            return
        seat, board = self.state.seats[member.id], self.state.board
        if move == "again":
            if not rules.turn(board):
                self.change_to(rules.EMPTY)
        elif (after := rules.play(board, move, seat.mark)) != board:
            if rules.winner(after):
                seat.wins += 1
                self.save_score(member, seat.wins)
            self.change_to(after)

    def change_to(self, board: str) -> None:
        self.state.board = board
        self.save()
        self.show()

    def show(self) -> None:
        board = self.state.board
        marks = {member_id: seat.mark for member_id, seat in self.state.seats.items()}
        view = {"board": board, "turn": rules.turn(board), "winner": rules.winner(board)}
        self.broadcast(json_frame(view | {"marks": marks}))
