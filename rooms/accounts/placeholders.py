"""The admin's log outlives a moderator's account. Its entries pass to a placeholder account."""

from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db.models import Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from rooms.moderation.models import Sanction

# No form accepts a username with a space.
MARKER = " (deleted #"


def is_placeholder() -> Q:
    return Q(username__contains=MARKER, is_active=False)


@receiver(pre_delete, sender=User)
def keep_log(instance: User, **kwargs: Any) -> None:
    entries = LogEntry.objects.filter(user=instance)
    if entries.exists():
        placeholder = User.objects.create(
            username=f"{instance.username[:100]}{MARKER}{instance.pk})",
            password=make_password(None),
            is_active=False,
        )
        entries.update(user=placeholder)
        Sanction.objects.filter(moderator=instance).update(moderator=placeholder)
