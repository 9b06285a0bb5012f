"""What a party's pages send, and the view of the party that all of them get."""

from typing import Annotated

from msgspec import Meta, Struct

from rooms.parties.state import LastGame, Vote

MAX_BYTES = 4096

Word = Annotated[str, Meta(max_length=100)]


class Command(Struct, tag_field="type", tag=str.lower):
    pass


class Ballot(Command):
    vote: int
    game: Word


class StepOut(Command):
    game: int
    out: bool = True


class Leave(Command):
    pass


class LeaderCommand(Command):
    pass


class Play(LeaderCommand):
    game: Word
    choices: Annotated[dict[Word, Word], Meta(max_length=10)] = {}


class Enqueue(Play):
    pass


class Dequeue(LeaderCommand):
    pick: int


class StartQueue(LeaderCommand):
    pass


class CallVote(LeaderCommand):
    pass


class Cancel(LeaderCommand):
    """Stops the vote or the countdown."""


class EndGame(LeaderCommand):
    game: int


class Podium(LeaderCommand):
    shown: bool


class PassLead(LeaderCommand):
    member: Word


class Remove(LeaderCommand):
    member: Word


class Lock(LeaderCommand):
    locked: bool


class Close(LeaderCommand):
    pass


Message = (
    Ballot
    | StepOut
    | Leave
    | Play
    | Enqueue
    | Dequeue
    | StartQueue
    | CallVote
    | Cancel
    | EndGame
    | Podium
    | PassLead
    | Remove
    | Lock
    | Close
)


class Standing(Struct):
    id: str
    place: int
    points: int


class RoomView(Struct):
    id: int
    players: list[str]
    is_closed: bool
    # Set while it shows its result.
    closes_in: float | None


class GameView(Struct):
    id: int
    game: str
    rooms: list[RoomView]
    stepped_out: list[str]
    can_watch: bool
    has_screen: bool


class PickView(Struct):
    id: int
    game: str


class PartyView(Struct, tag_field="type", tag="party"):
    leader: str
    standings: list[Standing]
    games_played: int
    queue: list[PickView]
    vote: Vote | None
    # Until the vote ends, or the first of the queue starts.
    seconds_left: float | None
    current: GameView | None
    last: LastGame | None
    shows_podium: bool
