from django.db import migrations

from rooms.search import search_key


def forwards(apps, schema_editor):
    rooms = apps.get_model("rooms", "Server").objects
    texts = rooms.filter(ended_at=None).values_list("pk", "name", "description", "game__name")
    keyed = [rooms.model(pk=pk, search_key=search_key(*each)) for pk, *each in texts]
    rooms.bulk_update(keyed, ["search_key"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("rooms", "0005_submissions_and_search")]
    operations = [migrations.RunPython(forwards, migrations.RunPython.noop)]
