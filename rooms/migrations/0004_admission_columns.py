from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("rooms", "0003_seats_from_admissions")]
    operations = [
        migrations.RemoveIndex("admission", "seen_from"),
        migrations.RemoveField("admission", "address"),
        migrations.RemoveField("admission", "seated"),
        migrations.RemoveField("admission", "seen_at"),
    ]
