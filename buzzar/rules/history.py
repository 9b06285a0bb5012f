"""What a quiz leaves behind. It refers to participants by their seats' ids."""

from typing import Literal

from msgspec import Struct

from buzzar.rules.round import Mark, Round

Reason = Literal["points", "right", "wrong", "automatic", "undo"]


class Change(Struct):
    user_id: str
    amount: int
    # The mark that this change replaced, for an undo to put back.
    former_mark: Mark | None = None


class Entry(Struct):
    """One act of the host's in the ledger. Nothing is erased: an undo is an entry too."""

    number: int
    match: int
    round_serial: int
    round_number: int
    at: float
    reason: Reason
    changes: list[Change]
    undoes: int | None = None

    @property
    def is_mark(self) -> bool:
        return self.reason in ("right", "wrong", "automatic")

    def overrides(self, earlier: "Entry") -> bool:
        """Whether both mark the same participant in the same round."""
        marked = {change.user_id for change in earlier.changes}
        return (
            self.is_mark
            and earlier.is_mark
            and self.round_serial == earlier.round_serial
            and any(change.user_id in marked for change in self.changes)
        )


class Standing(Struct):
    """A participant's, or a team's, whose id is its name. Equal points share a rank."""

    rank: int
    id: str
    points: int
    team: str = ""


class Result(Struct):
    match: int
    players: list[Standing]
    teams: list[Standing]


HistoryRecord = Entry | Round | Result


def in_force(entries: list[Entry]) -> list[Entry]:
    """Those that are no undo, and have not been undone."""
    undone = {entry.undoes for entry in entries}
    return [entry for entry in entries if entry.reason != "undo" and entry.number not in undone]


def ranked(standings: list[Standing]) -> list[Standing]:
    ordered = sorted(standings, key=lambda standing: -standing.points)
    rank_of_points: dict[int, int] = {}
    for place, standing in enumerate(ordered, 1):
        standing.rank = rank_of_points.setdefault(standing.points, place)
    return ordered
