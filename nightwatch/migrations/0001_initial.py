from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='UploadedLevel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(editable=False, max_length=50, unique=True, verbose_name='name in the protocol')),
                ('name', models.CharField(editable=False, max_length=40, verbose_name='name')),
                ('description', models.CharField(blank=True, editable=False, max_length=200, verbose_name='description')),
                ('source', models.TextField(blank=True, verbose_name='text')),
                ('offered', models.BooleanField(default=True, help_text='Players can choose only a level that is offered.', verbose_name='offered')),
                ('changed_at', models.DateTimeField(auto_now=True, verbose_name='changed')),
            ],
            options={
                'verbose_name': 'level',
                'verbose_name_plural': 'levels',
                'ordering': ['name'],
            },
        ),
    ]
