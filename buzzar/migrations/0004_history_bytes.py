"""Counts each quiz's history, and brings it in line with how a room keeps it."""

import json

from django.db import migrations

ROW_BYTES = 100


def undo_stored_marks(events, undo):
    """A stored round holds the marks that stand, also when one was undone in a later round."""
    entry = json.loads(events.get(kind="entry", number=undo["undoes"]).data)
    if entry["reason"] == "points" or entry["round_serial"] == undo["round_serial"]:
        return
    row = events.get(kind="round", number=entry["round_serial"])
    past = json.loads(row.data)
    took_part = {*past["answers"], *(buzz["user_id"] for buzz in past["buzzes"])}
    for change in entry["changes"]:
        past["marks"].pop(change["user_id"], None)
        if change["former_mark"] and change["user_id"] in took_part:
            past["marks"][change["user_id"]] = change["former_mark"]
    row.data = json.dumps(past, ensure_ascii=False, separators=(",", ":"))
    row.save(update_fields=["data"])


def forwards(apps, schema_editor):
    Server, QuizEvent = apps.get_model("rooms", "Server"), apps.get_model("buzzar", "QuizEvent")
    quizzes = Server.objects.filter(game__kind="buzzar", state_version=2, ended_at=None).exclude(state="")
    for server_id in list(quizzes.values_list("pk", flat=True)):
        server, events = Server.objects.get(pk=server_id), QuizEvent.objects.filter(server=server_id)
        state = json.loads(server.state) | {"history_bytes": 0}
        # The current match's result is in the state until a rematch stores it.
        events.filter(kind="result", number=state["quiz"]["round"]["match"]).delete()
        for event_id in list(events.order_by("kind", "number").values_list("pk", flat=True)):
            event = events.get(pk=event_id)
            state["history_bytes"] += len(event.data.encode()) + ROW_BYTES
            if event.kind == "entry" and (entry := json.loads(event.data))["undoes"]:
                undo_stored_marks(events, entry)
        server.state = json.dumps(state)
        server.save(update_fields=["state"])


class Migration(migrations.Migration):
    dependencies = [("buzzar", "0003_state_version_2")]
    operations = [migrations.RunPython(forwards)]
