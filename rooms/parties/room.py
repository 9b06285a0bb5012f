"""A party's room. Its members stay connected to it from the pages of their games too."""

import math
from functools import partial

import msgspec

from rooms.exceptions import RefusalError
from rooms.parties import game_rooms, protocol
from rooms.parties.attendance import Attendance
from rooms.parties.program import Program
from rooms.parties.protocol import Message, PartyView, PickView, Standing
from rooms.parties.state import PartyState, Pick
from rooms.results import places
from rooms.runtime.frames import Frames, json_frame
from rooms.runtime.hooks import ChatLimit
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.transport.close_codes import CloseCode

# Up to this many people keep their points after leaving, in case they come back.
MAX_REMEMBERED = 200


class PartyRoom(Room[Message]):
    # A seat holds the evening's points, however long a phone sleeps.
    seat_seconds = math.inf
    seats_per_player = 1
    chat_limit = ChatLimit()

    def load(self, state: str) -> None:
        self.state = msgspec.json.decode(state, type=PartyState) if state else PartyState()

    def dump(self) -> str:
        return msgspec.json.encode(self.state).decode()

    def on_start(self) -> None:
        self.attendance = Attendance(self, self.state, self.changed)
        self.program = Program(self, self.state, self.attendance, self.changed)
        self.playing = self.program.playing
        self.program.resume()

    def on_end(self) -> None:
        self.run_in_background(partial(game_rooms.end_game_rooms, self.config.id), lambda _: None)

    def on_stall(self) -> None:
        self.broadcast(self.view())

    # Members

    def on_join(self, member: Member) -> None:
        self.playing.seat_latecomer(member.id)
        self.attendance.check_leader()
        self.changed()

    def on_resume(self, member: Member) -> None:
        self.attendance.check_leader()
        if self.playing.seat_latecomer(member.id):
            self.changed()
        else:
            self.send(member.connection, self.view())

    def on_watch(self, connection: Connection) -> None:
        self.send(connection, self.view())

    def on_drop(self, member: Member) -> None:
        self.attendance.note_drop(member)
        self.attendance.check_leader()

    def on_ban(self, member: Member) -> None:
        if member.banned:
            self.withdraw(member)
        self.changed()

    def on_leave(self, member: Member) -> None:
        self.withdraw(member)
        for counts in (self.state.points, self.state.times_out):
            if member.removed_by_creator or len(counts) > MAX_REMEMBERED:
                counts.pop(member.id, None)
        self.changed()

    def withdraw(self, member: Member) -> None:
        self.playing.forget(member.id)
        self.attendance.forget(member)
        self.attendance.check_leader()
        if self.state.vote:
            self.state.vote.ballots.pop(member.id, None)

    # Messages

    def on_message(self, connection: Connection, message: Message) -> None:
        if not (member := connection.member):
            raise RefusalError("watching")
        match message:
            case protocol.Ballot(vote, game):
                self.program.cast(vote, member.id, game)
            case protocol.StepOut(game_id, is_out):
                self.playing.step_out(game_id, member.id, is_out)
            case protocol.Leave():
                self.seating.expel(member, CloseCode.GOODBYE, {})
            case _ if member.id != self.state.leader:
                raise RefusalError("not_leader")
            case protocol.Close():
                self.end()
                return
            case _:
                self.lead(member, message)
        self.changed()

    def lead(self, leader: Member, message: Message) -> None:
        state, program = self.state, self.program
        match message:
            case protocol.Enqueue(game, choices):
                program.enqueue(Pick(state.new_id(), game, leader.id, choices))
            case protocol.Play(game, choices):
                program.play(Pick(state.new_id(), game, leader.id, choices))
            case protocol.Dequeue(pick_id):
                program.dequeue(pick_id)
            case protocol.StartQueue():
                program.start_queue()
            case protocol.CallVote():
                program.call_vote()
            case protocol.Cancel():
                program.cancel()
            case protocol.EndGame(game_id):
                self.playing.end(game_id)
            case protocol.Podium(is_shown):
                program.check_idle()
                program.cancel()
                state.shows_podium = is_shown
            case protocol.PassLead(member_id):
                if not (successor := self.members.get(member_id)) or not successor.connection:
                    raise RefusalError("member_is_away")
                self.attendance.make_leader(successor)
            case protocol.Remove(member_id) if member_id != leader.id:
                self.seating.remove(member_id, {"cause": "removed_by_leader"})
            case protocol.Lock(is_locked):
                self.save_lock(is_locked)

    # Output

    def changed(self) -> None:
        self.save()
        self.broadcast(self.view())

    def view(self) -> Frames:
        state = self.state
        points = {m.id: state.points.get(m.id, 0) for m in self.members.values() if not m.banned}
        standings = [Standing(each, place, points[each]) for each, place in places(points).items()]
        view = PartyView(
            state.leader,
            sorted(standings, key=lambda each: each.place),
            state.games_played,
            [PickView(pick.id, pick.game) for pick in state.queue],
            state.vote,
            self.program.seconds_left,
            self.playing.view(),
            state.last,
            state.shows_podium,
        )
        return json_frame(view)
