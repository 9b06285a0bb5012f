"""A room whose rules ran in its players' browsers goes back to the waiting room, with its points."""

import json

from django.db import migrations

MAX_POINTS = 1_000_000


def stored_points(server):
    """A browser wrote them, so they may be anything."""
    try:
        points = dict(json.loads(server.state.partition("\n")[0])["points"])
    except (ValueError, TypeError, KeyError, RecursionError):
        return {}
    seats = set(server.seats.filter(removed=False).values_list("pk", flat=True))
    return {
        seat: value
        for seat, value in points.items()
        if seat in seats and type(value) is int and 0 <= value <= MAX_POINTS
    }


def forwards(apps, schema_editor):
    Server = apps.get_model("rooms", "Server")
    rooms = Server.objects.filter(game__kind="sketch", state_version=2, ended_at=None)
    for server_id in list(rooms.values_list("pk", flat=True)):
        server = Server.objects.get(pk=server_id)
        server.state = server.state and json.dumps({"points": stored_points(server)})
        server.options = {"rounds": 3, "drawing_seconds": 75}
        server.state_version = 3
        server.save(update_fields=["state", "options", "state_version"])


class Migration(migrations.Migration):
    dependencies = [("sketch", "0001_initial"), ("relay", "0001_state_version_2")]
    operations = [migrations.RunPython(forwards)]
