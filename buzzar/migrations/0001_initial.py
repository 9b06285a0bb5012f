import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('rooms', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Chronicle',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('entry', 'Entry'), ('round', 'Round'), ('result', 'Result')], max_length=6)),
                ('number', models.PositiveIntegerField()),
                ('data', models.TextField()),
                ('server', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='rooms.server')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('server', 'kind', 'number'), name='chronicled_once')],
            },
        ),
    ]
