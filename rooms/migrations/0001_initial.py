import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Allowance',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('whole_at', models.FloatField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('expires_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Game',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.SlugField(verbose_name='protocol')),
                ('name', models.CharField(max_length=100, verbose_name='name')),
                ('version', models.CharField(blank=True, max_length=50, verbose_name='version')),
                ('built_in', models.BooleanField(default=False, verbose_name='built in')),
                ('featured', models.BooleanField(default=False, help_text='A featured game is a filter in the lobby, and stays after its last room.', verbose_name='featured')),
                ('enabled', models.BooleanField(db_default=True, default=True, help_text='Switching a game off sends its players out. Its rooms are kept.', verbose_name='switched on')),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('built_in', False)), fields=('kind', 'name', 'version'), name='one_entry'), models.UniqueConstraint(condition=models.Q(('built_in', True)), fields=('kind',), name='one_built_in_entry')],
            },
        ),
        migrations.CreateModel(
            name='Player',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('name', models.TextField(verbose_name='name')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('user', models.OneToOneField(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL, verbose_name='account')),
            ],
        ),
        migrations.CreateModel(
            name='Server',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('code', models.CharField(editable=False, max_length=6, unique=True, verbose_name='code')),
                ('name', models.CharField(max_length=500, verbose_name='name')),
                ('name_is_unique', models.BooleanField(default=False, editable=False)),
                ('description', models.CharField(blank=True, max_length=500, verbose_name='description')),
                ('limit', models.PositiveIntegerField(default=0, help_text='0 means none.', verbose_name='limit')),
                ('visibility', models.CharField(choices=[('public', 'Public'), ('unlisted', 'Unlisted'), ('password', 'Password')], default='public', max_length=8, verbose_name='visibility')),
                ('password', models.CharField(blank=True, editable=False, max_length=128)),
                ('locked', models.BooleanField(default=False, help_text='Nobody new can join a locked room.', verbose_name='locked')),
                ('made_by_api', models.BooleanField(default=False, verbose_name='made by a client')),
                ('options', models.JSONField(blank=True, default=dict, verbose_name='options')),
                ('keep_empty', models.DurationField(verbose_name='kept while empty for')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('ended_at', models.DateTimeField(editable=False, null=True, verbose_name='ended')),
                ('state', models.TextField(blank=True, editable=False)),
                ('state_version', models.PositiveSmallIntegerField(editable=False)),
                ('lease', models.CharField(blank=True, editable=False, max_length=32)),
                ('fence', models.BigIntegerField(default=0, editable=False)),
                ('member_count', models.PositiveIntegerField(default=0, editable=False, verbose_name='members')),
                ('expires_at', models.DateTimeField(editable=False, verbose_name='ends if empty')),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='servers', to='rooms.game')),
                ('owner', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='rooms', to='rooms.player')),
            ],
            options={
                'verbose_name': 'room',
                'verbose_name_plural': 'rooms',
            },
        ),
        migrations.CreateModel(
            name='Score',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('points', models.BigIntegerField(db_index=True, verbose_name='points')),
                ('ranked', models.BooleanField(db_default=False, default=False, help_text='Scored in a public room on the game’s standard settings.', verbose_name='ranked')),
                ('voided', models.BooleanField(db_default=False, default=False, help_text='A voided score counts for no leaderboard and no personal best.', verbose_name='voided')),
                ('void_reason', models.CharField(blank=True, db_default='', default='', help_text='The player reads this.', max_length=200, verbose_name='reason for voiding')),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False, verbose_name='scored')),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='scores', to='rooms.game')),
                ('player', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='scores', to='rooms.player')),
                ('server', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='rooms.server', verbose_name='room')),
            ],
        ),
        migrations.CreateModel(
            name='Admission',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seated', models.BooleanField(default=False)),
                ('address', models.CharField(blank=True, max_length=64)),
                ('seen_at', models.DateTimeField(null=True)),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='admissions', to='rooms.player')),
                ('server', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='admissions', to='rooms.server')),
            ],
        ),
        migrations.CreateModel(
            name='Best',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('period', models.CharField(choices=[('today', 'Today'), ('week', 'This week'), ('all', 'All time')], max_length=5)),
                ('points', models.BigIntegerField()),
                ('scored_at', models.DateTimeField()),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='rooms.game')),
                ('player', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='bests', to='rooms.player')),
            ],
            options={
                'indexes': [models.Index(fields=['game', 'period', '-points', 'scored_at'], name='board')],
                'constraints': [models.UniqueConstraint(fields=('player', 'game', 'period'), name='one_line_a_board')],
            },
        ),
        migrations.AddIndex(
            model_name='server',
            index=models.Index(condition=models.Q(('ended_at', None)), fields=['-member_count', '-id'], name='lobby'),
        ),
        migrations.AddIndex(
            model_name='server',
            index=models.Index(condition=models.Q(('lease', ''), _negated=True), fields=['lease'], name='running'),
        ),
        migrations.AddConstraint(
            model_name='server',
            constraint=models.UniqueConstraint(condition=models.Q(('ended_at', None), ('name_is_unique', True)), fields=('game', 'name'), name='one_room_a_name'),
        ),
        migrations.AddIndex(
            model_name='score',
            index=models.Index(fields=['player', 'game', 'created_at'], name='history'),
        ),
        migrations.AddIndex(
            model_name='score',
            index=models.Index(condition=models.Q(('voided', True)), fields=['id'], name='voided_scores'),
        ),
        migrations.AddIndex(
            model_name='admission',
            index=models.Index(condition=models.Q(('address', ''), _negated=True), fields=['address'], name='seen_from'),
        ),
        migrations.AddConstraint(
            model_name='admission',
            constraint=models.UniqueConstraint(fields=('server', 'player'), name='admitted_once'),
        ),
    ]
