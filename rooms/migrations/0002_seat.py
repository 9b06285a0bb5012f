import django.db.models.deletion
from django.db import migrations, models

import rooms.models

ROLES = [("player", "Player"), ("watcher", "Watcher"), ("host", "Host"), ("moderator", "Moderator")]


class Migration(migrations.Migration):
    dependencies = [("rooms", "0001_initial")]
    operations = [
        migrations.RenameModel("Allowance", "RateLimit"),
        migrations.RenameField("RateLimit", "whole_at", "full_at"),
        migrations.AddField("Server", "request_ids", models.TextField(blank=True, editable=False)),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.CharField(default=rooms.models.new_id, max_length=36, primary_key=True, serialize=False)),
                ("role", models.CharField(choices=ROLES, default="player", max_length=9)),
                ("name", models.TextField(blank=True)),
                ("own_name", models.TextField(blank=True)),
                ("colour", models.PositiveIntegerField(default=0)),
                ("key_hash", models.CharField(blank=True, max_length=64)),
                ("key_revoked", models.BooleanField(default=False)),
                ("held", models.BooleanField(default=False)),
                ("removed", models.BooleanField(default=False)),
                ("changed", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(null=True)),
                ("address", models.CharField(blank=True, max_length=64)),
                ("player", models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="seats", to="rooms.player")),
                ("server", models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="rooms.server")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["server", "key_hash"], name="seat_key"),
                    models.Index(condition=models.Q(("changed", True)), fields=["server"], name="changed_seats"),
                    models.Index(condition=models.Q(("address", ""), _negated=True), fields=["address"], name="seat_address"),
                ],
            },
        ),
    ]
