from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from rooms.moderation.apps import MODERATORS


def grant_to_moderators(app: AppConfig, rights: dict[str, str]) -> None:
    """For an app's `ready`, with verbs by model, such as {"pack": "view delete"}.

    The group gets them once, when the app is first migrated, so an operator's changes stay. The
    app must stand after rooms.moderation and before django.contrib.auth in INSTALLED_APPS.
    """

    def grant(**kwargs: Any) -> None:
        from django.contrib.auth.management import create_permissions
        from django.contrib.auth.models import Group, Permission

        permissions = Permission.objects.filter(content_type__app_label=app.label)
        if permissions.exists():
            return
        create_permissions(app, verbosity=0)
        names = [f"{verb}_{model}" for model, verbs in rights.items() for verb in verbs.split()]
        for group in Group.objects.filter(name=MODERATORS):
            group.permissions.add(*permissions.filter(codename__in=names))

    post_migrate.connect(grant, sender=app, weak=False)
