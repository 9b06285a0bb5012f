from uuid import uuid4

from django.db import migrations
from django.db.models import F
from django.utils import timezone


def forwards(apps, schema_editor):
    """Whoever has had a seat gets a row, which lets them past the room's lock."""
    Seat = apps.get_model("rooms", "Seat")
    seated = apps.get_model("rooms", "Admission").objects.filter(seated=True)
    columns = ("server_id", "player_id", "player__name", "address", "seen_at")
    seats = (
        Seat(
            id=str(uuid4()),
            server_id=server_id,
            player_id=player_id,
            name=name,
            address=address,
            joined_at=seen_at or timezone.now(),
        )
        for server_id, player_id, name, address, seen_at in seated.values_list(*columns)
    )
    Seat.objects.bulk_create(seats, batch_size=500)
    # Should a worker of the former release still run, it can no longer write a room's state.
    apps.get_model("rooms", "Server").objects.exclude(lease="").update(fence=F("fence") + 1)


class Migration(migrations.Migration):
    dependencies = [("rooms", "0002_seat")]
    operations = [migrations.RunPython(forwards)]
