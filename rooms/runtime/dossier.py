"""What a room remembers for moderators: who is or was there, and what they said."""

from datetime import datetime

from msgspec import Struct


class Person(Struct):
    seat: str
    name: str
    player_id: int | None
    address: str
    present: bool
    muted: bool


class Line(Struct):
    at: datetime
    seat: str
    name: str
    text: str
    # Muted or blocked: the others never saw it.
    withheld: bool


class Dossier(Struct):
    people: list[Person]
    chat: list[Line]

    def find(self, seat: str) -> Person | None:
        return next((person for person in self.people if person.seat == seat), None)
