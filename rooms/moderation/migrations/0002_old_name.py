from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('moderation', '0001_moderation'),
    ]

    operations = [
        migrations.AddField(
            model_name='sanction',
            name='old_name',
            field=models.TextField(blank=True, default=''),
        ),
    ]
