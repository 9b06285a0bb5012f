from typing import Any

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

MODERATORS = "Moderators"
RIGHTS = {
    "admin": {"logentry": "view"},
    "rooms": dict.fromkeys(["server", "player", "score", "game"], "view change"),
    "moderation": {
        "announcement": "view add change delete",
        "blockedword": "view add change delete",
        "report": "view change",
        "sanction": "view add change",
        "sitesettings": "view change",
    },
}


class ModerationConfig(AppConfig):
    name = "rooms.moderation"
    verbose_name = _("Moderation")

    def ready(self) -> None:
        import rooms.moderation.signals  # noqa: F401

        post_migrate.connect(set_up, sender=self)


def set_up(**kwargs: Any) -> None:
    """Makes the Moderators group if there is none. An operator's changes to it stay."""
    from django.contrib.auth.management import create_permissions
    from django.contrib.auth.models import Group, Permission

    from rooms.moderation.models import SiteSettings

    SiteSettings.objects.get_or_create(pk=SiteSettings.ONLY_ROW)
    group, is_new = Group.objects.get_or_create(name=MODERATORS)
    if not is_new:
        return
    for app, models in RIGHTS.items():
        create_permissions(apps.get_app_config(app), verbosity=0)
        names = [f"{verb}_{model}" for model, verbs in models.items() for verb in verbs.split()]
        group.permissions.add(
            *Permission.objects.filter(content_type__app_label=app, codename__in=names)
        )
