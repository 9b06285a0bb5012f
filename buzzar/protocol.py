"""The Buzzar protocol's messages, and the ones that this site adds."""

from typing import Annotated, ClassVar, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from buzzar.rules.numbers import DecimalSign
from buzzar.rules.pack import MAX_OPTIONS, OPTION_LENGTH
from buzzar.rules.round import QuestionType, Round
from buzzar.rules.teams import Team
from rooms import jsontext
from rooms.exceptions import RefusalError
from rooms.names import tidy
from rooms.runtime.frames import Frames, json_frame
from rooms.seats import hash_key

MAX_BYTES = 32 * 1024
BAD_MESSAGE = "bad_message"

View = Literal["phone", "host", "projector"]
Points = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Seconds = Annotated[int, Meta(ge=0, le=3600)]


class Frame(Struct):
    destination: str
    payload: Raw


class Header(Struct, rename="camel"):
    """What any command's payload may hold."""

    game_code: str
    admin_key: str | None = None
    user_key: str | None = None
    user_id: str | None = None
    id: Annotated[str, Meta(min_length=1, max_length=40)] | None = None
    round: int | None = None


class Command(Struct, rename="camel"):
    # Whether it is refused when it names a round that is over.
    is_for_one_round: ClassVar[bool] = False


class Subscribe(Command):
    view: View | None = None


class Time(Command):
    """A page asks for the room's clock."""

    # On the page's own clock. The answer repeats it.
    sent_at: float


class ParticipantCommand(Command):
    pass


class Press(ParticipantCommand, kw_only=True):
    is_for_one_round = True
    # A phone page's stamp: its estimate of the room's clock, in milliseconds.
    pressed_at: float | None = None


class Buzz(Press):
    pass


class Answer(Press):
    text: str = ""
    last_call: bool = False
    # For a prepared question: the indexes of the picked options, and how its writer writes 1.5.
    choices: Annotated[list[int], Meta(max_length=MAX_OPTIONS)] | None = None
    decimal_sign: DecimalSign = "."


class Heartbeat(ParticipantCommand):
    awake: bool = True


class ChooseTeam(ParticipantCommand):
    team: int | str


class HostCommand(Command):
    pass


class RoundCommand(HostCommand):
    is_for_one_round = True


class EnableUserInput(RoundCommand):
    pass


class DisableUserInput(RoundCommand):
    pass


class ChangeQuestionType(RoundCommand):
    question_type: QuestionType


class RevealAnswers(RoundCommand):
    pass


class HideAnswers(RoundCommand):
    pass


class IncreaseParticipantPoints(HostCommand):
    user_id: str


class DecreaseParticipantPoints(HostCommand):
    user_id: str


class ChangeParticipantTags(HostCommand):
    user_id: str
    tags: list[str]


# The host's commands from here on are this site's own.


class NextRound(RoundCommand):
    question_type: QuestionType
    question: str = ""
    seconds: Seconds = 0
    open: bool = True


class OpenRound(RoundCommand):
    pass


class Mark(RoundCommand):
    user_id: str
    right: bool
    points: Points | None = None
    text: str | None = None


class Finish(RoundCommand):
    pass


class Resume(RoundCommand):
    pass


class Rematch(RoundCommand):
    pass


class PackCommand(HostCommand, kw_only=True):
    # It is refused if the pack is at another step by then.
    step: str | None = None


class Advance(PackCommand):
    pass


class Skip(PackCommand):
    pass


class Back(PackCommand):
    pass


class GoTo(PackCommand):
    number: int


class RemoveBluff(HostCommand):
    text: Annotated[str, Meta(max_length=OPTION_LENGTH)]


class AddPoints(HostCommand):
    user_id: str
    points: Points


class Undo(HostCommand):
    entry: int | None = None


class RenameParticipant(HostCommand):
    user_id: str
    alias: str


class RemoveParticipant(HostCommand):
    user_id: str


class SetTeams(HostCommand):
    teams: list[str | Team]


class AssignTeam(HostCommand):
    user_id: str
    team: int | str


class DealTeams(HostCommand):
    pass


class Configure(HostCommand):
    locked: bool | None = None
    credit_lag: bool | None = None
    slide: Literal["round", "scores", "join"] | None = None
    right_points: Points | None = None
    wrong_points: Points | None = None
    autopilot: bool | None = None
    paused: bool | None = None


def _destinations(prefix: str, command: type[Command]) -> dict[str, type[Command]]:
    """For the classes below `command` that have none below them."""
    name = command.__name__
    if not (subclasses := command.__subclasses__()):
        return {f"{prefix}.{name[0].lower()}{name[1:]}": command}
    return {key: each for sub in subclasses for key, each in _destinations(prefix, sub).items()}


DESTINATIONS = {
    **_destinations("buzzar.participant", ParticipantCommand),
    **_destinations("buzzar.game", Subscribe),
    **_destinations("buzzar.game", Time),
    **_destinations("buzzar.game", HostCommand),
}


class Credentials(Struct, frozen=True):
    """Who a sender says they are: a participant, the host (no id), or a viewer (no key)."""

    key_hash: str | None = None
    user_id: str | None = None

    @property
    def is_host(self) -> bool:
        return self.key_hash is not None and self.user_id is None


class Request(Struct):
    command: Command
    credentials: Credentials
    id: str | None = None
    round: int | None = None

    def is_too_late_for(self, current: Round) -> bool:
        if not self.command.is_for_one_round or self.round in (None, current.serial):
            return False
        # Each step in preparing a question is a new round, which the next step need not wait for.
        goes_on = isinstance(self.command, OpenRound) or (
            isinstance(self.command, NextRound)
            and current.question in ("", tidy(self.command.question))
        )
        return not (goes_on and current.was_prepared_after(self.round or 0))


def read_header(data: bytes) -> tuple[str, Header, bytes]:
    """The destination, the header, and the payload for `read_request`."""
    frame = jsontext.decode(data, Frame, BAD_MESSAGE)
    payload = bytes(frame.payload)
    if payload.startswith(b'"'):
        payload = jsontext.decode(payload, str, BAD_MESSAGE).encode()
    return frame.destination, jsontext.decode(payload, Header, BAD_MESSAGE), payload


def read_request(destination: str, header: Header, payload: bytes) -> Request:
    if destination not in DESTINATIONS:
        raise RefusalError("unknown_destination")
    command = jsontext.decode(payload, DESTINATIONS[destination], BAD_MESSAGE)
    return Request(command, _credentials(command, header), header.id, header.round)


def _credentials(command: Command, header: Header) -> Credentials:
    if isinstance(command, HostCommand):
        return Credentials(hash_key(header.admin_key or ""))
    # The protocol's document calls a participant's key `adminKey`.
    key = header.user_key or header.admin_key
    if isinstance(command, ParticipantCommand):
        return Credentials(hash_key(key or ""), header.user_id or "")
    return Credentials(hash_key(key), header.user_id) if key else Credentials()


def message(destination: str, payload: object) -> Frames:
    return json_frame({"destination": destination, "payload": payload})


def error(refused: RefusalError, command_id: str | None = None) -> Frames:
    about = {} if command_id is None else {"id": command_id}
    return message("buzzar.error", {"code": refused.code, "message": refused.message, **about})


def ack(command_id: str | None) -> Frames:
    return message("buzzar.ack", {"id": command_id})


def encoded(value: object) -> Raw:
    return Raw(msgspec.json.encode(value))
