"""The phases that both kinds of match go through, and their deadlines."""

from collections.abc import Callable
from enum import Enum
from typing import Any, Protocol

from nightwatch import protocol
from nightwatch.protocol import ErrorCode, Init, Message
from nightwatch.results import Departure, Reason, Result
from nightwatch.rules.actors import OPPONENT, ROLES, Role
from nightwatch.rules.orders import Order
from rooms.runtime.frames import Frames
from rooms.runtime.timers import Timer

LOAD_SECONDS = 15
PREPARE_SECONDS = 30
FORCE_SECONDS = 2
VERIFY_SECONDS = 3
COUNTDOWN_SECONDS = 3


class Phase(Enum):
    LOAD = "Load"
    PREPARE = "Prepare"
    VERIFY = "Verify"
    COUNTDOWN = "Countdown"
    PLAY = "Play"
    OVER = "Over"


class Host(Protocol):
    def now(self) -> float: ...

    def after(self, seconds: float, action: Callable[..., None], *args: Any) -> Timer: ...

    def every(self, seconds: float, action: Callable[[], None]) -> Timer: ...

    def send_to_role(self, role: Role, frames: Frames) -> None: ...

    def send_to_moderators(self, frames: Callable[[], Frames]) -> None: ...

    def match_ended(self, result: Result) -> None: ...


class Match:
    def __init__(self, host: Host, level_key: str) -> None:
        self.host = host
        self.level_key = level_key
        self.loaded: set[Role] = set()
        self.phase = Phase.LOAD
        self.ends_at = host.now() + LOAD_SECONDS
        self.timer = host.after(LOAD_SECONDS, self.fail_to_load)

    # Implemented by each kind of match

    def place_guards(self, init: Init) -> None:
        raise NotImplementedError

    def default_posts(self) -> Init:
        raise NotImplementedError

    def reject_posts(self) -> None:
        raise NotImplementedError

    def takes_updates_from(self, role: Role) -> bool:
        return self.phase in (Phase.VERIFY, Phase.COUNTDOWN, Phase.PLAY)

    def update(self, role: Role, order: Order) -> None:
        raise NotImplementedError

    # Input

    def welcome(self, role: Role) -> None:
        """Call when a member joins or reconnects."""
        self.send(role, "N_Setup", {"Level": self.level_key, "Role": role})

    def on_message(self, role: Role, message: Message) -> None:
        name, phase = message.name, self.phase
        if name == "N_Update" and self.takes_updates_from(role):
            if role == "Thief" and phase is Phase.VERIFY:
                self.count_down()
            self.update(role, message.body)
        elif name == "N_Quit":
            self.forfeit(role)
        elif name == "N_LevelLoad" and phase is Phase.LOAD and role not in self.loaded:
            self.load(role, succeeded=message.body == "Success")
        elif name == "N_Init" and role == "Guard" and phase is Phase.PREPARE:
            self.place_guards(message.body)
        elif name == "N_Verify" and role == "Thief" and phase is Phase.VERIFY:
            self.count_down() if message.body == "Accepted" else self.reject_posts()
        elif not (message == Message("N_Verify", "Accepted") and self.is_past_verifying(role)):
            self.host.send_to_role(role, protocol.out_of_phase(message))

    def is_past_verifying(self, role: Role) -> bool:
        return role == "Thief" and self.phase in (Phase.COUNTDOWN, Phase.PLAY)

    def forfeit(self, role: Role, reason: Departure = "Left") -> None:
        self.host.send_to_role(OPPONENT[role], protocol.error(ErrorCode.PARTNER_LEFT))
        self.end(OPPONENT[role], reason)

    def cancel(self, role: Role, reason: Departure) -> None:
        """The member in this role has gone, and neither side is to blame."""
        self.host.send_to_role(OPPONENT[role], protocol.error(ErrorCode.PARTNER_LEFT))
        self.end(None, reason)

    # Phases

    def begin(
        self, phase: Phase, seconds: float = 0, then: Callable[[], None] | None = None
    ) -> None:
        self.timer.cancel()
        self.phase, self.ends_at = phase, self.host.now() + seconds
        if then:
            self.timer = self.host.after(seconds, then)

    def load(self, role: Role, *, succeeded: bool) -> None:
        if not succeeded:
            self.fail_to_load()
            return
        self.loaded.add(role)
        if len(self.loaded) == len(ROLES):
            self.prepare()

    def fail_to_load(self) -> None:
        self.send_to_both(protocol.error(ErrorCode.NOT_LOADED))
        self.end(None, "NotLoaded")

    def prepare(self) -> None:
        self.begin(Phase.PREPARE, PREPARE_SECONDS, self.force)

    def force(self) -> None:
        self.send("Guard", "N_Force", True)
        self.timer = self.host.after(FORCE_SECONDS, self.place_by_default)

    def place_by_default(self) -> None:
        init = self.default_posts()
        self.send("Guard", "N_Init", init)
        self.place_guards(init)

    def verify(self, init: Init) -> None:
        self.send("Thief", "N_Init", init)
        self.begin(Phase.VERIFY, VERIFY_SECONDS, self.count_down)

    def end_as_cheated(self) -> None:
        self.host.send_to_role("Thief", protocol.error(ErrorCode.BAD_POSTS))
        self.host.send_to_role("Guard", protocol.error(ErrorCode.CHEATED))
        self.end("Thief", "Cheated")

    def count_down(self) -> None:
        self.begin(Phase.COUNTDOWN, COUNTDOWN_SECONDS, self.play)

    def play(self) -> None:
        self.begin(Phase.PLAY)

    def end(self, winner: Role | None, reason: Reason) -> None:
        self.begin(Phase.OVER)
        self.host.match_ended(Result(reason, winner))

    def send(self, role: Role, name: str, body: object) -> None:
        self.host.send_to_role(role, protocol.frame(name, body))

    def send_to_both(self, frames: Frames) -> None:
        for role in ROLES:
            self.host.send_to_role(role, frames)
