import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('rooms', '0007_reservedcode'),
    ]

    operations = [
        migrations.CreateModel(
            name='League',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('name', models.TextField(verbose_name='name')),
                ('code', models.CharField(editable=False, max_length=6, unique=True, verbose_name='code')),
                ('share_key', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leagues', to='rooms.player')),
            ],
            options={
                'verbose_name': 'league',
                'verbose_name_plural': 'leagues',
            },
        ),
        migrations.CreateModel(
            name='Entrant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_team', models.BooleanField(default=False)),
                ('seat_id', models.CharField(blank=True, max_length=36)),
                ('name', models.TextField()),
                ('named_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name_in_quiz', models.TextField()),
                ('seen_at', models.DateTimeField()),
                ('merge_key', models.UUIDField(null=True)),
                ('player', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='rooms.player')),
                ('league', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entrants', to='leagues.league')),
            ],
        ),
        migrations.CreateModel(
            name='Night',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('is_finished', models.BooleanField(default=False)),
                ('team_ids', models.JSONField(default=dict)),
                ('is_left_out', models.BooleanField(default=False)),
                ('left_out_matches', models.JSONField(default=list)),
                ('did_not_fit', models.BooleanField(default=False)),
                ('league', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='nights', to='leagues.league')),
                ('server', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='rooms.server')),
            ],
        ),
        migrations.CreateModel(
            name='Correction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('points', models.BigIntegerField()),
                ('entrant', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='corrections', to='leagues.entrant')),
                ('night', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='corrections', to='leagues.night')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('night', 'entrant'), name='one_correction_a_night')],
            },
        ),
        migrations.CreateModel(
            name='SeatResult',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('match', models.PositiveIntegerField()),
                ('seat_id', models.CharField(max_length=36)),
                ('points', models.BigIntegerField()),
                ('entrant', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='results', to='leagues.entrant')),
                ('night', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='results', to='leagues.night')),
                ('team', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='leagues.entrant')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('night', 'match', 'seat_id'), name='one_result_a_seat')],
            },
        ),
    ]
