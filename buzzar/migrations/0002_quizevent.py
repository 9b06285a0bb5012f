from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("buzzar", "0001_initial")]
    operations = [migrations.RenameModel("Chronicle", "QuizEvent")]
