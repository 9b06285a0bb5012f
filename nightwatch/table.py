"""What lasts from one match to the next, also over a restart. Members are known by their ids."""

from collections.abc import Iterable

from msgspec import Struct

from nightwatch.results import Result
from nightwatch.rules.actors import OPPONENT, ROLES, Role

COMPUTER = "Computer"


class Table(Struct):
    level: str
    wants_computer: bool
    roles: dict[Role, str] = {}
    wins: dict[str, int] = {}
    # Of the latest match. None until the first has begun.
    result: Result | None = None
    # Both are about a group's one match.
    is_decided: bool = False
    failed_to_load: bool = False

    @property
    def seats(self) -> dict[Role, str]:
        """The roles that are taken, by a member or by the computer."""
        return (dict.fromkeys(ROLES, COMPUTER) if self.wants_computer else {}) | self.roles

    def role_of(self, member_id: str) -> Role | None:
        return next((role for role, seated in self.roles.items() if seated == member_id), None)

    def fill(self, member_ids: Iterable[str], first_role: Role) -> None:
        """Gives the free roles to members who have none. A person takes over from the computer."""
        free = [role for role in (first_role, OPPONENT[first_role]) if role not in self.roles]
        waiting = [each for each in member_ids if not self.role_of(each)]
        self.roles.update(zip(free, waiting, strict=False))
        if free and len(self.roles) == len(ROLES):
            self.wants_computer = False
            self.wins.clear()

    def remove(self, member_id: str) -> None:
        self.roles = {role: seated for role, seated in self.roles.items() if seated != member_id}
        self.wins.clear()

    def swap_roles(self) -> None:
        self.roles = {OPPONENT[role]: seated for role, seated in self.roles.items()}

    def record(self, result: Result) -> None:
        """Also sets up the rematch."""
        result.seats, self.result = self.seats, result
        if result.winner and result.points and (winner := result.seats.get(result.winner)):
            self.wins[winner] = self.wins.get(winner, 0) + 1
        if result.reason != "NotLoaded":
            self.swap_roles()
