"""The protocol as the document defines it: the server runs the phases and trusts the clients."""

from nightwatch.matches.phases import Host, Match, Phase
from nightwatch.protocol import Init, Message
from nightwatch.rules.actors import OPPONENT, Role
from nightwatch.rules.level import Level
from nightwatch.rules.orders import Order
from nightwatch.rules.tilemap import Tile

# For a level that only the clients know.
FALLBACK_POSTS: list[Tile] = [(10, 10), (12, 10), (10, 12)]


class RelayedMatch(Match):
    def __init__(self, host: Host, level_key: str, level: Level | None) -> None:
        super().__init__(host, level_key)
        self.posts = [post.tile for post in level.guards] if level else FALLBACK_POSTS
        # The original demo plays as soon as it has loaded. Its updates wait here for its partner.
        self.early_updates: list[tuple[Role, Order]] = []
        self.skipped_preparation = False

    def default_posts(self) -> Init:
        return Init(list(self.posts))

    def place_guards(self, init: Init) -> None:
        self.verify(init)

    def reject_posts(self) -> None:
        self.end_as_cheated()

    def takes_updates_from(self, role: Role) -> bool:
        return role in self.loaded

    def on_message(self, role: Role, message: Message) -> None:
        if self.skipped_preparation and (role, message.name) == ("Guard", "N_Init"):
            # One side skipped the preparation, and the other did not.
            self.skipped_preparation = False
            self.verify(message.body)
        else:
            super().on_message(role, message)

    def prepare(self) -> None:
        super().prepare()
        for role, order in self.early_updates:
            if self.phase is not Phase.OVER:
                self.update(role, order)
        self.early_updates.clear()

    def update(self, role: Role, order: Order) -> None:
        if self.phase is Phase.LOAD:
            self.early_updates.append((role, order))
            return
        if self.phase is Phase.PREPARE:
            self.skipped_preparation = True
            self.play()
        forwarded = allowed_keys(role, order)
        if forwarded != Order():
            self.send(OPPONENT[role], "N_Update", forwarded)
        if forwarded.escaped or forwarded.caught:
            self.end(role, "Escaped" if forwarded.escaped else "Caught")


def allowed_keys(role: Role, order: Order) -> Order:
    if role == "Thief":
        return Order(order.direction, order.speed, order.pickup, order.knockout, order.escaped)
    return Order(order.direction, order.speed, caught=order.caught, guard=order.guard)
