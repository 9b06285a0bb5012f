from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("rooms", "0008_game_catalogued")]

    operations = [
        migrations.AddField(
            model_name="player",
            name="chosen_avatar",
            field=models.CharField(
                blank=True, db_default="", default="", editable=False, max_length=20
            ),
        ),
    ]
