"""A quick match keeps a page's role under its seat, not under its player.

Version 1 saved no state, and an empty state is valid in version 2.
"""

from django.db import migrations

from rooms.migrations._seats import create_seat, rooms_in_version_1


def forwards(apps, schema_editor):
    for server in rooms_in_version_1(apps, "nightwatch"):
        for booking in server.options.get("bookings", []):
            if player_id := booking.pop("player_id", None):
                create_seat(apps, server, booking["seat"], player_id, colour=1)
        if "service" not in server.options:
            server.state_version = 2
        server.save(update_fields=["options", "state_version"])


class Migration(migrations.Migration):
    dependencies = [("nightwatch", "0001_initial"), ("rooms", "0004_admission_columns")]
    operations = [migrations.RunPython(forwards)]
