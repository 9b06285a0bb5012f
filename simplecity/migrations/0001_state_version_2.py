"""A city knows its builders by their seats, not by their players."""

from uuid import uuid4

import msgspec
from django.db import migrations

from rooms.migrations._seats import create_seat, rooms_in_version_1


def forwards(apps, schema_editor):
    for server in rooms_in_version_1(apps, "simplecity"):
        if server.state:
            saved = msgspec.json.decode(server.state, type=dict[str, msgspec.Raw])
            builders = {}
            for player_id, peak in msgspec.json.decode(saved["builders"], type=dict[int, int]).items():
                seat = server.seats.filter(player=player_id).first()
                seat = seat or create_seat(apps, server, str(uuid4()), player_id, joined_at=None)
                builders[seat.pk] = peak
            server.state = msgspec.json.encode(saved | {"builders": builders}).decode()
        server.state_version = 2
        server.save(update_fields=["state", "state_version"])


class Migration(migrations.Migration):
    dependencies = [("rooms", "0004_admission_columns")]
    operations = [migrations.RunPython(forwards)]
