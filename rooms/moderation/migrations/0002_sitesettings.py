from django.db import migrations, models


def rename_permissions(apps, schema_editor):
    """Groups and users keep their rights."""
    permissions = apps.get_model("auth", "Permission").objects
    for verb in ("add", "change", "delete", "view"):
        old = permissions.filter(content_type__app_label="moderation", codename=f"{verb}_switchboard")
        old.update(codename=f"{verb}_sitesettings", name=f"Can {verb} site settings")


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("moderation", "0001_initial"),
    ]
    operations = [
        migrations.AddField(
            "sanction",
            "guests",
            models.ManyToManyField(editable=False, related_name="inherited_sanctions", to="rooms.player"),
        ),
        migrations.RenameModel("Switchboard", "SiteSettings"),
        migrations.AlterModelOptions(
            "sitesettings", {"verbose_name": "site settings", "verbose_name_plural": "site settings"}
        ),
        migrations.RunPython(rename_permissions),
    ]
