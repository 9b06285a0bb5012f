"""Django's own pages for accounts and groups, with what `BaseAdmin` adds."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst

from rooms.accounts.placeholders import is_placeholder
from rooms.admin.base import BaseAdmin

admin.site.unregister([User, Group])


@admin.register(Group)
class GroupAdmin(BaseAdmin, auth_admin.GroupAdmin):
    pass


@admin.register(User)
class UserAdmin(BaseAdmin, auth_admin.UserAdmin):  # type: ignore[type-arg]
    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).exclude(is_placeholder())

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without their log entries, which stay."""
        listed, counts, permissions, protected = super().get_deleted_objects(objs, request)
        entry = LogEntry._meta
        counts.pop(entry.verbose_name_plural, None)  # type: ignore[arg-type]
        permissions.discard(entry.verbose_name)
        return without(listed, f"{capfirst(entry.verbose_name)}: "), counts, permissions, protected


def without(nested: list[Any], prefix: str) -> list[Any]:
    kept = (each for each in nested if isinstance(each, list) or not each.startswith(prefix))
    return [without(each, prefix) if isinstance(each, list) else each for each in kept]
