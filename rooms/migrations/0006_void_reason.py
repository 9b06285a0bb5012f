from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('rooms', '0005_moderation'),
    ]

    operations = [
        migrations.AddField(
            model_name='score',
            name='void_reason',
            field=models.CharField(blank=True, db_default='', default='', help_text='The player reads this.', max_length=200, verbose_name='reason for voiding'),
        ),
    ]
