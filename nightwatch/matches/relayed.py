"""The document's protocol as it stands: the server keeps the phases and believes the claims."""

from nightwatch import protocol
from nightwatch.matches.phases import Host, Match, Phase
from nightwatch.protocol import Init, Message
from nightwatch.rules.figures import OTHER, Role
from nightwatch.rules.ground import Tile
from nightwatch.rules.level import Level
from nightwatch.rules.orders import Order

# For a level that only the clients know.
BLIND_POSTS: list[Tile] = [(10, 10), (12, 10), (10, 12)]


class RelayedMatch(Match):
    def __init__(self, host: Host, level_key: str, level: Level | None) -> None:
        super().__init__(host, level_key)
        self.posts = [post.tile for post in level.guards] if level else BLIND_POSTS
        # The original demo plays as soon as it has loaded. What it sends waits for its partner.
        self.early: list[tuple[Role, Order]] = []
        self.is_direct = False

    def default_posts(self) -> Init:
        return Init(list(self.posts))

    def place_guards(self, init: Init) -> None:
        self.verify(init)

    def reject_posts(self) -> None:
        self.end_as_illegitimate()

    def takes_updates_from(self, role: Role) -> bool:
        return role in self.loaded

    def hear(self, role: Role, message: Message) -> None:
        if self.is_direct and (role, message.name) == ("Guard", "N_Init"):
            # One side skipped the preparation, and the other did not.
            self.is_direct = False
            self.verify(message.body)
        else:
            super().hear(role, message)

    def prepare(self) -> None:
        super().prepare()
        for role, order in self.early:
            if self.phase is not Phase.OVER:
                self.update(role, order)
        self.early.clear()

    def update(self, role: Role, order: Order) -> None:
        if self.phase is Phase.LOAD:
            self.early.append((role, order))
            return
        if self.phase is Phase.PREPARE:
            self.is_direct = True
            self.play()
        passed = own_keys(role, order)
        if passed != Order():
            self.host.tell(OTHER[role], protocol.frame("N_Update", passed))
        if passed.escaped or passed.caught:
            self.end(role, "Escaped" if passed.escaped else "Caught")


def own_keys(role: Role, order: Order) -> Order:
    passed = Order(order.direction, order.speed, guard=order.guard)
    if role == "Thief":
        passed.pickup, passed.knockout, passed.escaped = order.pickup, order.knockout, order.escaped
        passed.guard = None
    else:
        passed.caught = order.caught
    return passed
