"""Names, players and keys move from a quiz's state and history to its seats, and teams get ids."""

import json
from hashlib import blake2b
from uuid import uuid4

from django.db import migrations

from rooms.migrations._seats import create_seat, rooms_in_version_1


def strip_names(kind, record, names):
    """Returns the record without its names, and adds them to `names`."""
    if kind == "round":
        names.update(record["aliases"])
        return record["round"]
    if kind == "entry":
        names.update({change["user_id"]: change.pop("alias") for change in record["changes"]})
    else:
        names.update({standing["id"]: standing.pop("name") for standing in record["players"]})
        for team in record["teams"]:
            del team["name"]
    return record


def convert_state(apps, server, names):
    state = json.loads(server.state)
    keyring = state.pop("keyring")
    for key_hash in keyring["host_keys"]:
        create_seat(apps, server, str(uuid4()), None, role="host", key_hash=key_hash)
    digests = [blake2b(each.encode(), digest_size=7).digest() for each in keyring["host_commands"]]
    applied = {"latest": [int.from_bytes(digest) for digest in digests], "by_seat": {}}
    state |= {"seen_at": {}, "applied": applied, "move_codes": {}}
    team_ids = {name: team_id for team_id, name in enumerate(state["quiz"]["teams"], 1)}
    state["quiz"] |= {"teams": {team_id: name for name, team_id in team_ids.items()}, "last_team": len(team_ids)}
    state["quiz"]["round"]["follows"] = state["quiz"]["round"]["serial"]
    for colour, (seat_id, participant) in enumerate(state["quiz"]["participants"].items(), 1):
        seat = keyring["seats"][seat_id]
        alias = participant.pop("alias")
        participant["team"] = team_ids.get(participant["team"], 0)
        columns = {"name": alias, "own_name": alias, "colour": colour}
        create_seat(apps, server, seat_id, seat["player_id"], key_hash=seat["key"], held=True, **columns)
        names.pop(seat_id, None)
        state["seen_at"][seat_id] = seat["seen_at"]
        applied["by_seat"][seat_id] = seat["commands"]
        if seat["move_code"]:
            state["move_codes"][seat_id] = seat["move_code"], seat["move_until"]
    return json.dumps(state)


def forwards(apps, schema_editor):
    QuizEvent = apps.get_model("buzzar", "QuizEvent")
    for server in rooms_in_version_1(apps, "buzzar"):
        names = {}
        for event_id in list(QuizEvent.objects.filter(server=server).order_by("pk").values_list("pk", flat=True)):
            event = QuizEvent.objects.get(pk=event_id)
            event.data = json.dumps(strip_names(event.kind, json.loads(event.data), names))
            event.save(update_fields=["data"])
        if server.state:
            server.state = convert_state(apps, server, names)
        # Those who were removed remain in the history.
        for seat_id, name in names.items():
            create_seat(apps, server, seat_id, None, name=name, removed=True, key_revoked=True)
        server.state_version = 2
        server.save(update_fields=["state", "state_version"])


class Migration(migrations.Migration):
    dependencies = [("buzzar", "0002_quizevent"), ("rooms", "0004_admission_columns")]
    operations = [migrations.RunPython(forwards)]
