"""A member's input during a heist (the protocol's N_Update), and how it is applied."""

from msgspec import Struct

from nightwatch.rules.actors import Role, Speed
from nightwatch.rules.heist import Heist
from nightwatch.rules.tilemap import Direction


class Order(Struct, rename="pascal", omit_defaults=True):
    direction: Direction | None = None
    speed: Speed | None = None
    pickup: int | None = None
    knockout: int | None = None
    escaped: bool | None = None
    caught: bool | None = None
    guard: int | None = None
    smoke: bool | None = None
    # The tick at which it takes effect. This lets a page predict its own movement exactly.
    tick: int | None = None

    @property
    def claims(self) -> list[str]:
        """The keys that claim that something has happened."""
        made = {
            "Knockout": self.knockout is not None,
            "Pickup": self.pickup is not None,
            "Escaped": self.escaped,
            "Caught": self.caught,
        }
        return [key for key, is_made in made.items() if is_made]


def apply_order(heist: Heist, role: Role, order: Order) -> list[str]:
    """Returns the keys that were refused. The others have taken effect."""
    is_thief, refused = role == "Thief", []
    if order.guard is not None and not is_thief and not heist.select(order.guard):
        return ["Guard"]
    heist.steer(role, order.direction, order.speed)
    if order.smoke and not (is_thief and heist.throw_smoke()):
        refused.append("Smoke")
    if order.knockout is not None and not (is_thief and heist.knock_out(order.knockout)):
        refused.append("Knockout")
    if order.pickup is not None and not (is_thief and heist.pick_up(order.pickup)):
        refused.append("Pickup")
    if order.escaped and not (is_thief and heist.escape()):
        refused.append("Escaped")
    if order.caught:  # A real capture ends the heist before anybody could claim it.
        refused.append("Caught")
    return refused
