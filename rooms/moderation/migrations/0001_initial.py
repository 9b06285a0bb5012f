import django.db.models.deletion
import django.utils.timezone
import rooms.moderation.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('rooms', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='BlockedWord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('word', models.CharField(max_length=100, unique=True, verbose_name='word or phrase')),
            ],
        ),
        migrations.CreateModel(
            name='Switchboard',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('allow_new_rooms', models.BooleanField(default=True, help_text='Switch this off before maintenance. Rooms that exist play on.', verbose_name='allow new rooms')),
                ('revision', models.BigIntegerField(default=0, editable=False)),
            ],
            options={
                'verbose_name': 'site switches',
                'verbose_name_plural': 'site switches',
            },
        ),
        migrations.CreateModel(
            name='Announcement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(max_length=300, verbose_name='text')),
                ('expires_at', models.DateTimeField(default=rooms.moderation.models.in_a_quarter_hour, help_text='Whoever arrives before then is told too.', verbose_name='shown until')),
                ('server', models.ForeignKey(blank=True, help_text='Leave it empty to tell the whole site.', null=True, on_delete=django.db.models.deletion.CASCADE, to='rooms.server', verbose_name='room')),
            ],
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('open', 'Open'), ('acted', 'Acted on'), ('dismissed', 'Dismissed')], db_index=True, default='open', max_length=9, verbose_name='status')),
                ('reason', models.CharField(choices=[('abuse', 'Abuse or harassment'), ('name', 'An offensive name or title'), ('spam', 'Spam'), ('cheating', 'Cheating'), ('other', 'Something else')], max_length=8, verbose_name='reason')),
                ('note', models.CharField(blank=True, max_length=500, verbose_name='note')),
                ('name', models.TextField(verbose_name='about')),
                ('seat', models.CharField(blank=True, max_length=36)),
                ('address', models.CharField(blank=True, max_length=64)),
                ('evidence', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='reported')),
                ('player', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='rooms.player')),
                ('reporter', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='rooms.player')),
                ('server', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to='rooms.server', verbose_name='room')),
            ],
        ),
        migrations.CreateModel(
            name='Sanction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('mute', 'Mute'), ('rename', 'Rename'), ('kick', 'Kick'), ('ban', 'Ban'), ('address', 'Address ban')], max_length=7, verbose_name='action')),
                ('name', models.TextField(verbose_name='name at the time')),
                ('seat', models.CharField(blank=True, max_length=36)),
                ('address', models.CharField(blank=True, max_length=64, verbose_name='address')),
                ('new_name', models.TextField(blank=True, verbose_name='new name')),
                ('old_name', models.TextField(blank=True, default='')),
                ('newest_player_id', models.BigIntegerField(default=0)),
                ('reason', models.CharField(help_text='The player reads this.', max_length=200, verbose_name='reason')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='imposed')),
                ('expires_at', models.DateTimeField(blank=True, help_text='Empty means never.', null=True, verbose_name='expires')),
                ('undone', models.BooleanField(default=False, verbose_name='undone')),
                ('moderator', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('player', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='sanctions', to='rooms.player')),
                ('server', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to='rooms.server', verbose_name='room')),
            ],
        ),
    ]
