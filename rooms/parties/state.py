"""What a party saves. People are the ids of their seats in the party."""

from msgspec import Struct


class Pick(Struct):
    """A game that is yet to be played."""

    id: int
    game: str
    # Who picked it, since a choice such as a quiz pack may be their own.
    by: str = ""
    choices: dict[str, str] = {}


class Vote(Struct):
    id: int
    games: list[str]
    ballots: dict[str, str] = {}


class GameRoom(Struct):
    id: int
    players: list[str]
    places: dict[str, int] | None = None
    is_closed: bool = False
    # Of `players`.
    arrived: list[str] = []


class CurrentGame(Struct):
    id: int
    game: str
    rooms: list[GameRoom]
    left_out: list[str]
    stepped_out: list[str] = []

    @property
    def open_rooms(self) -> list[GameRoom]:
        return [room for room in self.rooms if not room.is_closed]

    def has_place_for(self, member_id: str) -> bool:
        return member_id in self.left_out or any(member_id in room.players for room in self.rooms)


class LastGame(Struct):
    game: str
    points: dict[str, int]
    winners: list[str]


class PartyState(Struct):
    leader: str = ""
    points: dict[str, int] = {}
    # How often each has been the odd one out.
    times_out: dict[str, int] = {}
    games_played: int = 0
    last_id: int = 0
    queue: list[Pick] = []
    # Whether the first of the queue starts by itself.
    is_counting_down: bool = False
    vote: Vote | None = None
    current: CurrentGame | None = None
    last: LastGame | None = None
    shows_podium: bool = False

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id
