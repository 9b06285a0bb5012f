"""However a row was changed, in the admin or in a shell, the workers hear of it."""

from typing import Any

from django.db.models.signals import post_delete, post_save

from rooms.moderation.models import Announcement, BlockedWord, Sanction, SiteSettings
from rooms.moderation.policy import policy_changed


def changed(*, raw: bool = False, **kwargs: Any) -> None:
    if not raw:
        policy_changed()


for model in (Announcement, BlockedWord, Sanction, SiteSettings):
    post_save.connect(changed, sender=model)
    post_delete.connect(changed, sender=model)
