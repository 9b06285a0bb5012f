from django.db import migrations, models


def forwards(apps, schema_editor):
    on_rooms = apps.get_model("moderation", "Report").objects.filter(status="open", seat="")
    on_rooms.exclude(server__isnull=False, server__ended_at=None).update(status="ended")


class Migration(migrations.Migration):

    dependencies = [
        ('moderation', '0002_sitesettings'),
    ]

    operations = [
        migrations.AlterField(
            model_name='report',
            name='status',
            field=models.CharField(choices=[('open', 'Open'), ('acted', 'Acted on'), ('dismissed', 'Dismissed'), ('ended', 'Room ended')], db_index=True, default='open', max_length=9, verbose_name='status'),
        ),
        migrations.RunPython(forwards, migrations.RunPython.noop),
    ]
