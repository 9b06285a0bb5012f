"""A match that the server plays out itself, from each side's orders."""

import math
from collections import deque
from collections.abc import Callable
from random import Random

from django.utils.translation import gettext as _

from nightwatch import protocol
from nightwatch.matches.phases import Ending, Host, Match, Phase
from nightwatch.protocol import Fault, Init
from nightwatch.rules import scoring, views
from nightwatch.rules.computer.defender import ComputerDefender
from nightwatch.rules.computer.thief import ComputerThief
from nightwatch.rules.figures import OTHER, ROLES, Role
from nightwatch.rules.heist import Heist
from nightwatch.rules.level import TICKS_A_SECOND, Level, Post
from nightwatch.rules.orders import Order, obey
from rooms.runtime.frames import Frames, joined

MAX_TICKS_AHEAD = TICKS_A_SECOND
# Long enough for the thief to read what the job is.
COMPUTER_PREPARES_SECONDS = 3


class RefereedMatch(Match):
    def __init__(self, host: Host, level: Level, computer_role: Role | None, rng: Random) -> None:
        super().__init__(host, level.key)
        self.level = level
        self.rng = rng
        self.computer_role = computer_role
        self.computer: ComputerDefender | ComputerThief | None = None
        self.heist: Heist | None = None
        self.waiting: dict[Role, deque[tuple[int, Order]]] = {role: deque() for role in ROLES}
        self.pickups_told = 0
        if computer_role:
            self.loaded.add(computer_role)

    def welcome(self, role: Role) -> None:
        super().welcome(role)
        self.halt(role)  # Its old socket may have been replaced with a key still down.
        self.host.tell(role, self.phase_frame())
        if self.heist:
            self.host.tell(role, protocol.frame("N_State", views.view_for(role, self.heist)))

    def overview(self) -> Frames:
        """For a moderator, who sees both sides."""
        frames = [protocol.frame("N_Setup", {"Level": self.level_key}), self.phase_frame()]
        if self.heist:
            frames.append(protocol.frame("N_State", views.whole_view(self.heist)))
        return joined(frames)

    def phase_frame(self) -> Frames:
        seconds = round(max(0, self.ends_at - self.host.now()), 2)
        return protocol.frame("N_Phase", {"Name": self.phase.value, "Seconds": seconds})

    def begin(
        self, phase: Phase, seconds: float = 0, then: Callable[[], None] | None = None
    ) -> None:
        super().begin(phase, seconds, then)
        if phase is not Phase.OVER:
            self.tell_both(self.phase_frame())
            self.host.tell_moderators(self.phase_frame)

    # Preparation

    def prepare(self) -> None:
        super().prepare()
        if self.computer_role == "Guard":
            self.computer = ComputerDefender(self.level, self.rng)
            init = as_init(self.computer.place_guards())
            self.timer.cancel()
            self.timer = self.host.after(COMPUTER_PREPARES_SECONDS, self.place_guards, init)

    def default_posts(self) -> Init:
        return as_init(self.level.guards)

    def place_guards(self, init: Init) -> None:
        tiles = [(math.floor(x), math.floor(y)) for x, y in init.positions]
        if not self.level.allows_posts(tiles):
            self.end_as_illegitimate()
            return
        ways = [
            *init.directions,
            *map(self.level.ground.most_open_way, tiles[len(init.directions) :]),
        ]
        posts = [Post(tile, way) for tile, way in zip(tiles, ways, strict=False)]
        self.heist = Heist(self.level, posts)
        self.verify(init)
        self.show(self.heist)
        if self.computer_role == "Thief":
            self.computer = ComputerThief(self.level, self.rng, posts)
            self.count_down()

    def reject_posts(self) -> None:
        self.refuse("Thief", ["Rejected"])
        self.count_down()

    # Play

    def play(self) -> None:
        self.begin(Phase.PLAY, self.level.seconds)
        self.timer = self.host.every(1 / TICKS_A_SECOND, self.tick)

    def update(self, role: Role, order: Order) -> None:
        assert self.heist
        if self.phase is Phase.PLAY:
            due = min(order.tick or 0, self.heist.tick + MAX_TICKS_AHEAD)
            self.waiting[role].append((due, order))
        else:  # Before the start, only where to face and whether to move off at once.
            moves = Order(order.direction, order.speed, guard=order.guard)
            self.carry_out(self.heist, role, moves)
            if claims := order.claims:
                self.refuse(role, claims)

    def halt(self, role: Role) -> None:
        """Its player has lost the connection, and can no longer let go of a key."""
        self.waiting[role].clear()
        if self.heist:
            self.heist.steer(role, None, "Idle")

    def tick(self) -> None:
        heist = self.heist
        assert heist
        for role, waiting in self.waiting.items():
            while waiting and waiting[0][0] <= heist.tick + 1:
                self.carry_out(heist, role, waiting.popleft()[1])
        if not heist.outcome:
            heist.step()
        self.show(heist)
        if heist.outcome:
            winner, reason = heist.outcome
            claim = Order(escaped=True) if winner == "Thief" else Order(caught=True)
            self.host.tell(OTHER[winner], protocol.frame("N_Update", claim))
            self.end(winner, reason)

    def carry_out(self, heist: Heist, role: Role, order: Order) -> None:
        if refused := obey(heist, role, order):
            self.refuse(role, refused)
        if role == "Thief":
            knockout = None if "Knockout" in refused else order.knockout
            moves = (order.direction, order.speed) if heist.thief_is_seen else (None, None)
            passed = Order(*moves, knockout=knockout)
        elif (order.direction or order.speed) and "Guard" not in refused:
            noticed = views.thief_notices(heist, heist.guards[heist.steered])
            passed = (
                Order(order.direction, order.speed, guard=heist.steered) if noticed else Order()
            )
        else:
            return
        if passed != Order():
            self.host.tell(OTHER[role], protocol.frame("N_Update", passed))

    def refuse(self, role: Role, keys: list[str]) -> None:
        reason = _("The referee refuses this: %(keys)s.") % {"keys": ", ".join(keys)}
        self.host.tell(role, protocol.error(Fault.REFUSED, reason))

    def show(self, heist: Heist) -> None:
        for role in ROLES:
            view = views.view_for(role, heist)
            if role != self.computer_role:
                self.host.tell(role, protocol.frame("N_State", view))
            elif self.computer and self.phase is Phase.PLAY:
                obey(heist, role, self.computer.decide(view))
        for number in heist.missed[self.pickups_told :]:
            self.host.tell("Guard", protocol.frame("N_Update", Order(pickup=number)))
        self.pickups_told = len(heist.missed)
        self.host.tell_moderators(lambda: protocol.frame("N_State", views.whole_view(heist)))

    def end(self, winner: Role | None, reason: str) -> None:
        played = self.heist if self.phase is Phase.PLAY else None
        points = scoring.points(played, winner) if played and winner else {}
        self.begin(Phase.OVER)
        result = protocol.frame("N_Result", {"Winner": winner, "Reason": reason, "Points": points})
        self.tell_both(result)
        self.host.tell_moderators(lambda: result)
        self.host.match_ended(Ending(winner, reason, points))


def as_init(posts: list[Post]) -> Init:
    return Init([post.tile for post in posts], [post.direction for post in posts])
