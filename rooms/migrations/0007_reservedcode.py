from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('rooms', '0006_search_keys'),
    ]

    operations = [
        migrations.CreateModel(
            name='ReservedCode',
            fields=[
                ('code', models.CharField(max_length=6, primary_key=True, serialize=False)),
                ('kind', models.SlugField(db_index=False)),
                ('released_at', models.DateTimeField(null=True)),
            ],
        ),
    ]
