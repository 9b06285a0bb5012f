"""A library player's name and identity move from the room's state to a seat."""

from hashlib import sha256

import msgspec
from django.core.signing import Signer
from django.db import migrations

from rooms.migrations._seats import create_seat, rooms_in_version_1


class OldSeat(msgspec.Struct):
    id: str
    name: str
    player_id: int | None
    colour: int
    joined: int
    last_request: int
    state: msgspec.Raw


class OldHub(msgspec.Struct):
    joins: int = 0
    locked: bool = False
    seats: list[OldSeat] = []


def key_hash(server, seat):
    """Of the token that its client holds, which was signed and can so be worked out."""
    admission = server.admissions.filter(player=seat.player_id or 0).first()
    if admission is None:
        return ""
    token = Signer(salt="rooms.seat", sep=".").sign(f"{admission.pk}_{seat.id}")
    return sha256(token.encode()).hexdigest()


def forwards(apps, schema_editor):
    for server in rooms_in_version_1(apps, "relay", "sketch"):
        data, _, text = server.state.partition("\n")
        if text:
            hub = msgspec.json.decode(text, type=OldHub)
            for seat in hub.seats:
                columns = {"name": seat.name, "colour": seat.colour, "held": True}
                columns["key_hash"] = key_hash(server, seat)
                create_seat(apps, server, seat.id, seat.player_id, **columns)
            new = {
                "joins": hub.joins,
                "locked_by_host": hub.locked and not server.locked,
                "sessions": {s.id: (s.joined, s.last_request, s.state) for s in hub.seats},
            }
            server.locked |= hub.locked
            server.state = f"{data}\n{msgspec.json.encode(new).decode()}"
        server.state_version = 2
        server.save(update_fields=["state", "state_version", "locked"])


class Migration(migrations.Migration):
    dependencies = [("rooms", "0004_admission_columns")]
    operations = [migrations.RunPython(forwards)]
