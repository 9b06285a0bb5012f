"""A match that the server simulates from each side's orders."""

import math
from collections import deque
from collections.abc import Callable
from random import Random
from typing import get_args

from django.utils.translation import gettext as _

from nightwatch import protocol
from nightwatch.matches.phases import Host, Match, Phase
from nightwatch.protocol import ErrorCode, Init, Message
from nightwatch.results import Departure, Reason, Result
from nightwatch.rules import scoring, views
from nightwatch.rules.actors import OPPONENT, ROLES, Role
from nightwatch.rules.computer.defender import ComputerDefender
from nightwatch.rules.computer.thief import ComputerThief
from nightwatch.rules.heist import Heist
from nightwatch.rules.level import TICKS_PER_SECOND, Level, Post
from nightwatch.rules.orders import Order, apply_order
from nightwatch.rules.tilemap import Tile
from rooms.runtime.frames import Frames, joined

MAX_TICKS_AHEAD = TICKS_PER_SECOND
# Long enough for the thief to read the goal.
COMPUTER_PREPARES_SECONDS = 3


class RefereedMatch(Match):
    def __init__(self, host: Host, level: Level, computer_role: Role | None, rng: Random) -> None:
        super().__init__(host, level.key)
        self.level = level
        self.rng = rng
        self.computer_role = computer_role
        self.computer: ComputerDefender | ComputerThief | None = None
        self.heist: Heist | None = None
        self.pending: dict[Role, deque[tuple[int, Order]]] = {role: deque() for role in ROLES}
        self.pickups_sent = 0
        # Where the defender's page has put the guards so far.
        self.draft: Init | None = None
        if computer_role:
            self.loaded.add(computer_role)

    def welcome(self, role: Role) -> None:
        super().welcome(role)
        self.stop_moving(role)  # A key may have been held down when the old socket was replaced.
        self.host.send_to_role(role, self.phase_frame())
        if self.heist:
            self.send(role, "N_State", views.view_for(role, self.heist))
        elif self.draft and role == "Guard":
            self.send(role, "N_Draft", self.draft)

    def on_message(self, role: Role, message: Message) -> None:
        if (message.name, role, self.phase) != ("N_Draft", "Guard", Phase.PREPARE):
            super().on_message(role, message)
        elif self.level.allows_posts(tiles_of(message.body)):
            self.draft = message.body

    def overview(self) -> Frames:
        """For a moderator, who sees both sides."""
        frames = [protocol.frame("N_Setup", {"Level": self.level_key}), self.phase_frame()]
        if self.heist:
            frames.append(protocol.frame("N_State", views.full_view(self.heist)))
        return joined(frames)

    def phase_frame(self) -> Frames:
        seconds = round(max(0, self.ends_at - self.host.now()), 2)
        return protocol.frame("N_Phase", {"Name": self.phase.value, "Seconds": seconds})

    def begin(
        self, phase: Phase, seconds: float = 0, then: Callable[[], None] | None = None
    ) -> None:
        super().begin(phase, seconds, then)
        if phase is not Phase.OVER:
            self.send_phase()

    def send_phase(self) -> None:
        self.send_to_both(self.phase_frame())
        self.host.send_to_moderators(self.phase_frame)

    # Preparation

    def prepare(self) -> None:
        super().prepare()
        if self.computer_role == "Guard":
            self.computer = ComputerDefender(self.level, self.rng)
            init = as_init(self.computer.place_guards())
            self.timer.cancel()
            self.timer = self.host.after(COMPUTER_PREPARES_SECONDS, self.place_guards, init)

    def default_posts(self) -> Init:
        return self.draft or as_init(self.level.guards)

    def place_guards(self, init: Init) -> None:
        tiles = tiles_of(init)
        if not self.level.allows_posts(tiles):
            self.end_as_cheated()
            return
        directions = [
            *init.directions,
            *map(self.level.tilemap.most_open_direction, tiles[len(init.directions) :]),
        ]
        posts = [Post(tile, direction) for tile, direction in zip(tiles, directions, strict=False)]
        self.heist = Heist(self.level, posts)
        self.verify(init)
        self.send_state(self.heist)
        if self.computer_role == "Thief":
            self.computer = ComputerThief(self.level, self.rng, posts)
            self.count_down()

    def reject_posts(self) -> None:
        self.refuse("Thief", ["Rejected"])
        self.count_down()

    # Play

    def play(self) -> None:
        self.begin(Phase.PLAY, self.level.seconds)
        self.timer = self.host.every(1 / TICKS_PER_SECOND, self.tick)

    def update(self, role: Role, order: Order) -> None:
        assert self.heist
        if self.phase is Phase.PLAY:
            due = min(order.tick or 0, self.heist.tick + MAX_TICKS_AHEAD)
            self.pending[role].append((due, order))
        else:  # Before the start, only the direction and the speed are accepted.
            moves = Order(order.direction, order.speed, guard=order.guard)
            self.execute(self.heist, role, moves)
            if claims := order.claims:
                self.refuse(role, claims)

    def stop_moving(self, role: Role) -> None:
        """Stops a role whose member has disconnected, and so cannot release a held key."""
        self.pending[role].clear()
        if self.heist:
            self.heist.steer(role, None, "Idle")

    def tick(self) -> None:
        heist = self.heist
        assert heist
        for role, pending in self.pending.items():
            while pending and pending[0][0] <= heist.tick + 1:
                self.execute(heist, role, pending.popleft()[1])
        if not heist.outcome:
            heist.step()
        self.send_state(heist)
        if heist.outcome:
            winner, reason = heist.outcome
            claim = Order(escaped=True) if winner == "Thief" else Order(caught=True)
            self.send(OPPONENT[winner], "N_Update", claim)
            self.end(winner, reason)

    def execute(self, heist: Heist, role: Role, order: Order) -> None:
        if refused := apply_order(heist, role, order):
            self.refuse(role, refused)
        if role == "Thief":
            knockout = None if "Knockout" in refused else order.knockout
            moves = (order.direction, order.speed) if heist.thief_is_seen else (None, None)
            forwarded = Order(*moves, knockout=knockout)
        elif (order.direction or order.speed) and "Guard" not in refused:
            noticed = views.thief_notices(heist, heist.guards[heist.steered])
            forwarded = (
                Order(order.direction, order.speed, guard=heist.steered) if noticed else Order()
            )
        else:
            return
        if forwarded != Order():
            self.send(OPPONENT[role], "N_Update", forwarded)

    def refuse(self, role: Role, keys: list[str]) -> None:
        reason = _("The referee refuses this: %(keys)s.") % {"keys": ", ".join(keys)}
        self.host.send_to_role(role, protocol.error(ErrorCode.REFUSED, reason))

    def send_state(self, heist: Heist) -> None:
        for role in ROLES:
            view = views.view_for(role, heist)
            if role != self.computer_role:
                self.send(role, "N_State", view)
            elif self.computer and self.phase is Phase.PLAY:
                apply_order(heist, role, self.computer.decide(view))
        for number in heist.known_thefts[self.pickups_sent :]:
            self.send("Guard", "N_Update", Order(pickup=number))
        self.pickups_sent = len(heist.known_thefts)
        self.host.send_to_moderators(lambda: protocol.frame("N_State", views.full_view(heist)))

    def end(self, winner: Role | None, reason: Reason) -> None:
        result = Result(reason, winner)
        if self.heist and self.phase is Phase.PLAY and winner:
            result.points = scoring.points(self.heist, winner)
            result.caveat = None if scoring.is_contested(self.heist) else "Idle"
        self.begin(Phase.OVER)
        name = "Left" if reason in get_args(Departure) else reason
        body = {"Winner": winner, "Reason": name, "Points": result.points}
        self.send_to_both(frames := protocol.frame("N_Result", body))
        self.host.send_to_moderators(lambda: frames)
        self.host.match_ended(result)


def tiles_of(init: Init) -> list[Tile]:
    return [(math.floor(x), math.floor(y)) for x, y in init.positions]


def as_init(posts: list[Post]) -> Init:
    return Init([post.tile for post in posts], [post.direction for post in posts])
